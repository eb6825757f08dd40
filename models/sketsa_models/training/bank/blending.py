"""Makes one portrait out of several people's."""

from collections.abc import Sequence

import cv2
import numpy as np

from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.pencil import BLACK_FLOOR, CHEEKS
from sketsa_models.imaging.shapes import X, Y, blur, masked_blur, ramp
from sketsa_models.training.bank.mean_shape import spline_weights
from sketsa_models.training.bank.sources import Source
from sketsa_models.training.portraits import Portrait

_COARSE = 32
_PLACES = (np.stack(np.meshgrid(*[np.arange(_COARSE)] * 2), axis=-1).reshape(-1, 2) + 0.5) * SIZE / _COARSE - 0.5
_SKIN = np.log(0.62)
# Averaging softens.
_SHARPENING = 0.5


def blend_portraits(members: Sequence[Source], landmarks: np.ndarray, controls: Sequence[int]) -> Portrait:
    """In gray, with everyone warped to `landmarks`. A pixel is hair where it is for most, so that no hair ghosts."""
    weights = spline_weights(landmarks[controls], _PLACES)
    grays, masks = [], []
    for member in members:
        shift = (weights @ (member.face.landmarks - landmarks)[controls]).astype(np.float32)
        dx, dy = cv2.split(cv2.resize(shift.reshape(_COARSE, _COARSE, 2), (SIZE, SIZE)))
        photo, *planes = vars(member.portrait()).values()
        gray = np.log(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) + np.float32(BLACK_FLOOR))
        gray -= np.median(gray[CHEEKS])
        grays.append(cv2.remap(gray, X + dx, Y + dy, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE))
        masks.append([cv2.remap(p, X + dx, Y + dy, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) for p in planes])
    stacked, (mattes, skins, hairs, beards, cloths, *features) = np.stack(grays), np.stack(masks, axis=1)

    matte, hair, cloth = (ramp(blur(each.mean(axis=0), 1.5), 0.3, 0.62) for each in (mattes, hairs, cloths))
    cloth = np.minimum(cloth, 1 - hair)
    face = _mean(_without_outliers(stacked), mattes * (1 - hairs) * (1 - cloths))
    # Each one's hair is brought to one tone first, or the edges of the darkest would show through the others'.
    tones = np.stack([masked_blur(each, mask + 1e-4, 14) for each, mask in zip(stacked, hairs, strict=True)])
    locks = _mean(stacked - tones, hairs) + tones.mean(axis=0)
    gray = face + hair * (locks - face)
    gray += _SHARPENING * (gray - blur(gray, 1.6))
    photo = cv2.merge([np.exp(gray + _SKIN, dtype=np.float32) - np.float32(BLACK_FLOOR)] * 3)
    skin = np.minimum(ramp(skins.mean(axis=0), 0.25, 0.6), 1 - hair - cloth)
    return Portrait(photo, matte, skin, hair, beards.mean(axis=0), cloth, *(each.mean(axis=0) for each in features))


def _without_outliers(grays: np.ndarray) -> np.ndarray:
    """A line or spot that few have is a rim of glasses, a mole or a scar: unasked for, and telling of one person."""
    detail, few = grays - np.stack([blur(gray, 3) for gray in grays]), (len(grays) + 1) // 4
    ranked = np.sort(detail, axis=0)
    return grays - detail + detail.clip(ranked[few], ranked[-1 - few])


def _mean(grays: np.ndarray, shown: np.ndarray) -> np.ndarray:
    return np.average(grays, axis=0, weights=np.maximum(shown, 0) + 1e-3)
