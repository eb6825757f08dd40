"""Writes a release as a Triton model repository."""

from collections.abc import Sequence
from pathlib import Path

import onnxruntime

from sketsa.files import write_new_files
from sketsa_models.registry.release import Release

_DATA_TYPES = {"tensor(float)": "TYPE_FP32", "tensor(uint8)": "TYPE_UINT8", "tensor(int64)": "TYPE_INT64"}


def model_name(release: Release, model: str) -> str:
    """It ends in the graph's checksum, so releases live side by side and none can answer for another."""
    return f"{model}-{release.manifest.files[f'{model}.onnx'].sha256[:16]}"


def write_repository(release: Release, folder: Path) -> list[str]:
    """Adds the release's models to what the folder holds, and gives their names."""
    names = []
    for model in (file.removesuffix(".onnx") for file in release.manifest.files if file.endswith(".onnx")):
        name, graph = model_name(release, model), release.graph(model)
        # Each file appears whole, and the graph last: Triton never sees half a model.
        write_new_files(folder / name, {"config.pbtxt": _config(name, graph).encode()}, overwrite=True)
        write_new_files(folder / name / "1", {"model.onnx": graph}, overwrite=True)
        names.append(name)
    return names


def _config(name: str, graph: bytes) -> str:
    session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
    # The workers make the batches, so to Triton the batch is a dimension like any other.
    lines = [f'name: "{name}"', 'backend: "onnxruntime"', "max_batch_size: 0"]
    lines += _tensors("input", session.get_inputs()) + _tensors("output", session.get_outputs())
    return "\n".join(lines) + "\n"


def _tensors(kind: str, tensors: Sequence[onnxruntime.NodeArg]) -> list[str]:
    return [
        f'{kind} {{ name: "{tensor.name}" data_type: {_DATA_TYPES[tensor.type]} '
        f"dims: {[size if isinstance(size, int) else -1 for size in tensor.shape]} }}"
        for tensor in tensors
    ]
