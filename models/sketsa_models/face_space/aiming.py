"""Puts a mark where a witness points.

Marks are stamped on the mean shape, and then move with the face's own. Trial marks show by how much.
"""

import numpy as np

from sketsa_models.errors import MarkHidden
from sketsa_models.face_space.features import latent_of, with_latent
from sketsa_models.face_space.recipe import Recipe, Stamp
from sketsa_models.imaging.frame import SIZE

TRIALS = 5
_MIDDLE = np.array([SIZE / 2, 140])
_VISIBLE, _NEAR_ENOUGH = 12, 1.2


class Aim:
    def __init__(self, recipe: Recipe, x: int, y: int) -> None:
        self._recipe, self._target = recipe, np.array([x, y])
        # A broad face's edge lies outside the mean shape, so the first trial is further in.
        self._guess = _MIDDLE + 0.92 * (self._target - _MIDDLE)

    def trial(self) -> Recipe:
        return with_latent(self._recipe, marks=[*latent_of(self._recipe).marks, self._stamp("mole")])

    def correct(self, plain: np.ndarray, tried: np.ndarray) -> bool:
        """Takes the sketches of the face and of the trial. Gives whether the trial hit."""
        darkening = plain.astype(float) - tried
        if darkening.max() < _VISIBLE:
            raise _hidden()
        rows, columns = np.nonzero(darkening > darkening.max() / 2)
        miss = self._target - (columns.mean(), rows.mean())
        if not (hit := bool(np.hypot(*miss) < _NEAR_ENOUGH)):
            self._guess = (self._guess + miss).clip(0, SIZE - 1)
        return hit

    def stamp(self, kind: str) -> Stamp:
        x, y = self._guess
        on_head, on_neck = np.hypot((x - SIZE / 2) / 72, (y - 132) / 104) <= 1, abs(x - SIZE / 2) <= 42 and y > 200
        if not (on_head or on_neck):
            raise _hidden()
        return self._stamp(kind)

    def _stamp(self, kind: str) -> Stamp:
        return Stamp(kind=kind, x=round(self._guess[0]), y=round(self._guess[1]))


def _hidden() -> MarkHidden:
    return MarkHidden("A mark would not show there. Choose bare skin on the face or the neck.")
