"""Scores the default pencil, and Inverse GCT at each gamma, against artists' sketches of the same photos."""

from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from sketsa_models.errors import InvalidArgument, NoFace, SeveralFaces
from sketsa_models.evaluation.judge.client import Judge, found
from sketsa_models.evaluation.metrics import pixel_scores
from sketsa_models.evaluation.report import Report
from sketsa_models.evaluation.sheets import contact_sheet
from sketsa_models.imaging.framer_graph import Run
from sketsa_models.imaging.framing import Framed, clean_drawing, frame_face
from sketsa_models.imaging.load import load_image
from sketsa_models.imaging.pencil import inverse_gct, pencil
from sketsa_models.imaging.shapes import mix, to_bytes

GAMMAS = (1.0, 2.0, 2.2, 4.0, 8.0, 16.0)


def report_pencil_styles(report: Report, judge: Judge, framer: Run, photos: Path, sketches: Path) -> None:
    """The two folders' files pair up in the order of their names."""
    pairs, offered = _framed_pairs(framer, photos, sketches)
    artists = [clean_drawing(sketch) for _, sketch in pairs]
    styles = {"drawn": [pencil(photo.image, photo.matte) for photo, _ in pairs]}
    for gamma in GAMMAS:
        styles[f"inverse_gct, gamma {gamma:g}"] = [
            to_bytes(mix(1.0, inverse_gct(photo.image, gamma), photo.matte / 255)) for photo, _ in pairs
        ]
    styles["blank paper"] = [np.full_like(sketch, 255) for sketch in artists]
    theirs, rows = judge.identities(artists), []
    for style, drawings in styles.items():
        ours = judge.identities(drawings)
        nearest = np.nan_to_num(cdist(ours, theirs), nan=np.inf).argmin(axis=1)
        matched = found(ours) & found(theirs) & (nearest == np.arange(len(pairs)))
        counts = {"face found": int(found(ours).sum()), "same person": int(matched.sum())}
        rows.append({"style": style, **pixel_scores(drawings, artists), **counts})
    report.table(
        "Pencil styles against artists",
        rows,
        f"{len(pairs)} of {offered} pairs, each side framed by the release's framer. Same person: dlib's nearest "
        "artist's sketch is of that photo. Blank paper shows how much of a pixel score is only white background.",
    )
    shown = {"artist": artists, **styles}
    del shown["blank paper"]
    pictures = [drawings[row] for row in range(min(3, len(pairs))) for drawings in shown.values()]
    report.picture("pencil_styles", contact_sheet(pictures, len(shown), list(shown)), "Each style of one photo.")


def _framed_pairs(framer: Run, *folders: Path) -> tuple[list[tuple[Framed, Framed]], int]:
    photos, sketches = (sorted(folder.glob("[!.]*")) for folder in folders)
    if not photos or len(photos) != len(sketches):
        raise InvalidArgument(f"Give as many sketches as photos: there are {len(sketches)} and {len(photos)}.")
    pairs = []
    for photo, sketch in zip(photos, sketches, strict=True):
        try:
            pairs.append((frame_face(load_image(photo), framer), frame_face(load_image(sketch), framer)))
        except (NoFace, SeveralFaces):
            continue  # the report gives how many pairs are left
    if not pairs:
        raise InvalidArgument("No pair has a face in both its photo and its sketch.")
    return pairs, len(photos)
