"""A canvas for things worn on the mean head."""

import numpy as np
from scipy.interpolate import splev, splprep

from sketsa_models.imaging.shapes import X, blur, depth, edge, mix, polygon, ramp

PAPER = 0.12
SIDE = np.abs(X - 128)


class Layer:
    """Log gray with an opacity. `solid` is where the thing itself is, apart from its shadow and what it erases."""

    def __init__(self) -> None:
        self._weighted, self.alpha, self.solid, self.erased = (np.zeros_like(X) for _ in range(4))

    @property
    def gray(self) -> np.ndarray:
        return self._weighted / np.maximum(self.alpha, 1e-4)

    def wash(self, mask: np.ndarray, gray: np.ndarray | float) -> None:
        self._weighted, self.alpha = mix(self._weighted, gray, mask), mix(self.alpha, 1.0, mask)

    def erase(self, mask: np.ndarray) -> None:
        self.wash(mask, PAPER)
        self.erased = np.maximum(self.erased, mask)

    def paint(self, mask: np.ndarray, gray: np.ndarray | float) -> None:
        self.wash(mask, gray)
        self.solid = np.maximum(self.solid, mask)

    def cloth(self, mask: np.ndarray, gray: np.ndarray | float, roundness: float = 22, shadow: int = 4) -> None:
        """Paint with a shadow beneath, darker toward the edges, with a grain and an outline."""
        self.wash(0.3 * blur(np.roll(mask, shadow, axis=0), 1 + shadow / 2) * (1 - self.erased), -1.6)
        curve = -0.4 * ramp(blur(depth(mask), 2), roundness, -roundness / 2)
        grain = 0.07 * blur(np.random.default_rng(0).standard_normal(X.shape), 0.6)
        self.paint(mask, gray + curve + grain - 0.35 * edge(mask))


def rounded(*points: tuple[float, float]) -> np.ndarray:
    """The inside of a smooth closed curve through the points."""
    curve, _ = splprep(np.array([*points, points[0]], float).T, s=0, per=True)
    return ramp(blur(polygon(np.array(splev(np.linspace(0, 1, 240), curve)).T), 1.2), 0.2, 0.8)


def symmetric(*half: tuple[float, float]) -> np.ndarray:
    """A rounded shape from one side's (distance from the midline, height), top to bottom."""
    return rounded(*[(128 + out, y) for out, y in half], *[(128 - out, y) for out, y in half[::-1] if out])


def line(distance: np.ndarray, width: float = 0.8) -> np.ndarray:
    return np.exp(-0.5 * (distance / width) ** 2)
