"""Exports the framer. Unlike the other graphs, its pictures vary in size."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch

from sketsa_models.errors import TrainingFailed
from sketsa_models.imaging.framer_graph import SMALLEST_INPUTS
from sketsa_models.networks.framer import Framer
from sketsa_models.training.export import OPSET

_VARYING = ("page", "frame", "proposals", "masks")


def export_framer(framer: Framer, path: Path) -> None:
    """Refuses a graph that differs from torch on sizes other than those it was traced with."""
    traced = tuple(torch.zeros(1, *shape) for shape in SMALLEST_INPUTS.values())
    axes = {
        name: {0: "batch"} | ({2: f"{name}_height", 3: f"{name}_width"} if name in _VARYING else {})
        for name in (*Framer.INPUTS, *Framer.OUTPUTS)
    }
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            framer.eval(), traced, path, input_names=Framer.INPUTS, output_names=Framer.OUTPUTS, dynamic_axes=axes,
            opset_version=OPSET, dynamo=False,
        )  # fmt: skip

    shapes = SMALLEST_INPUTS | {"page": (1, 56, 104), "frame": (3, 128, 128)}
    inputs = {name: np.random.default_rng(0).random((3, *shape), np.float32) for name, shape in shapes.items()}
    with torch.no_grad():
        expected = [tensor.numpy() for tensor in framer(*map(torch.from_numpy, inputs.values()))]

    # Tracing leaves fixed sizes symbolic too, and a model server needs them stated.
    model = onnx.load(path)
    for output, array in zip(model.graph.output, expected, strict=True):
        for axis, dimension in enumerate(output.type.tensor_type.shape.dim):
            if axis not in axes[output.name]:
                dimension.dim_value = array.shape[axis]
    onnx.save(model, path)

    actual = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"]).run(None, inputs)
    for name, ours, theirs in zip(Framer.OUTPUTS, actual, expected, strict=True):
        if not np.allclose(ours, theirs, rtol=1e-3, atol=1e-3):
            raise TrainingFailed(f"The ONNX graph {path.name} differs from torch in its output {name}.")
