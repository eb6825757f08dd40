"""Gives a photo all that training needs to know of it, with the shipped release and a few linear maps."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sketsa_models.evaluation.graphs import Graphs
from sketsa_models.imaging.framing import Framed, frame_face
from sketsa_models.registry.release import Release
from sketsa_models.training.preparation.guesses import guess_labels
from sketsa_models.training.preparation.masks import rough_regions
from sketsa_models.training.preparation.mesher import Mesher
from sketsa_models.training.released import released_painter

WEIGHTS = Path(__file__).with_suffix(".npz")
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Annotation:
    landmarks: np.ndarray
    regions: np.ndarray
    labels: dict[str, str]


class Annotator:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self.framer, self.painter = partial(Graphs(release := Release()), "framer"), released_painter(release)
        self._weights = {name: array.astype(np.float32) for name, array in np.load(weights).items()}

    def frame(self, picture: np.ndarray) -> Framed:
        return frame_face(picture, self.framer)

    def annotate(self, framed: Framed) -> Annotation:
        landmarks = Mesher(self._weights)(framed.image, framed.points @ np.array([1, 1j]))
        regions = rough_regions(framed, landmarks, self.painter)
        return Annotation(landmarks, regions, guess_labels(self._weights, framed.image, landmarks, regions))
