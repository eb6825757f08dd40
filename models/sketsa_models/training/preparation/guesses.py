"""Guesses, from the picture, the labels that an agency's file leaves out. Sex, age and appearance never are."""

from collections.abc import Mapping

import cv2
import numpy as np

from sketsa_models.imaging.colors import PALETTE, palette_rgb
from sketsa_models.imaging.pencil import relative_gray
from sketsa_models.imaging.shapes import Y
from sketsa_models.training.portraits import cheeks, median_color
from sketsa_models.training.preparation.mesher import ROUNDS, WATCHED, Round, edge_planes, sampled
from sketsa_models.training.regions import HAIR, SKIN

# For each label: which clues decide it, and the words that are told apart. The last stands for any other word.
GUESSED = {
    "eyewear": ("face", ("none", "glasses")),
    "facial_hair": ("face", ("none", "stubble", "beard")),
    "forehead": ("face", ("plain", "wrinkled")),
    "mouth": ("face", ("closed", "open")),
    "nose_bridge": ("face", ("flat", "medium", "high")),
    "headwear": ("head", ("none", "hat")),
    "hair_length": ("head", ("bald", "shaved", "short", "medium", "long", "covered")),
    "hair_texture": ("head", ("straight", "wavy", "curly", "coily")),
    "hairline": ("head", ("normal", "receding", "fringe")),
}
ANGLES = ("yaw", "pitch")
_GRID = np.stack(np.meshgrid(*[np.arange(20, 240, 24)] * 2), axis=-1).reshape(-1, 2)
_COARSE = Round(6, 2)


def clues(photo: np.ndarray, landmarks: np.ndarray, regions: np.ndarray) -> dict[str, np.ndarray]:
    gray = np.log(relative_gray(photo))
    planes = edge_planes(gray, _COARSE)
    shares = cv2.resize(regions[..., 1:], (16, 16), interpolation=cv2.INTER_AREA)
    return {
        "face": np.concatenate(
            [
                sampled(planes, landmarks[WATCHED], _COARSE),
                sampled(edge_planes(gray, ROUNDS[2]), landmarks[WATCHED], ROUNDS[2]),
            ]
        ),
        "head": np.concatenate(
            [0.7 * shares.ravel(), _grain(gray, regions[..., HAIR]), sampled(planes, _GRID, _COARSE)]
        ),
        "shape": np.append((landmarks[WATCHED] - landmarks[WATCHED].mean(axis=0)).ravel() / 10, 100),
    }


def guess_labels(
    weights: Mapping[str, np.ndarray], photo: np.ndarray, landmarks: np.ndarray, regions: np.ndarray
) -> dict[str, str]:
    seen = clues(photo, landmarks, regions)
    labels = {name: words[np.argmax(seen[kind] @ weights[name])] for name, (kind, words) in GUESSED.items()}
    labels |= {name: str(round(float(seen["shape"] @ weights[name]))) for name in ANGLES}
    hair = median_color(photo / 255, regions[..., HAIR] * (Y < 160))
    nearest = np.linalg.norm(np.sqrt(palette_rgb("hair_color")) - np.sqrt(hair), axis=1).argmin()
    skin = median_color(photo, cheeks(regions[..., SKIN])).astype(np.uint8)
    return labels | {"hair_color": list(PALETTE["hair_color"])[nearest], "skin_rgb": f"#{skin.tobytes().hex()}"}


def _grain(gray: np.ndarray, hair: np.ndarray) -> np.ndarray:
    """At several scales, how far the hair's strands run one way."""
    dx, dy = cv2.Sobel(gray, -1, 1, 0), cv2.Sobel(gray, -1, 0, 1)
    tensor = cv2.pyrDown(cv2.merge([dx * dx - dy * dy, 2 * dx * dy, dx * dx + dy * dy]))
    weight, figures = cv2.erode(cv2.pyrDown(hair), np.ones((5, 5), np.uint8)) + 1e-4, []
    for sigma in (0.5, 1.5, 4):
        along, across, energy = cv2.split(cv2.GaussianBlur(tensor, (0, 0), sigma))
        figures.append(8 * np.average(np.hypot(along, across) / (energy + 1e-3), weights=weight))
    return np.array(figures, np.float32)
