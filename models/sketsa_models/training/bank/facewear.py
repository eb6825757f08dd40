"""Glasses, sunglasses and the face mask."""

import numpy as np

from sketsa_models.imaging.shapes import X, Y, blur, ramp
from sketsa_models.training.bank.layers import SIDE, Layer, line, symmetric

# Half width, half height, squareness and the rim's half thickness.
_FRAMES = [(23, 14, 4.0, 1.5), (22, 17, 2.4, 1.0), (23, 12.5, 3.2, 0.9)]
_DARK_FRAMES = [(23.5, 14, 3.4, 1.4), (23.5, 15.5, 2.6, 1.1)]


def _spectacles(width: float, height: float, squareness: float, rim: float, dark: bool) -> Layer:
    layer, out, down = Layer(), SIDE - width - 8.5, Y - 123
    tapered = width * (1 - 0.07 * down / height)
    radius = (np.abs(out / tapered) ** squareness + np.abs(down / height) ** squareness) ** (1 / squareness)
    past_lens = (radius - 1) / (np.hypot(*np.gradient(radius)) + 1e-3)
    lens = ramp(past_lens, 0.7, -0.7)
    bridge = ramp(np.abs(Y - 116 - 0.03 * SIDE**2), rim + 0.9, rim - 0.5) * (SIDE < 14)
    arms = ramp(np.abs(Y - 116 - 0.12 * (SIDE - 55)), rim + 1.2, rim - 0.2) * (SIDE > 50) * ramp(SIDE, 70, 68)
    frame = np.maximum(ramp(np.abs(past_lens), rim + 0.6, rim - 0.6), np.maximum(bridge, arms) * (1 - lens))
    layer.wash(0.2 * blur(np.roll(frame, 3, axis=0), 1.6), -1.5)
    if dark:
        glint = line((X - 128) % 67 - 22 + 0.6 * down, 3.5)
        layer.wash(0.72 * lens, -1.9 + 0.025 * down + 0.5 * glint)
        layer.solid = lens
    else:
        layer.wash(0.07 * lens, 0.2)
    layer.paint(frame, -2.4 if dark else -1.9)
    return layer


def _mask() -> Layer:
    layer = Layer()
    for start, slope in ((150, -1.7), (196, -2.6)):
        strap = line((Y - start - slope * (SIDE - 55)) / np.hypot(1, slope), 0.9) * (SIDE > 52) * ramp(SIDE, 69, 67)
        layer.paint(strap, -0.6)
    cloth = symmetric((0, 137), (14, 140), (38, 146), (56, 149), (60, 165), (56, 196), (36, 223), (0, 234))
    pleats = sum(line(Y - y - bend * SIDE**2, 1.1) for y, bend in ((168, -0.001), (184, -0.003), (201, -0.005)))
    layer.cloth(cloth, 0.08 - 0.3 * pleats * ramp(SIDE, 56, 44) - 0.12 * ramp(Y, 170, 230), 12, shadow=2)
    return layer


def eyewear() -> list[tuple[str, Layer]]:
    clear = [("glasses", _spectacles(*frame, dark=False)) for frame in _FRAMES]
    return [("none", Layer()), *clear, *(("sunglasses", _spectacles(*frame, dark=True)) for frame in _DARK_FRAMES)]


def face_covers() -> list[tuple[str, Layer]]:
    return [("none", Layer()), ("mask", _mask())]
