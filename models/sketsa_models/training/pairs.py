"""Sketch and photo pairs. Pair number N depends on the seed and N alone, so a resumed run sees the same data."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch

from sketsa_models.imaging.frame import BACKDROP, SIZE
from sketsa_models.imaging.pencil import LINE_SIGMA, composite_strokes, pencil, relative_gray
from sketsa_models.imaging.shapes import blob, blur, mix, to_bytes
from sketsa_models.training.artists import artists_or
from sketsa_models.training.drawing_styles import random_drawing
from sketsa_models.training.portraits import Portrait
from sketsa_models.training.repaint import repaint, reshot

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
    portraits: Sequence[Path],
    seed: int,
    numbers: range,
    drafts: Sequence[Path] = (),
    from_drafts: int = 0,
    faithful: int = 0,
) -> Pairs:
    """The first `faithful` pairs keep their photo's colors. The last `from_drafts` are faces from the face space."""
    samples = []
    for number in numbers:
        rng, is_draft = np.random.default_rng([seed, number]), numbers.stop - number <= from_drafts
        paths = drafts if is_draft else portraits
        path = paths[int(rng.integers(len(paths)))]
        if number - numbers.start < faithful and not is_draft:
            samples.append(_faithful_pair(Portrait.load(path), rng))
        else:
            samples.append(_pair(path, is_draft, rng))
    return Pairs(*(torch.from_numpy(np.stack(column).astype(np.float32)) for column in zip(*samples, strict=True)))


def _pair(path: Path, is_draft: bool, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    portrait = Portrait.load(path)
    stated = np.array([True, rng.random() > _COLOR_WITHHELD, rng.random() > _COLOR_WITHHELD])
    painted, weight = repaint(portrait, rng), _weight(portrait)
    if is_draft:
        gray = relative_gray(to_bytes(portrait.photo))
        sketch = composite_strokes(gray, blur(gray, LINE_SIGMA))
        # A draft's skin is flat; how skin is lit must be learned from photos.
        weight *= 1 - 0.85 * portrait.skin
    else:
        sketch = random_drawing(painted.photo, portrait, rng)
        sketch = artists_or(sketch, path, rng)
        weight -= 0.4 * portrait.cloth
    move = _mirror_and_crop(rng)
    planes = (sketch, _on_backdrop(painted.photo, portrait.matte), _masks(portrait), weight)
    sketch, photo, masks, weight = (_planes(_moved(image, move)) for image in planes)
    return sketch, painted.colors, stated, photo, masks, weight


def _faithful_pair(portrait: Portrait, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Inverse GCT is one pixel fine, so it is drawn last, from the very pixels that are the target."""
    painted, move = reshot(portrait, rng), _mirror_and_crop(rng)
    photo = to_bytes(_moved(_on_backdrop(painted.photo, portrait.matte), move))
    masks, weight = (_moved(image, move) for image in (_masks(portrait), _weight(portrait) - 0.4 * portrait.cloth))
    sketch = pencil(photo, to_bytes(masks[..., 3]), "inverse_gct")
    stated = np.array([True, rng.random() < 0.3, rng.random() < 0.7])
    return _planes(sketch / 255), painted.colors, stated, _planes(photo / 255), _planes(masks), _planes(0.6 * weight)


def _on_backdrop(photo: np.ndarray, matte: np.ndarray) -> np.ndarray:
    return mix(BACKDROP / 255, photo, cv2.merge([matte] * 3))


def _masks(portrait: Portrait) -> np.ndarray:
    return cv2.merge([portrait.skin, np.minimum(portrait.hair + portrait.beard, 1), portrait.iris, portrait.matte])


def _weight(portrait: Portrait) -> np.ndarray:
    return 0.6 + 1.2 * _INNER_FACE + 2 * portrait.brows + 3 * portrait.whites + 4 * portrait.iris


def _moved(image: np.ndarray, move: np.ndarray) -> np.ndarray:
    return cv2.warpAffine(image.astype(np.float32), move, (SIZE, SIZE), borderMode=cv2.BORDER_REPLICATE)


def _planes(image: np.ndarray) -> np.ndarray:
    return image.reshape(SIZE, SIZE, -1).transpose(2, 0, 1)


def _mirror_and_crop(rng: np.random.Generator) -> np.ndarray:
    move: np.ndarray = np.eye(2, 3)
    # Resampling softens, so half the pairs move by whole pixels only.
    if rng.random() < 0.5:
        move = cv2.getRotationMatrix2D((SIZE / 2, SIZE / 2), rng.normal(0, 2.5), rng.uniform(0.94, 1.1))
    move[:, 2] += rng.integers(-4, 5, 2)
    if rng.random() < 0.5:
        move[0] = [0, 0, SIZE - 1] - move[0]
    return move
