"""Gives a portrait new skin, hair and eye colors, so that the network must take them from its condition."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketsa_models.imaging.colors import LUMA, palette_rgb
from sketsa_models.imaging.pencil import BLACK_FLOOR
from sketsa_models.imaging.shapes import blur, mix
from sketsa_models.training.portraits import Portrait, cheeks, median_color

_SKINS, _HAIRS, _EYES = (palette_rgb(name) for name in ("skin", "hair_color", "eye_color"))
_HAIR_ODDS = np.array([2.0, 1, 1, 0.5, 1, 1])
_CHEEKS = cheeks(np.ones((1, 1), np.float32))


@dataclass(frozen=True)
class Repainted:
    photo: np.ndarray
    colors: np.ndarray  # rows: skin, hair, eye


def repaint(portrait: Portrait, rng: np.random.Generator) -> Repainted:
    log_photo = np.log(portrait.photo + np.float32(BLACK_FLOOR))
    gray = cv2.cvtColor(log_photo, cv2.COLOR_RGB2GRAY)
    all_hair = np.minimum(portrait.hair + portrait.beard, 1)
    old_skin, old_hair = _skin_and_hair(log_photo, portrait)

    skin = _log(_skin_tone(old_skin @ LUMA, rng))
    hair = _log(_hair_color(old_hair @ LUMA, rng))
    eye = _log(_jitter(_EYES[rng.integers(len(_EYES))], rng))

    # Darker skin and hair show more contrast: their highlights stay bright.
    darkening = (old_skin - skin) @ LUMA
    contrast = np.clip(np.exp(0.6 * darkening), 0.9, 1.7)
    shade = gray - old_skin @ LUMA
    skin_shade = np.minimum(shade, 0) + contrast * 0.5 * np.tanh(np.maximum(shade, 0) / 0.5)
    contrast = np.clip(np.exp(0.5 * (old_hair - hair) @ LUMA), 0.6, 1.15)
    hair_shade = contrast * 0.9 * np.tanh((gray - old_hair @ LUMA) / 0.9)
    iris_shade = gray - np.percentile(gray[portrait.iris >= 0.6 * portrait.iris.max()], 60)
    iris_shade = np.minimum(iris_shade, 0) + 0.4 * np.maximum(iris_shade, 0) + 0.6 * np.maximum(iris_shade - 1.2, 0)

    planes = []
    for c, plane in enumerate(cv2.split(log_photo)):
        tint = 0.3 * np.tanh((plane - old_skin[c] - shade) / 0.3)
        plane = mix(skin[c] + skin_shade + tint, plane - 0.3 * darkening, portrait.whites)
        plane = mix(plane, hair[c] + hair_shade, all_hair)
        plane = mix(plane, gray, portrait.cloth)  # clothes are never drawn as described, so they have no color
        plane = np.exp(mix(plane, eye[c] + iris_shade, portrait.iris)) - BLACK_FLOOR
        planes.append(plane.clip(0, 0.85) + 0.15 * np.tanh(np.maximum(plane - 0.85, 0) / 0.15))
    return Repainted(cv2.merge(planes), np.exp(np.stack([skin, hair, eye])) - BLACK_FLOOR)


def reshot(portrait: Portrait, rng: np.random.Generator) -> Repainted:
    """The portrait in its own colors, as another camera would take it: exposure, contrast, focus and grain."""
    photo = blur(portrait.photo, rng.uniform(0.2, 0.7)).clip(0, 1) ** np.float32(rng.uniform(0.7, 1.1))
    photo *= np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.02, 3)).astype(np.float32)
    gray = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    grain = rng.standard_normal(gray.shape, np.float32) * np.float32(rng.uniform(0, 0.003))
    photo = cv2.merge([mix(plane, gray, portrait.cloth) + grain for plane in cv2.split(photo)]).clip(0, 1)
    return Repainted(photo, np.stack([*_skin_and_hair(photo, portrait), median_color(photo, portrait.iris)]))


def _skin_and_hair(photo: np.ndarray, portrait: Portrait) -> tuple[np.ndarray, np.ndarray]:
    sparse = np.s_[::3, ::3]
    hair = np.minimum(portrait.hair[sparse] + portrait.beard[sparse], 1) + 0.5 * portrait.brows[sparse]
    return median_color(photo[sparse], (portrait.skin * _CHEEKS)[sparse]), median_color(photo[sparse], hair)


def _skin_tone(old_gray: float, rng: np.random.Generator) -> np.ndarray:
    """Anywhere along the palette, but little lighter than the source: brightened skin loses its brows."""
    steps = np.arange(len(_SKINS))
    lightest = np.interp(-(old_gray + 0.45), -_log(_SKINS) @ LUMA, steps)
    place = np.interp(rng.random() ** 1.4, [0, 1], [lightest - 0.3, steps[-1] + 0.2])
    return _jitter(np.array([np.interp(place, steps, channel) for channel in _SKINS.T]), rng)


def _hair_color(old_gray: float, rng: np.random.Generator) -> np.ndarray:
    odds = _HAIR_ODDS * (np.exp(-((_log(_HAIRS) @ LUMA - old_gray) ** 2)) + 0.03)
    return _jitter(_HAIRS[rng.choice(len(_HAIRS), p=odds / odds.sum())], rng)


def _jitter(color: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.clip(
        color * np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.03) * np.array([1, 0, -1]) + rng.normal(0, 0.008, 3)),
        0.03,
        0.95,
    )


def _log(color: np.ndarray) -> np.ndarray:
    return np.log(color + BLACK_FLOOR).astype(np.float32)
