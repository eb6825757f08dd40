"""Prepares one photo: frames it, judges whether it is fit to learn from, and writes its face and its portrait."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from pydantic import BaseModel

from sketsa_models.errors import ImageTooSmall, SeveralFaces, SketsaError
from sketsa_models.imaging.framing import Framed
from sketsa_models.imaging.load import load_image
from sketsa_models.imaging.pose import WHOLE_FRAME
from sketsa_models.imaging.shapes import Y, blur
from sketsa_models.imaging.views import coverage
from sketsa_models.training.faces import Face
from sketsa_models.training.portraits import make_portrait, usefulness
from sketsa_models.training.preparation import drawings
from sketsa_models.training.preparation.annotator import Annotator
from sketsa_models.training.preparation.entries import Entry, Unfit
from sketsa_models.training.preparation.split import thumbnail
from sketsa_models.training.regions import sharpen

# Smaller faces would be enlarged so far that the networks learn blur.
MIN_EYE_DISTANCE = 30
MOST_YAW = 25
_LEAST_COLOR = 2.5
_LEAST_DETAIL = 0.02
_FACE = np.s_[100:210, 84:172]
# An artist's drawings are few beside the styles that are made up, and they are what the agency will upload.
_DRAWING_TURNS = 4


class Record(BaseModel):
    """What came of a photo. Without `labels` it is unusable; with them, a refusal is about its drawing."""

    labels: dict[str, str] = {}
    landmarks: list[tuple[float, float]] = []
    thumbnail: list[int] = []
    refusal: tuple[str, str] | None = None


def prepare_photo(entry: Entry, name: str, annotator: Annotator, faces: Path, portraits: Path) -> Record:
    try:
        picture, sketch = load_image(entry.photo), None
        if entry.pair:
            picture, sketch = drawings.halves(picture)
        framed = _framed(picture, annotator)
        found = annotator.annotate(framed)
        labels = found.labels | entry.labels | _judged(framed, found.labels, picture.shape) | {"id": name}
        face = Face(faces, labels, found.landmarks)
        face.save(framed.image, framed.matte)
        portrait = make_portrait(face, sharpen(face, framed.image, 2 * np.log(found.regions + 0.02))[..., 1:])
        if not (turns := usefulness(face, portrait)):
            raise Unfit(
                "no_matte", "The person cannot be told from the backdrop, or the picture is cropped to the face."
            )
    except (SketsaError, Unfit) as refusal:
        return Record(refusal=(refusal.code, str(refusal)))
    portrait.save(portraits / f"{name}.npy")
    record = Record(landmarks=found.landmarks.astype(float).round(2).tolist(), thumbnail=thumbnail(framed.image))
    try:
        if entry.drawing or entry.pair:
            drawing = annotator.frame(load_image(entry.drawing or sketch))  # type: ignore[arg-type]
            # Training finds it beside the portrait, and evaluation beside the face.
            for path in (portraits / f"{name}.png", face.drawing_path):
                path.parent.mkdir(exist_ok=True)
                Image.fromarray(drawings.laid_over(drawing, framed)).save(path)
            turns += _DRAWING_TURNS
    except SketsaError as refusal:
        record.refusal = (refusal.code, f"Its drawing is left out. {refusal}")
    record.labels = labels | {"turns": str(turns)}
    return record


def _framed(picture: np.ndarray, annotator: Annotator) -> Framed:
    try:
        framed = annotator.frame(picture)
    except SeveralFaces as refusal:
        raise SeveralFaces("The picture has several faces, and its labels can be those of only one.") from refusal
    if framed.pose.eye_distance < MIN_EYE_DISTANCE:
        raise ImageTooSmall(
            f"The eyes are {int(framed.pose.eye_distance)} pixels apart, and training needs {MIN_EYE_DISTANCE}."
        )
    face = framed.image[_FACE]
    if drawings.colorfulness(face) < _LEAST_COLOR:
        raise Unfit("no_color", "It is a drawing or a black-and-white photo, and colors cannot be learned from it.")
    gray = np.log(cv2.cvtColor(face, cv2.COLOR_RGB2GRAY) + np.float32(8))
    if (gray - blur(gray, 1.2)).std() < _LEAST_DETAIL:
        raise Unfit("blurred", "The face is too blurred.")
    return framed


def _judged(framed: Framed, guessed: dict[str, str], shape: tuple[int, ...]) -> dict[str, str]:
    if (yaw := abs(int(guessed["yaw"]))) > MOST_YAW:
        raise Unfit("turned_away", f"The head is turned by about {yaw}°, and training takes up to {MOST_YAW}°.")
    inside = coverage(shape, framed.pose, WHOLE_FRAME).astype(np.uint8)
    rim = inside > cv2.erode(inside, np.ones((5, 5), np.uint8), borderValue=0)
    is_cut = (rim & (framed.matte > 127) & (Y < 190)).sum() > 40
    is_fine = yaw <= 6 and guessed["mouth"] == "closed" and framed.pose.eye_distance >= 50
    return {"whole_head": "no" if is_cut else "yes", "grade": "A" if is_fine else "B"}
