"""Inner faces on the mean shape, cleaned of hair, spots and harsh light, and the weights that blend them."""

from collections.abc import Sequence

import cv2
import numpy as np

from sketsa_models.imaging import mesh
from sketsa_models.imaging.shapes import Y, blob, blur, depth, disc, masked_blur, mix, ramp
from sketsa_models.training.bank.layers import SIDE
from sketsa_models.training.bank.mean_shape import MeanShape
from sketsa_models.training.bank.sources import Source, log_gray
from sketsa_models.training.faces import Face

_SHADING_SPREAD = 0.15
_IRIS_GRAY = -0.85


class Zones:
    """Soft regions of the mean face."""

    def __init__(self, shape: MeanShape) -> None:
        self.eyes = ramp(depth(shape.area(*mesh.EYES)), -5, -1)
        pupils, irises = (np.max([disc(shape.points[c], r) for c, *_ in mesh.IRISES], axis=0) for r in (1.9, 5.6))
        self.iris = blur((irises - pupils) * shape.area(*mesh.EYES), 0.6)
        self.brows = ramp(depth(shape.area(*mesh.BROWS)), -4.5, -0.5)
        self.lips = ramp(depth(shape.area(mesh.LIPS)), -4.5, -1)
        self.nostrils = ramp(blob(128, 160, 20, 8), 0.35, 0.6)
        self.features = np.max([self.eyes, self.brows, self.lips, self.nostrils], axis=0)
        self.skin = ramp(shape.face_depth, 2, 9) * (1 - self.features)
        self.forehead = ramp(Y, 100, 93) * self.skin
        self.whiskers = ramp(Y + 0.55 * np.maximum(SIDE - 30, 0), 162, 171) * (1 - self.nostrils)
        self.face = mix(shape.face, ramp(shape.face_depth, 0, 14), ramp(Y, 135, 100))

    def blend_weights(self) -> np.ndarray:
        """For the average and the eyes, nose and mouth faces. An even blend would make every face alike."""
        nose = ramp(blob(128, 148, 22, 20), 0.25, 0.7) * (1 - self.eyes)
        mouth = blur(np.maximum(self.whiskers, ramp(Y, 160, 176)), 3)
        eyes = ramp(Y, 148, 130) * (1 - nose)
        # Only the mouth's face is known to be clean-shaven and unsmiling.
        may_be_bearded = 1 - mouth
        weights = np.stack([
            0.32 - 0.12 * self.eyes - 0.1 * self.lips,
            (0.14 + 0.5 * eyes + 0.25 * self.eyes) * may_be_bearded,
            (0.16 + 0.5 * nose - 0.08 * self.eyes) * may_be_bearded,
            0.14 + 0.5 * mouth - 0.08 * self.eyes,
        ])  # fmt: skip
        return weights / weights.sum(axis=0)


def warped(source: Source, shape: MeanShape) -> tuple[np.ndarray, np.ndarray]:
    """The face, and where it is really face."""
    portrait = source.portrait()
    gray, covered = shape.warp_face(source.face.landmarks, log_gray(portrait.photo), portrait.hair + portrait.cloth)
    return gray, ramp(depth(covered), -3, -10) * ramp(shape.face_depth, 3, 12)


def mean_face(faces: Sequence[tuple[np.ndarray, np.ndarray]], shape: MeanShape) -> np.ndarray:
    total, count = sum(gray * valid for gray, valid in faces), np.sum([valid for _, valid in faces], axis=0)
    mean = mix(
        masked_blur(total / (count + 1e-3), ramp(count, 1, 3) + 1e-5, 4), total / (count + 1e-3), ramp(count, 1, 4)
    )
    return (mean + mean[:, ::-1]) / 2 - 0.08 * ramp(shape.face_depth, 9, 0) * ramp(Y, 100, 130)


def inner_face(gray: np.ndarray, valid: np.ndarray, mean: np.ndarray, zones: Zones, age: int) -> np.ndarray:
    own = gray - mean
    broad = masked_blur(own, valid * zones.skin + 1e-4, 5)
    detail = own - broad
    # Side light also shades one side of the nose and lips, on a scale finer than the broad shading.
    middling = blur(detail, 2.2)
    detail -= 0.8 * (middling - middling[:, ::-1]) / 2 * (1 - np.maximum(zones.eyes, zones.brows))
    # Moles and studs are marks that nobody asked for; wrinkles are long, and so survive.
    lines = [cv2.morphologyEx(detail, cv2.MORPH_CLOSE, kernel) for kernel in _line_kernels()]
    detail = mix(detail, np.maximum(detail, np.min(lines, axis=0) - 0.04), zones.skin)
    # A line on one side only of a young face is a stray hair.
    allowance = np.interp(age, [35, 60], [0.03, 0.25])
    detail = mix(detail, np.maximum(detail, np.minimum(blur(detail, 1)[:, ::-1], 0) - allowance), zones.skin)
    # Shine on dark skin would be drawn as hard-edged patches.
    detail = mix(detail, np.minimum(detail, 0.16 * np.tanh(detail / 0.16)), 1 - zones.eyes)
    detail = mix(detail, np.minimum(detail, 0.08), zones.lips)
    spread = np.sqrt(np.average(detail**2, weights=valid * zones.skin + 1e-6))
    detail *= mix(np.clip(0.55 * _SHADING_SPREAD / spread, 0.55, 1.2), 1.0, zones.features)
    return _without_eye_color(mean + valid * (detail + 0.35 * (broad + broad[:, ::-1]) / 2), zones)


def average_face(face: Face, shape: MeanShape, mean: np.ndarray, zones: Zones) -> np.ndarray:
    (gray,) = shape.warp_face(face.landmarks, log_gray(face.photo() / 255))
    gray = gray + 0.9 * (gray - blur(gray, 2))
    usable = ramp(shape.face_depth, 4, 16) * ramp(Y, 88, 98) * (1 - ramp(blob(128, 100, 6, 8), 0.3, 0.7))
    own = gray - mean
    broad = masked_blur(own, usable * zones.skin + 1e-4, 12)
    own -= broad - 0.3 * (broad + broad[:, ::-1]) / 2
    # Ten men averaged leave the shadow of a mustache, and ten mouths the gleam of teeth.
    own = mix(own, np.maximum(own, -0.03), zones.whiskers * (1 - zones.lips))
    own = mix(own, np.minimum(own, 0.05), zones.lips)
    return _without_eye_color(mean + usable * own, zones)


def _without_eye_color(face: np.ndarray, zones: Zones) -> np.ndarray:
    """Every iris gets one gray, which the stated eye color then lightens or darkens."""
    return face + zones.iris * (_IRIS_GRAY - np.average(face, weights=zones.iris**2))


def _line_kernels() -> list[np.ndarray]:
    flat, slanted = np.ones((1, 9), np.uint8), np.eye(7, dtype=np.uint8)
    return [flat, flat.T, slanted, slanted[::-1].copy()]
