"""Writes the chain's graphs and catalog into a release's folder."""

from itertools import islice
from pathlib import Path

import numpy as np
import torch

from sketsa_models.face_space.catalog import Catalog
from sketsa_models.face_space.inputs import graph_inputs
from sketsa_models.face_space.planning import plans
from sketsa_models.imaging.colors import palette_rgb
from sketsa_models.networks.color_transfer import SkinTransfer, WholeImageTransfer
from sketsa_models.networks.face_space import FaceSpace
from sketsa_models.networks.slim_unet import SketchToPhoto, SlimUNet
from sketsa_models.registry.release import CATALOG
from sketsa_models.training.export import export

_EXAMPLE = {"eyewear": ["none", "glasses"], "marks": [{"kind": "freckles", "place": "cheek", "side": None}]}


@torch.no_grad()
def write_graphs(folder: Path, face_space: FaceSpace, catalog: Catalog, generator: SlimUNet) -> None:
    """Each graph is checked against torch on what the one before it drew."""
    folder.mkdir(parents=True, exist_ok=True)
    latents = [plan.recipe.latent for plan in islice(plans(_EXAMPLE, 0, "", catalog), 3)]
    faces = [graph_inputs(latent, catalog) for latent in latents if latent]
    inputs = {key: np.stack([face[key] for face in faces]) for key in faces[0]}
    export(face_space, inputs, ["sketch"], folder / "text_to_sketch.onnx")

    colors = np.stack([palette_rgb(attribute)[::2] for attribute in ("skin", "hair_color", "eye_color")], axis=1)
    sketch = face_space(*map(torch.tensor, inputs.values())).numpy()
    inputs = {"sketch": sketch, "colors": colors, "stated": np.tri(3, dtype=np.float32)}
    painter = SketchToPhoto(generator.to(memory_format=torch.contiguous_format))  # type: ignore[call-overload]
    export(painter, inputs, ["photo", "skin"], folder / "sketch_to_photo.onnx")

    photo, skin = (tensor.numpy() for tensor in painter(*map(torch.tensor, inputs.values())))
    palette = np.stack([colors[::-1, 0], np.full((3, 3), 0.05, np.float32)], axis=1)
    switch, gamma = np.array([1, 0, 1], np.float32), np.array([0.85, 0.8, 1.2], np.float32)
    inputs = {"photo": photo, "skin": skin, "palette": palette, "color": switch}
    export(SkinTransfer(), inputs, ["corrected", "measured"], folder / "color_correction.onnx")
    inputs = {"photo": photo, "palette": palette, "transfer": switch, "gamma": gamma}
    export(WholeImageTransfer(), inputs, ["corrected", "measured"], folder / "whole_image_correction.onnx")

    (folder / CATALOG).write_text(catalog.model_dump_json() + "\n", encoding="utf-8")
