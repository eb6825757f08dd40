"""The inner face: brows to chin. A stranger's hair draws the eye away from it, so a grid can blur all else."""

import cv2
import numpy as np

from sketsa_models.imaging.frame import SIZE

_Y, _X = np.mgrid[:SIZE, :SIZE].astype(np.float32)
# A rounded box, wide enough at the top for the brows.
_SHARP = np.clip((1 - np.cbrt(np.abs((_X - 128) / 70) ** 3 + np.abs((_Y - 154) / 78) ** 3)) / 0.2, 0, 1)


def hair_blurred(sketch: np.ndarray) -> np.ndarray:
    return cv2.blendLinear(sketch, cv2.stackBlur(sketch, (37, 37)), _SHARP, 1 - _SHARP)
