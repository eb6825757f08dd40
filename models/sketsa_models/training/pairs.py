"""Sketch and photo pairs. Pair number N depends on the seed and N alone, so a resumed run sees the same data."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch

from sketsa_models.imaging.frame import BACKDROP, SIZE
from sketsa_models.imaging.pencil import COMPOSITE_TONE_WEIGHT, drawn, relative_gray
from sketsa_models.imaging.shapes import blob, mix, to_bytes
from sketsa_models.training.artists import artists_or
from sketsa_models.training.drawing_styles import random_drawing
from sketsa_models.training.portraits import Portrait
from sketsa_models.training.repaint import repaint

_INNER_FACE = blob(128, 150, 42, 52)
_COLOR_WITHHELD = 0.15


class Pairs(NamedTuple):
    sketch_N1HW: torch.Tensor
    colors_N33: torch.Tensor  # rows: skin, hair, eye
    stated_N3: torch.Tensor
    photo_N3HW: torch.Tensor
    masks_N4HW: torch.Tensor  # skin, hair, iris, matte
    weight_N1HW: torch.Tensor


def make_pairs(
    portraits: Sequence[Path], seed: int, numbers: range, drafts: Sequence[Path] = (), from_drafts: int = 0
) -> Pairs:
    """The last `from_drafts` pairs are faces from the face space."""
    samples = []
    for number in numbers:
        rng, is_draft = np.random.default_rng([seed, number]), numbers.stop - number <= from_drafts
        paths = drafts if is_draft else portraits
        samples.append(_pair(paths[int(rng.integers(len(paths)))], is_draft, rng))
    return Pairs(*(torch.from_numpy(np.stack(column).astype(np.float32)) for column in zip(*samples, strict=True)))


def _pair(path: Path, is_draft: bool, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    portrait = Portrait.load(path)
    painted = repaint(portrait, rng)
    photo = mix(BACKDROP / 255, painted.photo, cv2.merge([portrait.matte] * 3))
    masks = cv2.merge([portrait.skin, np.minimum(portrait.hair + portrait.beard, 1), portrait.iris, portrait.matte])
    weight = 0.6 + 1.2 * _INNER_FACE + 2 * portrait.brows + 3 * portrait.whites + 4 * portrait.iris
    if is_draft:
        sketch = drawn(relative_gray(to_bytes(portrait.photo)), tone=COMPOSITE_TONE_WEIGHT)
        # A draft's skin is flat; how skin is lit must be learned from photos.
        weight *= 1 - 0.85 * portrait.skin
    else:
        sketch = random_drawing(painted.photo, portrait, rng)
        sketch = artists_or(sketch, path, rng)
        weight -= 0.4 * portrait.cloth
    stated = np.array([True, rng.random() > _COLOR_WITHHELD, rng.random() > _COLOR_WITHHELD])

    move = _mirror_and_crop(rng)

    def moved(image: np.ndarray) -> np.ndarray:
        image = cv2.warpAffine(image.astype(np.float32), move, (SIZE, SIZE), borderMode=cv2.BORDER_REPLICATE)
        return image.reshape(SIZE, SIZE, -1).transpose(2, 0, 1)

    return moved(sketch), painted.colors, stated, moved(photo), moved(masks), moved(weight)


def _mirror_and_crop(rng: np.random.Generator) -> np.ndarray:
    move: np.ndarray = np.eye(2, 3)
    # Resampling softens, so half the pairs move by whole pixels only.
    if rng.random() < 0.5:
        move = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), rng.normal(0, 2.5), rng.uniform(0.94, 1.1))
    move[:, 2] += rng.integers(-4, 5, 2)
    if rng.random() < 0.5:
        move[0] = [0, 0, SIZE - 1] - move[0]
    return move
