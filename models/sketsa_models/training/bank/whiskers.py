"""Facial hair, drawn stroke by stroke: the sources have too few full mustaches to lend one."""

import cv2
import numpy as np

from sketsa_models.imaging import mesh
from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.shapes import X, Y, blur, depth, ramp
from sketsa_models.training.bank.layers import SIDE
from sketsa_models.training.bank.mean_shape import MeanShape

_OVERSAMPLING = 4
# Hairs on each pixel, and their length.
_GROWTH = {"stubble": (0.75, 0.9), "thin": (0.6, 3.0), "usual": (1.25, 4.5), "thick": (2.0, 6.5)}
_AMOUNTS = ("thin", "usual", "thick")
_VARIANTS = 2


def mustaches(shape: MeanShape) -> list[tuple[str, np.ndarray]]:
    """Each entry is a name and how much of each pixel is hair."""
    rng, entries = np.random.default_rng(1), [("none", np.zeros_like(X))]
    lips = depth(shape.area(mesh.LIPS))
    for amount in ("stubble", *_AMOUNTS):
        for _ in range(_VARIANTS):
            top = {"thin": 171.5, "thick": 167}.get(amount, 168.5) + rng.uniform(0.008, 0.013) * SIDE**2
            reach = rng.uniform(27, 30) + 2 * (amount == "thick")
            roots = ramp(Y - top, -1.5, 2.5) * ramp(SIDE, reach + 2, reach - 4) * ramp(Y, 188, 183)
            roots *= ramp(lips, 0, -2.5) * (0.55 + 0.45 * ramp(SIDE, 0, 4))
            entries.append((amount, _hairs(roots, (X - 128) / 26, amount, rng) * ramp(lips, 3, 0)))
    return entries


def beards(shape: MeanShape) -> list[tuple[str, np.ndarray]]:
    rng, entries = np.random.default_rng(2), [("none", np.zeros_like(X))]
    lips = depth(shape.area(mesh.LIPS))
    styles = [("beard", "stubble"), *((kind, amount) for kind in ("goatee", "beard") for amount in _AMOUNTS)]
    for kind, amount in styles:
        for _ in range(_VARIANTS):
            hang = {"thick": 12, "usual": 4}.get(amount, 1) * ramp(Y, 150, 225)
            roots = ramp(shape.face_depth + hang, -1, 2) * ramp(lips, -1.5, -5)
            if kind == "goatee":
                roots *= ramp(SIDE + 0.25 * np.abs(Y - 212), rng.uniform(26, 30), 18) * ramp(Y, 195, 200)
            else:
                cheek_line = rng.uniform(186, 191) - 0.55 * np.maximum(SIDE - 26, 0) - 45 * ramp(SIDE, 50, 68)
                roots *= ramp(Y - cheek_line, -9, 13) ** 1.5 * np.maximum(ramp(SIDE, 22, 30), Y > 192)
            bare_corners = np.exp(-0.5 * (((SIDE - 15) / 6.5) ** 2 + ((Y - 202) / 4.5) ** 2))
            cover = _hairs(roots * (1 - 0.92 * bare_corners), (128 - X) / 150, amount, rng)
            entries.append(("stubble" if amount == "stubble" else f"{amount} {kind}", cover))
    return entries


def whisker_texture() -> np.ndarray:
    """Light and dark hairs, for where a beard is too dense to show skin."""
    noise = np.random.default_rng(3).standard_normal(X.shape).astype(np.float32)
    streaks, tufts = cv2.GaussianBlur(noise, (0, 0), sigmaX=0.55, sigmaY=1.9), blur(noise[::-1], 3)
    return 0.2 * streaks / streaks.std() + 0.07 * tufts / tufts.std() - 0.15 * ramp(Y, 215, 245)


def _hairs(roots: np.ndarray, lean: np.ndarray, amount: str, rng: np.random.Generator) -> np.ndarray:
    density, length = _GROWTH[amount]
    starts = rng.uniform(0, SIZE - 1, (int(density * SIZE * SIZE), 2))
    x, y = starts.round().astype(int).T
    grows = rng.random(len(starts)) < roots[y, x]
    starts, angles = starts[grows], np.arctan(lean[y, x][grows]) + rng.normal(0, 0.28, grows.sum())
    steps = np.stack([np.sin(angles), np.cos(angles)], axis=1) * length * rng.uniform(0.5, 1.2, (len(angles), 1))
    lines = ((np.stack([starts - 0.3 * steps, starts + 0.7 * steps], axis=1) + 0.5) * _OVERSAMPLING).astype(np.int32)
    canvas = np.zeros((SIZE * _OVERSAMPLING,) * 2, np.uint8)
    cv2.polylines(canvas, list(lines), False, 255)
    cover = cv2.resize(canvas, (SIZE, SIZE), interpolation=cv2.INTER_AREA) / np.float32(255)
    return np.clip(0.62 * cover + 0.5 * blur(cover, 2.5), 0, 1)
