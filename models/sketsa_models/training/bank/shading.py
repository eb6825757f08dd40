"""What a dial does to light and shadow. A frontal outline alone cannot show a high bridge or a jutting chin."""

import numpy as np

from sketsa_models.imaging.shapes import X, Y, blob, ramp
from sketsa_models.training.bank.layers import SIDE, line

_CREASES = ((73, 36), (81, 47), (89, 40))


def _pair(out: float, y: float, width: float, height: float, lean: float = 0) -> np.ndarray:
    return np.exp(-0.5 * (((SIDE - out - lean * (Y - y)) / width) ** 2 + ((Y - y) / height) ** 2))


def _arc(y: float, bend: float, reach: float, thickness: float) -> np.ndarray:
    return np.exp(-0.5 * ((Y - y - bend * SIDE**2) / thickness) ** 2) * ramp(SIDE, reach, reach / 3)


def dial_shading(iris: np.ndarray, measured_bridge: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Log gray to add with the dial at -1, and at 1."""
    none = np.zeros_like(X)
    hollow_cheeks = _pair(47, 170, 6, 13, -0.45)
    bridge = (measured_bridge + measured_bridge[:, ::-1]) * ramp(blob(128, 134, 14, 20), 0.3, 0.7)
    bridge += 0.07 * blob(128, 130, 3.5, 16) - 0.12 * _pair(11, 130, 3.5, 13, 0.1)
    smile_lines = _pair(29, 175, 1.6, 9, 0.55)
    waver = 0.8 * np.sin((X - 128) / 9)
    creases = sum(ramp(SIDE, reach, reach - 22) * line(Y - y - 0.002 * SIDE**2 + waver, 0.9) for y, reach in _CREASES)
    return {
        "eye_lightness": (-0.45 * iris, 0.45 * iris),
        "forehead_lines": (none, 0.1 * np.roll(creases, 3, axis=0) - 0.3 * creases),
        "build": (-0.16 * hollow_cheeks, 0.05 * hollow_cheeks - 0.24 * _arc(218, -0.009, 34, 1.5) - 0.07 * smile_lines),
        "cheekbones": (0.05 * hollow_cheeks, 0.1 * _pair(44, 143, 10, 6) - 0.2 * _pair(47, 163, 7, 9, -0.8)),
        "nose_bridge": (-0.7 * bridge, bridge),
        "chin_protrusion": (none, 0.16 * blob(128, 217, 12, 5) - 0.28 * _arc(205, 0.014, 26, 2.4)),
        "chin_dimple": (none, 0.06 * _pair(8, 217, 4, 5) - 0.3 * blob(128, 218, 2, 4.5)),
        "lip_curve": (-0.14 * _pair(28, 195, 1.6, 6, 0.4), -0.17 * smile_lines),
    }
