"""Exports a network to ONNX, and refuses a graph that does not give torch's result."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch

from sketsa_models.errors import TrainingFailed

# Old enough for the ONNX Runtime inside Triton's images.
OPSET = 17


def export(network: torch.nn.Module, example: Mapping[str, np.ndarray], outputs: Sequence[str], path: Path) -> None:
    """`example` is a batch of inputs, by name. Rows of `marks` are the one other dimension that varies."""
    tensors = tuple(torch.tensor(array) for array in example.values())
    axes = {name: {0: "batch"} | ({1: "marks"} if name == "marks" else {}) for name in (*example, *outputs)}
    with warnings.catch_warnings(action="ignore"):
        # Folding would store the bank's bytes as floats; ONNX Runtime folds what it needs when it loads.
        torch.onnx.export(
            network.eval(), tensors, path, input_names=list(example), output_names=list(outputs), dynamic_axes=axes,
            opset_version=OPSET, dynamo=False, do_constant_folding=False,
        )  # fmt: skip
    with torch.no_grad():
        expected = network(*tensors)
    expected = [expected] if isinstance(expected, torch.Tensor) else list(expected)
    _declare_shapes(path, expected)

    actual = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"]).run(None, dict(example))
    for name, ours, theirs in zip(outputs, actual, expected, strict=True):
        gap = np.abs(ours.astype(float) - theirs.numpy()).max()
        if not gap <= (1 if ours.dtype == np.uint8 else 1e-3):
            raise TrainingFailed(f"The ONNX graph {path.name} differs from torch by {gap:g} in its output {name}.")


def _declare_shapes(path: Path, outputs: Sequence[torch.Tensor]) -> None:
    """Tracing leaves output sizes symbolic, and a model server needs them stated."""
    model = onnx.load(path)
    for declared, tensor in zip(model.graph.output, outputs, strict=True):
        for dimension, size in list(zip(declared.type.tensor_type.shape.dim, tensor.shape, strict=True))[1:]:
            dimension.dim_value = size
    onnx.save(model, path)
