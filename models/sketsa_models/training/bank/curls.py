"""Waves, curls and coils. A photo this small blurs them all alike, so they are drawn as an artist would."""

import cv2
import numpy as np

from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.shapes import X, Y, blur, depth, mix, ramp
from sketsa_models.training.bank.layers import SIDE

_RADII = {"curly": 8.0, "coily": 3.4}
_CROWN_Y = 112


def textured(
    locks: np.ndarray, hair: np.ndarray, style: dict[str, str], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The hair's log gray and its mask, in the texture that `style` names."""
    texture, short = style.get("hair_texture"), style["hair_length"] == "short"
    if texture == "wavy":
        return _waved(locks, hair, 27 if short else 44, rng)
    if texture in _RADII and style.get("hair_style") != "braided":
        return _curled(locks, hair, _RADII[texture] * (0.82 if short else 1), rng)
    return locks, hair


def _waved(
    locks: np.ndarray, hair: np.ndarray, length: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Hair runs around the skull and then down, and swings across that way."""
    above = np.maximum(_CROWN_Y - Y, 0)
    angle = np.arctan2(SIDE, above + 1e-3)
    wander = blur(rng.standard_normal(X.shape), 9)
    phase = 2 * np.pi * (72 * angle + np.maximum(Y - _CROWN_Y, 0)) / length + 0.9 * wander / wander.std()
    swing = 0.095 * length * np.sin(phase) * ramp(angle, -0.5, 0.9)

    def swung(plane: np.ndarray, share: float) -> np.ndarray:
        x, y = X + share * swing * np.sin(angle) * np.sign(X - 128), Y - share * swing * np.cos(angle)
        return cv2.remap(
            plane.astype(np.float32),
            x.astype(np.float32),
            y.astype(np.float32),
            cv2.INTER_CUBIC,
            borderMode=cv2.BORDER_REFLECT,
        )

    return swung(locks, 1) + 0.14 * np.cos(phase), np.maximum(swung(hair, 0.6).clip(0, 1), ramp(depth(hair), 1, 3))


def _curled(
    locks: np.ndarray, hair: np.ndarray, radius: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Open rings of strands, laid over one another. Those at the edge make the outline."""
    into_hair = depth(hair)
    drawn, cover = np.full_like(X, -0.35), ramp(into_hair, 0, 2.5)
    step = 0.8 * radius
    centers = np.stack(np.meshgrid(*[np.arange(0, SIZE, step)] * 2), axis=-1).reshape(-1, 2)
    centers = rng.permutation(centers + rng.uniform(0, step, centers.shape)).clip(0, SIZE - 1)
    for x, y in centers[into_hair[centers[:, 1].astype(int), centers[:, 0].astype(int)] > 0.25 * radius]:
        size, gap = radius * rng.uniform(0.7, 1.2), rng.uniform(0, 2 * np.pi)
        near = np.s_[max(int(y - 2 * size), 0) : int(y + 2 * size), max(int(x - 2 * size), 0) : int(x + 2 * size)]
        across, down = X[near] - x, Y[near] - y
        out, turn = np.hypot(across, 1.1 * down), np.cos(np.arctan2(down, across) - gap)
        ring = ramp(out, size + 0.6, size - 0.6) * ramp(out, 0.25 * size, 0.45 * size) * ramp(turn, 0.75, 0.2)
        strand = 0.2 * np.cos(out * 2.3 + gap) * (radius > 4.5)
        shade = (
            0.3 - 0.55 * (out / size - 0.68) ** 2 / 0.1 - 0.12 * (turn + 1) - 0.15 * down / size + rng.normal(0, 0.08)
        )
        drawn[near] = mix(drawn[near], 0.25 + np.maximum(shade, -0.6) + strand, ring)
        cover[near] = np.maximum(cover[near], ring)
    # Without strands to follow, only shade at its edges gives light hair a volume.
    roundness = 0.05 - 0.3 * ramp(blur(into_hair, 2), 11, 1)
    clumps = blur(rng.standard_normal(X.shape), 2.6)
    return 0.75 * drawn + 0.35 * locks + 0.6 * blur(locks, 5) + 0.1 * clumps / clumps.std() + roundness, np.maximum(
        cover, 0.5 * hair
    )
