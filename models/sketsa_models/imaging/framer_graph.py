"""Calls one part of the framer's graph. The other parts' inputs are blank, and as small as they can be."""

from collections.abc import Callable

import numpy as np

from sketsa_models.imaging.pose import INNER_FACE

Run = Callable[[dict[str, np.ndarray]], dict[str, np.ndarray]]

SMALLEST_INPUTS = {"page": (1, 16, 16), "patch": (1, INNER_FACE.side, INNER_FACE.side), "frame": (3, 32, 32)}


def ask(run: Run, name: str, pixels_NCHW: np.ndarray) -> dict[str, np.ndarray]:
    """`pixels_NCHW` is uint8."""
    blanks = {part: np.zeros((len(pixels_NCHW), *shape), np.float32) for part, shape in SMALLEST_INPUTS.items()}
    return run(blanks | {name: np.ascontiguousarray(pixels_NCHW) / np.float32(255)})
