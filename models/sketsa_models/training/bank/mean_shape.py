"""The mean shape that every source is warped to, so that any two can be blended."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from sketsa_models.imaging import mesh
from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.shapes import X, Y, depth, polygon

# One side and the midline; the other side is their mirror image.
_OUTLINE = [10, 67, 54, 162, 234, 132, 172, 150, 176, 152]
_EYE = [33, 160, 159, 158, 133, 153, 145, 144]
_BROW = [70, 105, 107, 55, 52, 46]
_NOSE = [168, 195, 1, 2, 98, 129, 49, 174]
_MOUTH = [61, 39, 0, 181, 17, 13, 81]
_CHEEK = [205, 117]
_EDGE_ANCHORS = [(x, y) for x in (-30, 128, 286) for y in (-40, 128, 310) if (x, y) != (128, 128)]


class MeanShape:
    def __init__(self, meshes: np.ndarray) -> None:
        mean = meshes.mean(axis=0)
        self.twin = linear_sum_assignment(cdist(mean, _mirrored(mean), "sqeuclidean"))[1]
        self.points = self.symmetric(mean)
        self.controls = self.both_sides(_OUTLINE + _EYE + _BROW + _NOSE + _MOUTH + _CHEEK)
        self.face = polygon(self.smooth_outline())
        self.face_depth = depth(self.face)
        self._inner = _Spline(self.points, self.controls)
        # Hair must not follow the eyes and mouth of a face that will be replaced.
        self._outer = _Spline(self.points, self.both_sides([*_OUTLINE, 33, 105]))

    def both_sides(self, indexes: Sequence[int]) -> list[int]:
        return sorted({*indexes, *self.twin[list(indexes)].tolist()})

    def symmetric(self, points: np.ndarray) -> np.ndarray:
        return (points + _mirrored(points)[..., self.twin, :]) / 2

    def area(self, *outlines: Sequence[int]) -> np.ndarray:
        return np.max([polygon(self.points[list(outline)]) for outline in outlines], axis=0)

    def smooth_outline(self) -> np.ndarray:
        points = self.points[mesh.OUTLINE]
        return np.fft.irfft(np.fft.rfft(points, axis=0)[:8], 8 * len(points), axis=0) * 8

    def warp_face(self, points: np.ndarray, *planes: np.ndarray) -> list[np.ndarray]:
        return self._inner.warp(points, planes)

    def warp_head(self, points: np.ndarray, *planes: np.ndarray) -> list[np.ndarray]:
        return self._outer.warp(points, planes)


def spline_weights(controls: np.ndarray, places: np.ndarray) -> np.ndarray:
    """How far each place follows each control point, while the frame's surroundings hold still."""
    centers = np.concatenate([controls, _EDGE_ANCHORS])
    spline = RBFInterpolator(centers, np.eye(len(centers)), kernel="thin_plate_spline", smoothing=3)
    return spline(places)[:, : len(controls)].astype(np.float32)


class _Spline:
    def __init__(self, mean: np.ndarray, controls: list[int]) -> None:
        self._mean, self._controls = mean, controls
        self._weights = spline_weights(mean[controls], np.stack([X.ravel(), Y.ravel()], axis=1))

    def warp(self, points: np.ndarray, planes: Sequence[np.ndarray]) -> list[np.ndarray]:
        shift = (self._weights @ (points - self._mean)[self._controls].astype(np.float32)).reshape(SIZE, SIZE, 2)
        x, y = X + shift[..., 0], Y + shift[..., 1]
        return [cv2.remap(p.astype(np.float32), x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE) for p in planes]


def _mirrored(points: np.ndarray) -> np.ndarray:
    return points * np.array([-1, 1], np.float32) + np.array([SIZE, 0], np.float32)
