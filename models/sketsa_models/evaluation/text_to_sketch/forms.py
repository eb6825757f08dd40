"""The finished sketch, the bare draft and the paper's own form side by side, with the paper's metrics."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from sketsa_models.errors import InvalidArgument
from sketsa_models.evaluation.judge.client import Judge, found
from sketsa_models.evaluation.metrics import fid, inception_score, kid, pixel_scores
from sketsa_models.evaluation.report import Report
from sketsa_models.evaluation.sheets import contact_sheet
from sketsa_models.evaluation.text_to_sketch.bare_draft import BareDraft
from sketsa_models.evaluation.text_to_sketch.subjects import Compose, new_seed
from sketsa_models.training.faces import Face
from sketsa_models.training.finisher.descriptions import describe
from sketsa_models.training.finisher.paper_form import draw_paper_form, in_pencil, load_paper_form
from sketsa_models.training.finisher.train import FINISHER_FOLDER, PAPER_FORM_FOLDER
from sketsa_models.training.progress import CHECKPOINT

_SHOWN = 8
_METHOD = (
    "Each form draws the description of each of {count} test faces; the reference is that face in pencil. The last "
    "row scores as many unrelated training faces, which is what a real face of another person gets. FID, KID and "
    "the Inception Score use torchvision's Inception v3, not the original FID network, so they do not compare with "
    "published figures; FID is also biased upward on so few faces. NIQE and BRISQUE model photographs, not "
    "drawings. DIQA is not measured: we found no open weights of it."
)


def report_forms(
    report: Report,
    judge: Judge,
    compose: Compose,
    bare: BareDraft,
    sources: Sequence[Face],
    tests: Sequence[Face],
    run: Path | None,
    rng: np.random.Generator,
) -> None:
    """`run` is a training run's folder. Without it there is no paper's form, training time or loss curve."""
    asked = [(stated, new_seed(rng)) for stated in describe(tests, sources)]
    drawn = [compose(stated, seed, 1)[0] for stated, seed in asked]
    forms = {"finished": [face.sketch for face in drawn], "bare draft": [bare(face) for face in drawn]}
    costs = {"finished": _size(bare.finisher_parameters, bare.bank_bytes + bare.finisher_bytes)}
    costs["bare draft"] = _size(0, bare.bank_bytes)
    trained = {}
    if run:
        trained = {"finished": run / FINISHER_FOLDER, "paper's form": run / PAPER_FORM_FOLDER}
        saved = {form: _checkpoint(folder) for form, folder in trained.items()}
        generator = load_paper_form(saved["paper's form"]["generator"])
        forms["paper's form"] = [draw_paper_form(generator, stated, seed) for stated, seed in asked]
        parameters = sum(parameter.numel() for parameter in generator.parameters())
        costs["paper's form"] = _size(parameters, 4 * parameters)
        for form, checkpoint in saved.items():
            costs[form] |= {"steps": checkpoint["step"], "training CPU seconds": round(checkpoint["seconds"])}

    references = [in_pencil(face) for face in tests]
    strangers = [in_pencil(sources[number]) for number in rng.permutation(len(sources))[: len(tests)]]
    scored = forms | {"other real faces": strangers}
    rows = [{"form": form, **_scores(judge, sketches, references)} for form, sketches in scored.items()]
    report.table("The paper's metrics", rows, _METHOD.format(count=len(tests)))
    shown = {"reference": references} | forms
    pictures = [(sketch, form) for form, sketches in shown.items() for sketch in sketches[:_SHOWN]]
    sheet = contact_sheet([sketch for sketch, _ in pictures], min(_SHOWN, len(tests)), [form for _, form in pictures])
    report.picture("forms", sheet, "A column is one description.")
    rows = [{"form": form, **cost} for form, cost in costs.items()]
    report.table("Size and training", rows, "Memory is that of the weights and the bank. Parameters are trained ones.")
    for folder in trained.values():
        report.loss_curves(f"{folder.name}_losses", folder, f"Losses: {folder.name.replace('_', ' ')}.")


def _scores(judge: Judge, sketches: Sequence[np.ndarray], references: Sequence[np.ndarray]) -> dict[str, object]:
    (features, logits), (theirs, _) = judge.inception(sketches), judge.inception(references)
    niqe, brisque = judge.naturalness(sketches).mean(axis=0).tolist()
    return {
        **pixel_scores(sketches, references),
        "FID": fid(features, theirs),
        "KID": kid(features, theirs),
        "Inception Score": inception_score(logits),
        "NIQE": niqe,
        "BRISQUE": brisque,
        "faces found by dlib": int(found(judge.identities(sketches)).sum()),
    }


def _size(parameters: int, size: int) -> dict[str, object]:
    return {"parameters": parameters, "memory in MB": round(size / 1e6, 1)}


def _checkpoint(folder: Path) -> dict[str, Any]:
    if not (folder / CHECKPOINT).exists():
        raise InvalidArgument(f"There is no checkpoint in {folder}. Train with a [finisher.paper_form] section.")
    return torch.load(folder / CHECKPOINT, weights_only=True)
