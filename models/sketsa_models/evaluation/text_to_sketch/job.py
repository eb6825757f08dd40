"""Runs the whole evaluation of a release and writes its report."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketsa_models.errors import InvalidArgument
from sketsa_models.evaluation.judge.client import Judge
from sketsa_models.evaluation.report import Report, Row
from sketsa_models.evaluation.sheets import contact_sheet
from sketsa_models.evaluation.text_to_sketch import blind, goals
from sketsa_models.evaluation.text_to_sketch.bare_draft import BareDraft
from sketsa_models.evaluation.text_to_sketch.forms import report_forms
from sketsa_models.evaluation.text_to_sketch.geometry import measure_geometry
from sketsa_models.evaluation.text_to_sketch.identity import measure_grids
from sketsa_models.evaluation.text_to_sketch.subjects import GROUPS, Compose, Drawn, new_seed, suspects
from sketsa_models.registry.release import Release
from sketsa_models.training.faces import load_faces
from sketsa_models.training.finisher.paper_form import in_pencil


@dataclass(frozen=True)
class Sizes:
    faces: int = 200
    labelled: int = 100
    compared: int = 32
    pairs: int = 20
    grids: int = len(GROUPS)


@dataclass(frozen=True)
class Evaluation:
    """`labels` is a folder of filled-in tables, and `run` the folder that the release was trained in."""

    release: Release
    compose: Compose
    judge: Judge
    faces: Path
    seed: int
    labels: Path
    run: Path | None = None
    sizes: Sizes = Sizes()

    def fill(self, report: Report) -> list[Row]:
        """Returns the table of goals."""
        sources, tests = load_faces(self.faces, "train"), load_faces(self.faces, "test")
        if not 2 <= len(tests) <= len(sources):
            raise InvalidArgument(f"{self.faces} needs two test faces or more, and at least as many training faces.")
        # Each part has its own generator, so that resizing one leaves the others' faces alone.
        described_rng, seeds_rng, sides_rng, pairs_rng, grids_rng, forms_rng = np.random.default_rng(self.seed).spawn(6)
        judge, bare = self.judge, BareDraft(self.release)
        described = suspects(self.sizes.faces, described_rng)
        drawn = [self.compose(stated, new_seed(seeds_rng), 1)[0] for stated in described]
        shown = drawn[: self.sizes.labelled]
        report.picture("sketches", contact_sheet([face.sketch for face in shown], 10), "Random descriptions.")
        report.picture("photos", contact_sheet([face.photo for face in shown], 10), "Their photos.")

        known, unknown = (judge.identities([in_pencil(face) for face in faces]) for faces in (sources, tests))
        grids = measure_grids(self.compose, judge, sources, known, self.sizes.grids, grids_rng)
        rows = [
            *goals.faces_found(judge, drawn),
            *goals.geometry_follows(report, *measure_geometry(self.compose, judge, self.sizes.pairs, pairs_rng)),
            *goals.candidates_differ(report, grids),
            *goals.none_is_a_source(report, judge.identities([face.sketch for face in drawn]), unknown, known),
        ]

        drafts = [bare(face) for face in shown[: self.sizes.compared]]
        finished_is_left = sides_rng.random(len(drafts)) < 0.5
        blind.write_sheets(report.folder / "blind", [face.sketch for face in shown], drafts, finished_is_left)
        if (table := self.labels / self._table_name(shown)).exists():
            labels = blind.read_labels(table, len(shown))
            rows += goals.as_described(report, described[: len(shown)], labels)
            rows += goals.finisher_wins(labels, finished_is_left)
        else:
            todo = f"label the sheets in {report.folder / 'blind'}, save its labels.csv as {table}, and run again"
            rows.append({"what": "The goals that need labels", "goal": "", "measured": todo, "met": "unmeasured"})

        report_forms(report, judge, self.compose, bare, sources, tests, self.run, forms_rng)
        report.table("Goals", rows, f"Release {self.release.name}, seed {self.seed}.", first=True)
        return rows

    def _table_name(self, shown: Sequence[Drawn]) -> str:
        """Labels hold only for the pictures that they were made from."""
        graph = self.release.manifest.files["text_to_sketch.onnx"].sha256
        pictures = json.dumps([graph, self.seed, [face.recipe["latent"] for face in shown]])
        return f"{hashlib.sha256(pictures.encode()).hexdigest()[:12]}.csv"
