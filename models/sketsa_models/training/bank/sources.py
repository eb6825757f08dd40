"""A training face as the bank sees it: log gray, zero at the skin's median."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from sketsa_models.imaging import mesh
from sketsa_models.imaging.pencil import relative_gray
from sketsa_models.imaging.shapes import to_bytes
from sketsa_models.training.faces import Face
from sketsa_models.training.portraits import Portrait


@dataclass(frozen=True)
class Source:
    face: Face
    portrait_path: Path

    def portrait(self) -> Portrait:
        return Portrait.load(self.portrait_path)

    def __getitem__(self, label: str) -> str:
        return self.face.labels[label]

    @cached_property
    def smile(self) -> float:
        """How far the mouth's corners sit above its middle, in pixels."""
        points = self.face.landmarks
        return float(points[[13, 14], 1].mean() - points[list(mesh.MOUTH_CORNERS), 1].mean())

    @cached_property
    def eye_opening(self) -> float:
        points = self.face.landmarks
        return float(min(points[145, 1] - points[159, 1], points[374, 1] - points[386, 1]))

    @cached_property
    def side_glance(self) -> float:
        points = self.face.landmarks
        return float(abs(points[[468, 473], 0].mean() - points[[33, 133, 263, 362], 0].mean()))

    @property
    def is_frontal(self) -> bool:
        return abs(float(self["yaw"])) <= 10

    @property
    def is_neutral(self) -> bool:
        return self.is_frontal and self["mouth"] == "closed" and self.smile < 3.2

    @property
    def lends_hair(self) -> bool:
        return self.is_frontal and self["whole_head"] == "yes" and self["headwear"] == self["eyewear"] == "none"

    @cached_property
    def parts(self) -> list[str]:
        """The parts of a blended face that this one may lead."""
        if not self.is_frontal or self["eyewear"] != "none" or self.eye_opening < 4.5 or self.smile > 6:
            return []
        clean, bare_brow = self.is_neutral and self["facial_hair"] == "none", self["hairline"] != "fringe"
        fits = {
            "eyes": self.eye_opening > 5.6 and self.side_glance < 1.5 and bare_brow,
            "nose": self["mouth"] == "closed" or self.smile < 3.2,
            "mouth": clean,
            "elder": clean and bare_brow and self["forehead"] == "wrinkled" and int(self["age"]) >= 52,
        }
        return [part for part, fit in fits.items() if fit]


def log_gray(photo: np.ndarray) -> np.ndarray:
    return np.log(relative_gray(to_bytes(photo)))
