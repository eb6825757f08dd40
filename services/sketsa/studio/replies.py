"""An interview or a case, as the contract's reply."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from sketsa.gateway.contract import Face
from sketsa.gateway.replies import picture
from sketsa.records.case_documents import CaseHeading, InterviewRecord
from sketsa.stages.work import Work
from sketsa.studio import contract, statements
from sketsa.studio.sitting import Sitting, departures
from sketsa.studio.wording import wording
from sketsa_models.errors import ReleaseMissing
from sketsa_models.face_space.accounting import account, colors_of, mark_of
from sketsa_models.face_space.drawable import OLDEST_DRAWN, YOUNGEST_DRAWN
from sketsa_models.face_space.inner_face import hair_blurred
from sketsa_models.face_space.sliders import positions


def case_reply(case: CaseHeading, interviews: Sequence[InterviewRecord]) -> contract.Case:
    return contract.Case(**case.model_dump(), interviews=[_witness(each) for each in interviews])


def interview_reply(
    sitting: Sitting, language: str, grid: Sequence[Work] = (), face: Work | None = None
) -> contract.Interview:
    state, words = sitting.state, wording(language)
    topics = [] if state.statement.frozen_at else statements.open_topics(state.statement.attributes)
    reply = contract.Interview(
        id=sitting.record.id,
        case=sitting.case,
        witness=state.witness,
        language=state.language,
        revision=sitting.record.revision,
        statement=state.statement,
        prompts=[contract.Prompt(topic=topic, text=words("prompts", topic)) for topic in topics],
        described=state.described,
        notes=[words("notes", note) for note in _notes(sitting)],
        not_understood=sitting.not_understood,
        steps=[contract.DescribedStep(**vars(step), summary=words.step(step)) for step in sitting.record.steps],
        undo_step=sitting.undo_step,
        redo_step=state.undone[-1] if state.undone else None,
        versions=state.versions,
    )
    # What was said and signed can still be read when the release that drew it is gone.
    try:
        reply.grid = None if state.grid is None else grid_reply(sitting, language, grid)
        reply.face = None if state.face is None else _working_face(sitting, language, face)
    except ReleaseMissing:
        reply.notes.append(words("notes", "release_missing"))
    return reply


def grid_reply(sitting: Sitting, language: str, drawn: Sequence[Work], blur_hair: bool | None = None) -> contract.Grid:
    lineage, faces = sitting.record.lineage(sitting.state.grid), []
    blurred = lineage[0].hair_blurred if blur_hair is None else blur_hair
    for number, work in enumerate(drawn, start=1):
        assert work.sketch is not None
        sketch: np.ndarray = hair_blurred(work.sketch) if blurred else work.sketch
        filled_in, not_drawn = account(work.recipe, sitting.catalog)
        about: dict[str, Any] = {
            "recipe": work.recipe.model_dump(mode="json"),
            "filled_in": filled_in,
            "not_drawn": not_drawn,
        }
        faces.append(Face(number=number, sketch=picture(sketch, "png", language), **about))
    return contract.Grid(
        step=lineage[0].number,
        generation=len(lineage),
        earlier_step=lineage[0].source,
        locks=lineage[0].locks,
        hair_blurred=blurred,
        faces=faces,
    )


def _working_face(sitting: Sitting, language: str, drawn: Work | None) -> contract.WorkingFace:
    recipe = sitting.face
    face = contract.WorkingFace(
        number=1,
        step=sitting.face_step,
        sketch=picture(drawn.sketch if drawn else None, "png", language),
        photo=picture(drawn.photo if drawn else None, "png", language),
        recipe=recipe.model_dump(mode="json"),
        is_drawing=recipe.latent is None,
        is_signed=sitting.state.is_signed,
        attributes=recipe.attributes,
        departures=departures(sitting.state.statement.attributes, recipe.attributes),
    )
    if recipe.latent is None:
        face.filled_in = {name: word for name, word in colors_of(recipe).items() if recipe.attributes.get(name) != word}
        return face
    face.filled_in, face.not_drawn = account(recipe, sitting.catalog)
    face.sliders = positions(recipe)
    marks = [mark_of(stamp, sitting.catalog) for stamp in recipe.latent.marks]
    face.marks = [contract.Mark.model_validate(mark | {"number": n}) for n, mark in enumerate(marks, start=1)]
    return face


def _notes(sitting: Sitting) -> list[str]:
    described = sitting.state.described or sitting.state.statement.attributes
    low, high = described.get("age", (YOUNGEST_DRAWN, OLDEST_DRAWN))
    return ["too_young"] * (low < YOUNGEST_DRAWN) + ["too_old"] * (high > OLDEST_DRAWN)


def _witness(record: InterviewRecord) -> contract.Witness:
    state = record.state
    stage: contract.Stage = (
        "signed"
        if state.is_signed
        else "adjust"
        if state.face
        else "grid"
        if state.statement.frozen_at
        else "statement"
    )
    return contract.Witness(id=record.id, witness=state.witness, stage=stage, versions=len(state.versions))


def file_name(case: CaseHeading, ending: str) -> str:
    """Safe in a header and on any file system."""
    return "-".join([*re.findall(r"[A-Za-z0-9]+", case.number[:60]), ending])
