"""The calls that give what comes of signed-off composites."""

import asyncio
import io
from contextlib import suppress

import numpy as np
from PIL import Image
from sqlalchemy import Connection

from sketsa.gateway.contract import File, Picture
from sketsa.pictures import captioned_png
from sketsa.records import cases
from sketsa.records.case_documents import CaseHeading, InterviewRecord, Version
from sketsa.stages.work import Work
from sketsa.studio import contract
from sketsa.studio.desk import Desk, in_turn
from sketsa.studio.interview_calls import language_of
from sketsa.studio.pdf.bulletin import Bulletin, bulletin_pdf
from sketsa.studio.pdf.record import record_pdf
from sketsa.studio.replies import file_name
from sketsa.studio.sitting import Sitting
from sketsa.studio.wording import wording
from sketsa_models.errors import CaseNotFound, InvalidArgument, OutOfOrder, ReleaseMissing
from sketsa_models.face_space import morphing
from sketsa_models.face_space.inner_face import hair_blurred
from sketsa_models.face_space.recipe import Recipe
from sketsa_models.face_space.variants import variants
from sketsa_models.imaging.frame import SIZE

PDF = "application/pdf"
_FACES_IN_A_RECORD = 600


async def get_version_picture(desk: Desk, request: contract.StepPictureRequest) -> Picture:
    sitting = await desk.sitting(request.id)
    png = await desk.picture(sitting, getattr(sitting.version(request.number), f"{request.kind}_sha256"))
    await desk.record("get_version_picture", sitting)
    width, channels = Image.open(io.BytesIO(png)).width, 3 if request.kind == "photo" else 1
    return Picture(format="png", width=width, height=width, channels=channels, data=png)


async def get_variants(desk: Desk, request: contract.VersionRequest) -> contract.Variants:
    sitting = await desk.sitting(request.id, _signed_steps)
    made = await asyncio.to_thread(_variants, sitting, sitting.version(request.version))
    drawn = await desk.draw([Work("compose", recipe) for recipe in made.values()])
    await desk.record("get_variants", sitting)
    words = wording(language_of(request, sitting))

    def variant(name: str, work: Work) -> contract.Variant:
        label = words("variants", name)
        pictures = _noted(work, words.language, words("notes", "variant", label=label))
        return contract.Variant(name=name, label=label, **pictures)

    return contract.Variants(variants=await asyncio.to_thread(lambda: list(map(variant, made, drawn))))


async def make_bulletin(desk: Desk, request: contract.BulletinRequest) -> File:
    sitting = await desk.sitting(request.id, _signed_steps)
    version, names = sitting.version(request.version), list(dict.fromkeys(request.variants))
    drawn = []
    if names:
        made = await asyncio.to_thread(_variants, sitting, version)
        if unknown := set(names) - made.keys():
            raise InvalidArgument(f"This composite has no variant {min(unknown)!r:.60}. It has: {', '.join(made)}.")
        drawn = await desk.draw([Work("compose", made[name]) for name in names])
    statement, language = sitting.state.statement, language_of(request, sitting)
    stated_details = "; ".join(span.text for span in statement.reading.other_details) if statement.reading else ""
    if request.details is None and len(stated_details) > contract.MAX_DETAILS:
        raise InvalidArgument("The statement has more other details than fit on the page. Give a shorter `details`.")
    bulletin = Bulletin(
        agency=desk.agency,
        case=sitting.case,
        version=version,
        incident_at=statement.incident_at or "",
        attributes=sitting.record.recipes[version.step][0].attributes,
        pictures=await _signed_pictures(desk, sitting, version),
        variants={name: work.photo for name, work in zip(names, drawn, strict=True) if work.photo is not None},
        details=stated_details if request.details is None else request.details,
        contact=request.contact,
    )
    data = await in_turn(bulletin_pdf, bulletin, wording(language))
    await desk.record("make_bulletin", sitting)
    return File(name=file_name(sitting.case, f"bulletin-v{version.number}-{language}.pdf"), media_type=PDF, data=data)


async def get_record(desk: Desk, request: contract.InterviewRequest) -> File:
    sitting = await desk.sitting(request.id, lambda record: range(1, len(record.steps) + 1))
    sitting.need_frozen()
    signed = [await _signed_pictures(desk, sitting, version) for version in sitting.state.versions]
    seen: dict[int, list[np.ndarray]] = {}
    with suppress(ReleaseMissing):
        for step in sitting.record.steps:
            if sum(map(len, seen.values())) >= _FACES_IN_A_RECORD:
                break
            recipes, in_color = sitting.record.recipes[step.number], step.action == "colors"
            if len(recipes) == 1:
                drawn = [await desk.face_of(sitting, step.number, in_color)]
            else:
                drawn = await desk.sketches(recipes)
            pictures = [each for work in drawn if (each := work.photo if in_color else work.sketch) is not None]
            seen[step.number] = [hair_blurred(each) if step.hair_blurred else each for each in pictures]
    language = language_of(request, sitting)
    data = await in_turn(record_pdf, desk.agency, sitting.case, sitting.record, signed, seen, wording(language))
    await desk.record("get_record", sitting)
    return File(name=file_name(sitting.case, f"record-{language}.pdf"), media_type=PDF, data=data)


async def morph(desk: Desk, request: contract.MorphRequest) -> contract.Morph:
    def load(connection: Connection) -> tuple[CaseHeading, list[InterviewRecord]]:
        case = cases.heading(connection, desk.agency, request.id)
        records = cases.interviews_of(connection, case.id)
        for record in records:
            cases.load_recipes(connection, record, _signed_steps(record)[-1:])
        return case, records

    case, records = await desk.query(load)
    recipes = _to_morph(records, request.interviews)
    aligned = await desk.sketches(morphing.aligned(list(recipes.values())))
    sketch = morphing.blended([work.sketch for work in aligned if work.sketch is not None])
    (painted,) = await desk.draw([Work("render", aligned[0].recipe, sketch=sketch)])
    await desk.gateway.callers.record(
        desk.caller, "morph", subject=f"{case.id}/{'+'.join(recipes)}", release=case.release
    )
    note = wording(request.language)("notes", "morph", count=len(recipes))
    return contract.Morph(interviews=list(recipes), **await asyncio.to_thread(_noted, painted, request.language, note))


def _to_morph(records: list[InterviewRecord], wanted: list[str]) -> dict[str, Recipe]:
    """By interview, the one that its witness rated highest first."""
    if set(wanted) - {record.id for record in records}:
        raise CaseNotFound("One of the interviews is not of this case.")
    signed = [record for record in records if record.state.is_signed and (not wanted or record.id in wanted)]
    signed.sort(key=lambda record: -record.state.versions[-1].likeness)
    recipes = {record.id: record.recipes[record.state.versions[-1].step][0] for record in signed}
    recipes = {interview: recipe for interview, recipe in recipes.items() if recipe.latent}
    if len(recipes) < max(2, len(set(wanted))):
        raise OutOfOrder(
            "A morph needs two or more witnesses who have each signed off a face from a grid, and not changed it since."
        )
    return recipes


def _variants(sitting: Sitting, version: Version) -> dict[str, Recipe]:
    return variants(sitting.record.recipes[version.step][0], sitting.catalog)


def _signed_steps(record: InterviewRecord) -> list[int]:
    return [version.step for version in record.state.versions]


async def _signed_pictures(desk: Desk, sitting: Sitting, version: Version) -> list[bytes]:
    return [await desk.picture(sitting, digest) for digest in (version.sketch_sha256, version.photo_sha256)]


def _noted(work: Work, language: str, note: str) -> dict[str, Picture]:
    """What no witness signed says so under the caption."""
    return {
        kind: Picture(
            format="png",
            width=SIZE,
            height=SIZE,
            channels=channels,
            data=captioned_png(getattr(work, kind), language, note=note),
        )
        for kind, channels in (("sketch", 1), ("photo", 3))
    }
