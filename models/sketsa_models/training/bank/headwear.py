"""Headwear, drawn plain: a pattern or a badge would be an invention."""

import cv2
import numpy as np

from sketsa_models.imaging.shapes import X, Y, blob, blur, depth, ramp
from sketsa_models.training.bank.layers import SIDE, Layer, line, symmetric


def _over_hair(hem: float) -> Layer:
    """Hair above the hem is gone, and what hangs below it is gathered in."""
    layer = Layer()
    above = ramp(Y, hem + 1, hem - 1) * np.maximum(ramp(Y, 66, 64), ramp(SIDE, 64, 66))
    wisps = cv2.GaussianBlur(np.random.default_rng(0).standard_normal(X.shape), (0, 0), sigmaX=0.7, sigmaY=3)
    # It widens again above the shoulders, which must stay.
    bulge = 67 + 46 * np.tanh(np.maximum(Y - hem + 4, 0) / 85) + 40 * ramp(Y, 205, 240)
    layer.erase(np.maximum(above, ramp(SIDE - bulge + 0.7 * wisps / wisps.std(), -3, 3)))
    return layer


def _folds(phase: np.ndarray, seed: int) -> np.ndarray:
    wander = blur(np.random.default_rng(seed).standard_normal(X.shape), 14)
    wander /= wander.std()
    wave = np.sin(phase + 0.8 * wander)
    return (0.1 * wave - 0.24 * ramp(wave, -0.6, -1)) * ramp(wander[::-1], -2, 0.8)


def peci() -> Layer:
    layer, hem = _over_hair(76), 79 + 0.0002 * SIDE**2
    top = 17 + 0.0019 * SIDE**2
    body = ramp(SIDE - 61 - 0.17 * (Y - 15), 0.8, -0.8) * ramp(Y - top, -0.8, 0.8) * ramp(Y - hem, 0.8, -0.8)
    velvet = -1.75 + 0.45 * blob(128, 38, 26, 26) + 0.35 * line(Y - top - 5, 1.3)
    layer.cloth(ramp(blur(body, 1.5), 0.3, 0.7), velvet, shadow=3)
    return layer


def cap() -> Layer:
    layer = _over_hair(92)
    crown = symmetric((0, 12), (38, 19), (63, 46), (71, 88), (66, 99), (45, 80), (0, 72))
    seams = line(SIDE) + line(SIDE - 48 * np.sqrt(np.clip((Y - 12) / 62, 0, 2)))
    layer.cloth(crown, -0.85 + 0.3 * blob(128, 36, 34, 18) - 0.4 * seams)
    layer.cloth(symmetric((0, 70), (44, 76), (70, 100), (60, 97), (36, 91), (0, 89)), -1.9, 3, shadow=5)
    peak = symmetric((0, 58), (36, 61), (62, 76), (75, 102), (71, 103), (56, 87), (32, 78), (0, 76))
    layer.cloth(peak, -0.6 + 0.25 * blob(128, 66, 36, 9) - 0.25 * line(depth(peak) - 4.5, 0.6), 5, shadow=0)
    return layer


def beanie() -> Layer:
    layer = _over_hair(96)
    crown = symmetric((0, 9), (40, 16), (67, 44), (75, 84), (60, 84), (0, 72))
    across = np.arcsin(np.clip((X - 128) / (79 * np.sqrt(np.clip((Y - 2) / 75, 0.02, 1))), -1, 1))
    layer.cloth(crown, -0.9 + 0.25 * blob(128, 36, 34, 18) + 0.13 * np.sin(44 * across))
    cuff = symmetric((0, 58), (44, 62), (72, 76), (78, 92), (75, 108), (64, 100), (40, 88), (0, 84))
    layer.cloth(cuff, -0.8 + 0.18 * np.sin(52 * np.arcsin(np.clip((X - 128) / 82, -1, 1))), 7)
    return layer


def hat() -> Layer:
    layer = _over_hair(88)
    brim = symmetric((0, 54), (70, 58), (108, 72), (116, 86), (100, 94), (60, 90), (0, 87))
    layer.cloth(brim, -0.6 - 0.25 * line(depth(brim) - 3.5, 0.6), 9, shadow=8)
    crown = symmetric((0, 10), (30, 7), (53, 15), (63, 42), (67, 67), (56, 72), (0, 74))
    band = ramp(Y + 0.0016 * SIDE**2, 58, 60)
    layer.cloth(crown, -0.55 - 0.9 * band - 0.25 * blob(128, 16, 13, 9), 16, shadow=2)
    return layer


def helmet() -> Layer:
    """Open-faced, as motorcycle riders wear it."""
    layer = _over_hair(96)
    layer.erase(ramp(SIDE, 66, 68) * ramp(Y, 222, 214))
    layer.paint(line(depth(symmetric((0, 100), (64, 130), (57, 180), (35, 215), (0, 229))), 2.2) * (Y > 175), -1.7)
    opening = symmetric((0, 82), (40, 84), (60, 98), (64, 140), (60, 190), (50, 250), (0, 270))
    shell = symmetric((0, 4), (50, 14), (85, 52), (96, 110), (90, 165), (72, 196), (40, 200), (0, 200)) * (1 - opening)
    rim = depth(opening)
    gloss = 0.7 * blob(104, 36, 17, 7) + 0.25 * blob(128, 45, 55, 25)
    layer.cloth(shell, -0.7 + gloss - 1.0 * ramp(rim, -8, -6.5) + 0.3 * line(rim + 9.5), 14)
    return layer


def hood() -> Layer:
    layer = Layer()
    layer.erase(1 - (opening := symmetric((0, 46), (40, 54), (68, 92), (76, 145), (62, 200), (30, 238), (0, 252))))
    face = symmetric((0, 40), (42, 56), (62, 100), (64, 140), (51, 192), (27, 219), (0, 228))
    layer.paint(opening * ramp(depth(face), 1, -3) * np.maximum(ramp(Y, 250, 200), ramp(SIDE, 30, 40)), -1.9)
    layer.cloth(symmetric((0, 200), (80, 215), (135, 246), (140, 290), (0, 300)) * (1 - opening), -0.65, 8, shadow=0)
    outside = symmetric((0, 6), (46, 18), (84, 66), (100, 140), (90, 205), (52, 244), (0, 266))
    rim = depth(opening)
    drape = _folds(rim / 3.2 + Y / 22, 4) * ramp(rim, -8, -14) - 0.3 * line(rim + 8) - 0.3 * line(SIDE)
    layer.cloth(outside * (1 - opening), -0.55 + drape, 10, shadow=6)
    return layer


def hijab(gray: float, seed: int) -> Layer:
    layer = Layer()
    opening = symmetric((0, 62), (24, 69), (49, 95), (60, 132), (56, 175), (39, 209), (18, 224), (0, 227))
    layer.erase(1 - opening)
    layer.cloth(opening * ramp(Y - 0.005 * SIDE**2, 78, 76.5), gray - 0.6, 3, shadow=2)
    veil = symmetric((0, 20), (42, 30), (72, 70), (82, 130), (79, 185), (84, 218), (120, 246), (132, 300), (0, 320))
    rim = depth(opening)
    sweep = _folds(rim / 2.9 + (X - 128) / 26 * ramp(Y, 150, 230), seed) * (0.35 + 0.75 * ramp(Y, 110, 215))
    under_chin = -0.3 * blur(np.roll(opening, 7, axis=0), 4) * ramp(Y, 170, 215)
    layer.cloth(veil * (1 - opening), gray + sweep + under_chin - 0.2 * line(rim + 4, 0.6), 10, shadow=2)
    return layer


def headwear() -> list[tuple[str, Layer]]:
    plain = [(draw.__name__, draw()) for draw in (cap, beanie, hood, peci, helmet, hat)]
    return [("none", Layer()), *plain, ("hijab", hijab(-0.35, 1)), ("hijab", hijab(-0.8, 2))]
