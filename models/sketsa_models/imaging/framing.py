"""Puts the face of an upload in the frame."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketsa_models.errors import ImageTooSmall, InvalidArgument, SeveralFaces
from sketsa_models.imaging.faceless import refusal
from sketsa_models.imaging.finder import Sighting, find_faces
from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.framer_graph import Run, ask
from sketsa_models.imaging.paper import paper_brightness, spread
from sketsa_models.imaging.pose import EYES, HALF_SIZE_FRAME, IN_FRAME, WHOLE_FRAME, Pose
from sketsa_models.imaging.shapes import depth, mix, ramp, to_bytes
from sketsa_models.imaging.views import coverage, edge_color, view

MIN_EYE_DISTANCE = 14
# A face this close to the frame is left as it is: resampling would cost more than it corrects.
_SHIFT_TOLERANCE, _SCALE_TOLERANCE, _TURN_TOLERANCE = 5.0, 0.08, np.radians(4)
# Strokes this far outside the matte, in pixels, are stray hairs and outlines; further out they are clutter.
_KEPT_MARGIN, _CLEARED_MARGIN = 5, 9


@dataclass(frozen=True)
class Framed:
    """uint8 planes in the frame. `points` are the eyes' centers and the mouth's corners there, as rows of x and y."""

    image: np.ndarray
    matte: np.ndarray
    skin: np.ndarray
    points: np.ndarray
    confidence: float
    pose: Pose


def frame_face(image: np.ndarray, run: Run, face: int | None = None) -> Framed:
    """`image` is as `load_image` gives it. `face` picks one of several, from 1, in reading order."""
    if face is not None and (isinstance(face, bool) or not isinstance(face, int | np.integer) or face < 1):
        raise InvalidArgument(f"The face must be a number from 1, not {face!r:.40}.")
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    sightings = find_faces(gray, run)
    if not sightings:
        raise refusal(image)
    sighting = _choose(sightings, face, gray.shape)
    pose = sighting.pose
    if pose.eye_distance < MIN_EYE_DISTANCE:
        raise ImageTooSmall(
            f"The face is too small: its eyes are {int(pose.eye_distance)} pixels apart, and must be "
            f"{MIN_EYE_DISTANCE}. Send a closer or sharper picture."
        )
    if _is_in_frame(pose) and min(gray.shape) >= SIZE:
        pose, framed = IN_FRAME, image[:SIZE, :SIZE].copy()
    else:
        framed = view(image, pose, WHOLE_FRAME, edge_color(image))
    seen = coverage(gray.shape, pose, WHOLE_FRAME)
    matte, skin = _masks(framed, seen, run)
    _extend_backdrop(framed, seen, matte)
    points = pose.to_frame(sighting.points)
    return Framed(
        framed, to_bytes(matte), to_bytes(skin), np.stack([points.real, points.imag], 1), sighting.confidence, pose
    )


def clean_drawing(framed: Framed) -> np.ndarray:
    """The drawing in gray on even white paper, without what lay around the head."""
    gray = cv2.cvtColor(framed.image, cv2.COLOR_RGB2GRAY) / np.float32(255)
    outside = -depth(framed.matte / np.float32(160))
    flat = gray / paper_brightness(gray, outside > _KEPT_MARGIN)
    return to_bytes(mix(np.minimum(flat, 1), 1.0, ramp(outside, _KEPT_MARGIN, _CLEARED_MARGIN)))


def _choose(sightings: list[Sighting], face: int | None, shape: tuple[int, ...]) -> Sighting:
    count = len(sightings)
    if face is None and count > 1:
        places = "; ".join(f"{number}: {_place(each.pose, shape)}" for number, each in enumerate(sightings, 1))
        raise SeveralFaces(f"The picture has {count} faces. Name the face to use by its number ({places}).")
    if face is not None and face > count:
        raise InvalidArgument(f"There is no face {face}: the picture has {count} {'face' if count == 1 else 'faces'}.")
    return sightings[(face or 1) - 1]


def _place(pose: Pose, shape: tuple[int, ...]) -> str:
    return f"{pose.nose.real / shape[1]:.0%} across, {pose.nose.imag / shape[0]:.0%} down"


def _is_in_frame(pose: Pose) -> bool:
    return bool(
        abs(pose.eyes - EYES) < _SHIFT_TOLERANCE
        and abs(abs(pose.step) - 1) < _SCALE_TOLERANCE
        and abs(np.angle(pose.step)) < _TURN_TOLERANCE
    )


def _masks(framed: np.ndarray, seen: np.ndarray, run: Run) -> tuple[np.ndarray, np.ndarray]:
    small = cv2.resize(framed, (HALF_SIZE_FRAME.side,) * 2, interpolation=cv2.INTER_AREA)
    logits = ask(run, "frame", small.transpose(2, 0, 1)[None])["masks"][0]
    matte, skin = (ramp(cv2.resize(plane, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC), -2.5, 2.5) for plane in logits)
    matte = _one_piece(matte) * seen
    return matte, np.minimum(skin, matte)


def _one_piece(matte: np.ndarray) -> np.ndarray:
    """The part that holds the face, without holes."""
    outlines, _ = cv2.findContours((matte > 0.5).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    body = np.zeros(matte.shape, np.uint8)
    cv2.drawContours(body, sorted(outlines, key=cv2.contourArea)[-1:], -1, 1, cv2.FILLED)
    inward = depth(body)
    return np.maximum(matte * ramp(inward, -6, -3), ramp(inward, 3, 6))


def _extend_backdrop(framed: np.ndarray, seen: np.ndarray, matte: np.ndarray) -> None:
    """Where the picture ended, its backdrop or paper goes on, so that no edge shows."""
    backdrop = seen & (matte == 0)
    if not seen.all() and backdrop.mean() > 0.01:
        extended = cv2.merge([spread(plane / np.float32(255), backdrop) for plane in cv2.split(framed)])
        np.copyto(framed, to_bytes(extended), where=~seen[..., None])
