"""A framed face's proportions, in pixels, from its mesh. Each grows toward the attribute's last value."""

from collections.abc import Callable, Sequence

import numpy as np

from sketsa_models.imaging import mesh

Proportion = Callable[[np.ndarray], float]


def _apart(axis: int, first: Sequence[int], second: Sequence[int]) -> Proportion:
    return lambda points: float(points[list(second), axis].mean() - points[list(first), axis].mean())


def _across(right: Sequence[int], left: Sequence[int]) -> Proportion:
    return _apart(0, right, left)


def _down(upper: Sequence[int], lower: Sequence[int]) -> Proportion:
    return _apart(1, upper, lower)


def _area(*outlines: Sequence[int]) -> Proportion:
    def area(points: np.ndarray) -> float:
        corners = [points[list(outline), :2].T for outline in outlines]
        return float(sum(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in corners))

    return area


_EYE_CORNERS = (33, 133, 263, 362)
_FACE_HEIGHT, _FACE_WIDTH = _down([mesh.FOREHEAD_TOP], [mesh.CHIN]), _across([234, 132], [454, 361])

PROPORTIONS: dict[str, Proportion] = {
    "build": _across([132, 58, 172], [361, 288, 397]),
    "eye_size": _area(*mesh.EYES),
    "eye_spacing": _across(*mesh.EYES),
    "eye_slant": _down([33, 263], [133, 362]),
    "brow_height": _down([*mesh.BROWS[0], *mesh.BROWS[1]], _EYE_CORNERS),
    "brow_thickness": _area(*mesh.BROWS),
    "nose_length": _down(_EYE_CORNERS, [1, mesh.NOSE_BASE]),
    "nose_width": _across([129, 49, 98], [358, 279, 327]),
    "lips": _area(mesh.LIPS),
    "lip_curve": _down(mesh.MOUTH_CORNERS, [13, 14]),
    "jaw": _across([172, 136], [397, 365]),
    "cheekbones": lambda points: _across([234], [454])(points) - _across([132], [361])(points),
    "mouth_open": _down([13], [14]),
    "face_length": lambda points: _FACE_HEIGHT(points) / _FACE_WIDTH(points),
    "chin_width": _across([149, 176], [378, 400]),
    "chin_length": _down([17], [mesh.CHIN]),
    # These two need the mesh's depth, which grows away from the viewer.
    "nose_bridge": _apart(2, [6, 197], [133, 362]),
    "chin_protrusion": _apart(2, [199, 175], [18]),
}
