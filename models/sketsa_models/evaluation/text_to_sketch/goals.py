"""Each goal of text to sketch: its measurement, the tables behind it, and whether it is met."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sketsa_models.description.schema import Attributes
from sketsa_models.evaluation.judge.client import Judge, found
from sketsa_models.evaluation.report import Report, Row
from sketsa_models.evaluation.sheets import contact_sheet
from sketsa_models.evaluation.text_to_sketch import blind
from sketsa_models.evaluation.text_to_sketch.identity import GRID, Grid, nearest_source
from sketsa_models.evaluation.text_to_sketch.subjects import Drawn


def at_least(what: str, passed: Sequence[bool] | np.ndarray, share: float) -> Row:
    return _row(what, f"at least {share:.0%}", _count(passed), np.mean(passed) >= share)


def faces_found(judge: Judge, drawn: Sequence[Drawn]) -> list[Row]:
    return [
        at_least(f"{name} finds a face in the {kind}", found(ask([getattr(face, kind) for face in drawn])), 0.99)
        for name, ask in {"MediaPipe": judge.meshes, "dlib": judge.identities}.items()
        for kind in ("sketch", "photo")
    ]


def geometry_follows(report: Report, moves: dict[str, np.ndarray], examples: Sequence[np.ndarray]) -> list[Row]:
    rows = [{**at_least(name, by > 0, 0.95), "median move": float(np.nanmedian(by))} for name, by in moves.items()]
    method = "One seed, drawn low and then high, and measured on MediaPipe's mesh. A lost face counts as a miss."
    report.table("Geometric attributes", rows, f"{method} Ears, a dimple and forehead lines are measured in pixels.")
    captions = [caption for name in moves for caption in (name, "")]
    report.picture("geometry", contact_sheet(examples, 8, captions), "Low, then high.")
    return [at_least("Contrasts that move the right way in 95% of pairs", [row["met"] == "yes" for row in rows], 1)]


def candidates_differ(report: Report, grids: Sequence[Grid]) -> list[Row]:
    shown = ("sex", "appearance", "age", "hairstyles", "distance", "sources_distance", "share")
    rows = [{name: getattr(grid, name) for name in shown} for grid in grids]
    method = "Mean dlib distance within nine sketches, and within the training faces of that sex and appearance."
    report.table("Grids", rows, f"{method} A hairstyle is one source's hair.")
    sheet = contact_sheet([sketch for grid in grids[:6] for sketch in grid.sketches], GRID)
    report.picture("grids", sheet, "A row is one description.")
    shares = [grid.share for grid in grids if np.isfinite(grid.share)] or [np.nan]
    measured = f"{np.mean(shares):.1%} ({min(shares):.0%} to {max(shares):.0%})"
    return [
        at_least("Grids of nine with seven hairstyles or more", [grid.hairstyles >= 7 for grid in grids], 1),
        _row("A grid's dlib distance, against its sources'", "at least 90%", measured, np.mean(shares) >= 0.9),
    ]


def none_is_a_source(report: Report, ours: np.ndarray, tests: np.ndarray, sources: np.ndarray) -> list[Row]:
    nearest = {"results": nearest_source(ours, sources), "test faces": nearest_source(tests, sources)}
    percentiles = {"least": 0, "5th percentile": 5, "median": 50}
    rows = [
        {"faces": name, **{column: float(np.percentile(distances, at)) for column, at in percentiles.items()}}
        for name, distances in nearest.items()
    ]
    method = "By dlib, in pencil. Test faces are no sources, and by construction half of them miss the goal's bar."
    report.table("Distance to the nearest training face", rows, method)
    far = nearest["results"] >= np.median(nearest["test faces"])
    return [at_least("As far from every source as the median test face is from its nearest", far, 0.95)]


def as_described(report: Report, described: Sequence[Attributes], labels: Sequence[blind.Label]) -> list[Row]:
    by_attribute, by_group = defaultdict(list), defaultdict(list)
    for stated, label in zip(described, labels, strict=True):
        for name, agrees in blind.agreements(stated, label).items():
            by_attribute[name].append(agrees)
            by_group[stated["sex"]].append(agrees)
            by_group[stated["appearance"]].append(agrees)
    rows = [at_least(name, by_attribute[name], 0.95) for name in blind.JUDGED if name in by_attribute]
    groups = [at_least(f"all, for {group}", agreed, 0.9) for group, agreed in sorted(by_group.items())]
    report.table("As described", rows + groups, "Labels from blind sheets, against what was stated and is not covered.")
    extras = [blind.unasked(*pair) for pair in zip(described, labels, strict=True)]
    faults = [label["fault"] not in ("", "none") for label in labels]
    return [
        at_least("Stated attributes labelled as described", [a for each in by_attribute.values() for a in each], 0.95),
        at_least("Sexes and appearances at 90% or more", [row["met"] == "yes" for row in groups], 1),
        _row("Glasses, beard, marks or headwear unasked", "under 1%", _count(extras), np.mean(extras) < 0.01),
        _row("Seams, ghosts, odd proportions, flat or cut hair", "at most 2%", _count(faults), np.mean(faults) <= 0.02),
    ]


def finisher_wins(labels: Sequence[blind.Label], finished_is_left: np.ndarray) -> list[Row]:
    picks = blind.preferences(labels, finished_is_left)
    measured = ", ".join(f"{name} {picks[name]}" for name in ("finisher", "draft", "neither"))
    return [_row("The better picture, on shuffled sides", "finisher", measured, picks["finisher"] > picks["draft"])]


def _row(what: str, goal: str, measured: str, met: bool | np.bool) -> Row:
    return {"what": what, "goal": goal, "measured": measured, "met": "yes" if met else "no"}


def _count(flags: Sequence[bool] | np.ndarray) -> str:
    return f"{np.sum(flags)} of {len(flags)} ({np.mean(flags):.1%})"
