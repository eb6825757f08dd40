"""What an open mouth adds to a closed one."""

import numpy as np

from sketsa_models.imaging.shapes import Y, mix, ramp
from sketsa_models.training.bank.layers import SIDE, line

_SEAM = 186.3 + 0.001 * SIDE**2
# How far the lips part, in pixels.
_GAP = 6.5 * np.clip(1 - (SIDE / 23) ** 2, 0, 1) ** 0.7
_BETWEEN_TEETH = (0, 6.3, 11.3, 15.3)


def jaw_drop() -> np.ndarray:
    """The lower lip's shift along x and y, in pixels."""
    drop = _GAP * ramp(Y - _SEAM, -1, 1) * ramp(Y, 229, 204)
    return np.stack([np.zeros_like(drop), drop])


def teeth() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Their log gray, each pixel's distance below the upper lip, and the gap."""
    below = Y - _SEAM
    enamel = 0.25 - 0.7 * (SIDE / 20) ** 2 - 0.3 * sum(line(SIDE - out, 0.55) for out in _BETWEEN_TEETH)
    upper_row = ramp(below, 0.2, 1.6) * ramp(below + 0.003 * SIDE**2, 5.2, 4) * ramp(SIDE, 20, 16)
    return mix(-1.6, enamel, upper_row), below, _GAP
