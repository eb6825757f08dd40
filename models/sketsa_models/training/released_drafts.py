"""Drafts for a photo network that is trained without a new face space: a release's composites, as it paints them."""

from pathlib import Path

import numpy as np

from sketsa_models.evaluation.graphs import Graphs, composite
from sketsa_models.imaging.colors import UNSTATED_SKIN, rgb
from sketsa_models.registry.release import Release
from sketsa_models.training.drafts import random_description
from sketsa_models.training.portraits import Portrait
from sketsa_models.training.preparation.masks import painted_masks
from sketsa_models.training.released import released_painter


def write_released_drafts(release: Release, count: int, seed: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    graphs, painter = Graphs(release), released_painter(release)
    skin_alone = {"colors": np.tile(rgb(UNSTATED_SKIN), (1, 3, 1)), "stated": np.array([[1, 0, 0]], np.float32)}
    for number in range(count):
        sketch = composite(graphs, random_description(np.random.default_rng([seed, number])), number)
        photo = graphs("sketch_to_photo", {"sketch": sketch[None], **skin_alone})["photo"][0].transpose(1, 2, 0) / 255
        skin, hair, iris, matte = painted_masks(painter, sketch)
        # Eyeballs and teeth count as cloth, which like them is left gray.
        cloth, none = np.clip(matte - skin - hair - iris, 0, 1), np.zeros_like(skin)
        Portrait(photo, matte, skin, hair, none, cloth, iris, none, none).save(folder / f"{number:05}.npy")
