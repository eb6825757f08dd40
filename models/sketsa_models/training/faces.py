"""A folder of framed, labelled faces: labels.csv, landmarks.npy, photos/ and mattes/."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from sketsa_models.errors import TrainingFailed


@dataclass(frozen=True)
class Face:
    folder: Path
    labels: dict[str, str]
    landmarks: np.ndarray

    @property
    def name(self) -> str:
        return self.labels["id"]

    @property
    def extras(self) -> list[str]:
        return self.labels.get("extras", "").split(";")

    def photo(self) -> np.ndarray:
        return np.array(Image.open(self.folder / "photos" / f"{self.name}.jpg").convert("RGB"))

    def matte(self) -> np.ndarray:
        return np.asarray(Image.open(self.folder / "mattes" / f"{self.name}.png"), np.float32) / 255


def load_faces(folder: Path, split: str | None = None) -> list[Face]:
    try:
        with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as table:
            rows = list(csv.DictReader(table))
        landmarks = np.load(folder / "landmarks.npy")[..., :2].astype(np.float32)
    except OSError as error:
        raise TrainingFailed(f"Cannot read the faces in {folder}: {error}.") from error
    if len(rows) != len(landmarks):
        raise TrainingFailed(f"{folder} has {len(rows)} rows of labels but {len(landmarks)} of landmarks.")
    faces = [Face(folder, row, points) for row, points in zip(rows, landmarks, strict=True)]
    return [face for face in faces if split is None or face.labels["split"] == split]
