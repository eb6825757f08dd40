"""The sections of the sketch-to-photo report."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sketsa_models.errors import SketsaError
from sketsa_models.evaluation.judge.client import Judge
from sketsa_models.evaluation.metrics import fid, paired_kid
from sketsa_models.evaluation.report import Report, Row
from sketsa_models.evaluation.sheets import contact_sheet
from sketsa_models.evaluation.sketch_to_photo import scores
from sketsa_models.evaluation.sketch_to_photo.painters import Painter, on_backdrop
from sketsa_models.imaging.colors import PALETTE, rgb
from sketsa_models.imaging.load import load_image
from sketsa_models.imaging.pencil import pencil
from sketsa_models.imaging.shapes import to_bytes
from sketsa_models.training.faces import Face

_SHOWN = 6


def report_likeness(
    report: Report, judge: Judge, name: str, faces: Sequence[Face], painters: Iterable[Painter]
) -> None:
    truths, mattes = [on_backdrop(face) for face in faces], [face.matte() for face in faces]
    skins = [rgb(face.labels["skin_rgb"]) for face in faces]
    sketches = [pencil(truth, to_bytes(matte), "inverse_gct") for truth, matte in zip(truths, mattes, strict=True)]
    true_features, gallery = judge.inception(truths)[0], judge.identities(truths)
    rows: list[Row] = []
    shown, captions = [*sketches[:_SHOWN], *truths[:_SHOWN]], ["sketch", "true photo"]
    for painter in painters:
        for corrected, photos in enumerate(zip(*map(painter.paint, sketches, skins), strict=True)):
            features = judge.inception(photos)[0]
            kid, low, high = paired_kid(features, true_features)
            rows.append({
                "method": painter.name, "training": painter.training, "color correction": bool(corrected),
                "SSIM": float(np.mean(list(map(scores.masked_ssim, photos, truths, mattes)))),
                "KID": kid, "KID from": low, "KID to": high, "FID": fid(features, true_features),
                "true photo ranked first": scores.rank_one(judge.identities(photos), gallery),
                "cheek ΔE2000": float(np.mean(list(map(scores.color_error, map(scores.cheek_color, photos), skins)))),
            })  # fmt: skip
            shown += photos[:_SHOWN]
            captions.append(painter.name + ", corrected" * corrected)
    report.table(
        name, rows, f"{len(faces)} faces, from Inverse GCT sketches and the true skin color. SSIM is inside the matte."
    )
    labels = [label for caption in captions for label in [caption] + [""] * (min(_SHOWN, len(faces)) - 1)]
    report.picture(name.replace(" ", "-"), contact_sheet(shown, 2 * min(_SHOWN, len(faces)), labels), name)


def report_tones(
    report: Report, compose: Callable[..., Sequence[Any]], recolor: Callable[..., np.ndarray], faces: Sequence[Face]
) -> None:
    rows: list[Row] = []
    shown = []
    for tone, color in PALETTE["skin"].items():
        made = {
            "composed": [face.photo for face in compose({"skin": tone, "age": [18, 80]}, 2027, 42)],
            "recolored": [
                photo for face in faces if (photo := _unless_refused(recolor, face.photo(), tone)) is not None
            ],
        }
        for how, photos in made.items():
            errors = [scores.color_error(scores.cheek_color(photo), rgb(color)) for photo in photos]
            rows.append(
                {
                    "tone": tone,
                    "photos": how,
                    "count": len(errors),
                    "mean": float(np.mean(errors)),
                    "worst": max(errors),
                }
            )
            shown += photos[:4]
    report.table("Cheek color", rows, "ΔE2000 between the median of two cheek patches and the tone asked for.")
    report.picture("tones", contact_sheet(shown, 8), "Each tone, composed and recolored")


def report_hand_drawings(
    report: Report, judge: Judge, render: Callable[..., Any], photos: Path, sketches: Path
) -> None:
    """Both folders list the same people in the same order by name."""
    gallery = judge.identities([load_image(path) for path in sorted(photos.iterdir())])
    drawings = [load_image(path) for path in sorted(sketches.iterdir())]
    rendered = [render(drawing, "medium", "black", "black") for drawing in drawings]
    pictures = {
        "the drawing": drawings,
        "the drawing, framed": [composite.sketch for composite in rendered],
        "our photo": [composite.photo for composite in rendered],
    }
    rows = [
        {"from": k, "true photo ranked first": scores.rank_one(judge.identities(v), gallery)}
        for k, v in pictures.items()
    ]
    report.table(
        "Hand drawings",
        rows,
        f"{len(drawings)} artists' drawings, all rendered with medium skin and black hair and eyes.",
    )
    pairs = [picture for composite in rendered[:12] for picture in (composite.sketch, composite.photo)]
    report.picture("hand-drawings", contact_sheet(pairs, 6), "Drawings and their photos")


def _unless_refused(call: Callable[..., np.ndarray], *arguments: object) -> np.ndarray | None:
    try:
        return call(*arguments)
    except SketsaError:
        return None
