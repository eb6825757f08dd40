"""How much arithmetic a graph holds, and how much this machine can do."""

import json
import math
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
import onnxruntime


def operations(graph: bytes, inputs: dict[str, np.ndarray]) -> int:
    """The multiplications and additions in its convolutions and matrix products, from the shapes of one run."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", "1")
    with tempfile.TemporaryDirectory() as folder:
        options.enable_profiling, options.profile_file_prefix = True, f"{folder}/profile"
        session = onnxruntime.InferenceSession(graph, options)
        session.run(None, inputs)
        events = json.loads(Path(session.end_profiling()).read_text())
    return 2 * sum(_multiplications(event["args"]) for event in events if event["name"].endswith("_kernel_time"))


def peak_gigaflops(size: int = 1536) -> float:
    """The best of many large float32 matrix products, on all cores."""
    square = np.ones((size, size), np.float32)
    matrix, versions = f"float[{size},{size}]", '<ir_version: 8, opset_import: ["": 17]>'
    model = onnx.parser.parse_model(f"{versions} peak ({matrix} a) => ({matrix} c) {{ c = MatMul(a, a) }}")
    session, fastest = onnxruntime.InferenceSession(model.SerializeToString()), math.inf
    for _ in range(20):
        started = time.perf_counter()
        session.run(None, {"a": square})
        fastest = min(fastest, time.perf_counter() - started)
    return 2 * size**3 / fastest / 1e9


def _multiplications(node: dict) -> int:
    if node["op_name"] not in ("Conv", "ConvTranspose", "MatMul", "Gemm"):
        return 0
    first, second, *_ = (next(iter(shape.values())) for shape in node["input_type_shape"])
    (output,) = node["output_type_shape"][0].values()
    if node["op_name"].startswith("Conv"):
        return math.prod(output if node["op_name"] == "Conv" else first) * math.prod(second[1:])
    return math.prod(output) * first[-1]
