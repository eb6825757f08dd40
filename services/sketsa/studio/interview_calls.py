"""The calls that lead through an interview. A change is drawn first, so that one that fails leaves no trace."""

import asyncio
import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from sqlalchemy import Connection

from sketsa import orders
from sketsa.gateway.contract import Picture, Request
from sketsa.gateway.replies import picture
from sketsa.pictures import SIZES, captioned_png
from sketsa.records import cases
from sketsa.records.case_documents import InterviewRecord, sha256
from sketsa.studio import contract
from sketsa.studio.contract import Interview
from sketsa.studio.desk import Desk, in_turn
from sketsa.studio.replies import grid_reply, interview_reply
from sketsa.studio.sitting import Sitting
from sketsa.studio.wording import wording
from sketsa_models.description import schema
from sketsa_models.errors import NotFound
from sketsa_models.face_space import aiming, editing
from sketsa_models.face_space.breeding import REMEMBERED_GRIDS
from sketsa_models.face_space.features import FEATURES, with_parts
from sketsa_models.face_space.recipe import Recipe
from sketsa_models.face_space.sliders import SLIDERS, slid
from sketsa_models.imaging.colors import PALETTE

HAIRSTYLES_A_PAGE = 12

Shown = Literal["nothing", "grid", "sketch", "photo", "revisited"]


async def get_controls(desk: Desk, request: Request) -> contract.Controls:
    return contract.Controls(
        sliders=list(SLIDERS.values()),
        locks=list(FEATURES),
        swatches=PALETTE,
        choices={name: list(words) for name, words in schema.CHOICES.items()},
        marks={"kind": list(schema.MARK_KINDS), "place": list(schema.MARK_PLACES), "side": list(schema.MARK_SIDES)},
    )


async def get_interview(desk: Desk, request: contract.InterviewRequest) -> Interview:
    sitting = await desk.sitting(request.id)
    await desk.record("get_interview", sitting)
    return await asyncio.to_thread(interview_reply, sitting, language_of(request, sitting))


async def save_statement(desk: Desk, request: contract.StatementRequest) -> Interview:
    return await _change(desk, request, "save_statement", lambda sitting: sitting.save_statement(request), "nothing")


async def freeze_statement(desk: Desk, request: contract.ChangeRequest) -> Interview:
    return await _change(desk, request, "freeze_statement", Sitting.freeze, "nothing")


async def breed(desk: Desk, request: contract.BreedRequest) -> Interview:
    def needs(record: InterviewRecord) -> list[int]:
        return [step.number for step in record.lineage(record.state.grid)[:REMEMBERED_GRIDS]]

    population = desk.caller.agency.population
    return await _change(desk, request, "breed", lambda sitting: sitting.breed(request, population), "grid", needs)


async def get_grid(desk: Desk, request: contract.GridRequest) -> contract.Grid:
    sitting = await desk.sitting(request.id, _grid)
    drawn = await desk.sketches(sitting.grid)
    await desk.record("get_grid", sitting)
    return await asyncio.to_thread(grid_reply, sitting, language_of(request, sitting), drawn, request.blur_hair)


async def choose_face(desk: Desk, request: contract.ChooseRequest) -> Interview:
    return await _change(desk, request, "choose_face", lambda sitting: sitting.choose(request.number), "sketch", _grid)


async def preview(desk: Desk, request: contract.PreviewRequest) -> Picture | None:
    """A slider on its way makes many of these, so it loads no steps."""

    def load(connection: Connection) -> Sitting:
        case, record = cases.interview(connection, desk.agency, request.id)
        cases.load_recipes(connection, record, [record.state.face])
        return desk.sitting_of(case, record)

    sitting = await desk.query(load)
    (drawn,), _ = await asyncio.gather(
        desk.sketches([slid(sitting.face, request.sliders)]), desk.record("preview", sitting)
    )
    return picture(drawn.sketch, "png", language_of(request, sitting))


async def adjust(desk: Desk, request: contract.AdjustRequest) -> Interview:
    return await _change(desk, request, "adjust", lambda sitting: sitting.adjust(request), "sketch")


async def place_mark(desk: Desk, request: contract.MarkRequest) -> Interview:
    (mark,) = schema.validate({"marks": [{"kind": request.kind}]})["marks"]

    async def act(sitting: Sitting) -> None:
        aim, (plain,) = aiming.Aim(sitting.face, request.x, request.y), await desk.sketches([sitting.face])
        for _ in range(aiming.TRIALS):
            (tried,) = await desk.sketches([aim.trial()])
            assert plain.sketch is not None and tried.sketch is not None
            if aim.correct(plain.sketch, tried.sketch):
                break
        await asyncio.to_thread(sitting.mark, aim.stamp(mark["kind"]))

    return await _change(desk, request, "place_mark", act, "sketch")


async def list_hairstyles(desk: Desk, request: contract.HairstylesRequest) -> contract.Hairstyles:
    sitting = await desk.sitting(request.id)
    wanted = schema.validate({"hair_length": request.hair_length, "hair_texture": request.hair_texture})
    recipe, catalog = sitting.face, await asyncio.to_thread(lambda: sitting.catalog)
    heads, language = editing.hairstyles(recipe, catalog, wanted), language_of(request, sitting)
    page = heads[request.offset : request.offset + HAIRSTYLES_A_PAGE]
    drawn = await desk.sketches([with_parts(recipe, {"head": head}) for head in page])
    await desk.record("list_hairstyles", sitting)
    pictures = await asyncio.to_thread(lambda: [picture(work.sketch, "png", language) for work in drawn])
    labels = [", ".join(wording(language).value(*trait) for trait in catalog.heads[head].hair.items()) for head in page]
    styles = zip(page, labels, pictures, strict=True)
    return contract.Hairstyles(
        total=len(heads), hairstyles=[contract.Hairstyle(hairstyle=n, label=label, sketch=p) for n, label, p in styles]
    )


async def set_colors(desk: Desk, request: contract.ColorsRequest) -> Interview:
    return await _change(desk, request, "set_colors", lambda sitting: sitting.color(request), "photo")


async def upload_drawing(desk: Desk, request: contract.DrawingRequest) -> Interview:
    """The case keeps the framed face, and nothing else that the scan shows."""

    async def act(sitting: Sitting) -> None:
        sitting.need_frozen()
        stated = sitting.state.described if sitting.state.face is None else sitting.face.attributes
        order = await in_turn(lambda: orders.render_order(sitting.release(), request.image, face=request.face))
        recipe: Recipe = editing.colored_drawing(order.work[0].recipe, stated)
        (framed,) = await desk.draw([replace(order.work[0], recipe=recipe)])
        assert framed.sketch is not None
        sitting.new_pictures.append(png := captioned_png(framed.sketch, sitting.state.language))
        sitting.take_drawing(recipe, sha256(png))

    return await _change(desk, request, "upload_drawing", act, "photo")


async def revisit(desk: Desk, request: contract.RevisitRequest) -> Interview:
    def act(sitting: Sitting) -> None:
        sitting.revisit(request.step)

    return await _change(desk, request, "revisit", act, "revisited", lambda record: [request.step])


async def get_step_picture(desk: Desk, request: contract.StepPictureRequest) -> Picture | None:
    sitting = await desk.sitting(request.id, lambda record: [request.number])
    if len(sitting.record.recipes.get(request.number, [])) != 1:
        raise NotFound(f"Step {request.number} is not one that made a face.")
    drawn = await desk.face_of(sitting, request.number, photo=request.kind == "photo")
    await desk.record("get_step_picture", sitting)
    return await asyncio.to_thread(picture, getattr(drawn, request.kind), "png", language_of(request, sitting))


async def sign_off(desk: Desk, request: contract.SignOffRequest) -> Interview:
    async def act(sitting: Sitting) -> None:
        drawn, language = await desk.face_of(sitting, sitting.face_step, photo=True), language_of(request, sitting)

        def encoded(pixels: np.ndarray | None) -> bytes:
            assert pixels is not None
            return captioned_png(pixels, language, max(SIZES))

        sitting.new_pictures = await asyncio.to_thread(lambda: [encoded(drawn.sketch), encoded(drawn.photo)])
        digests = dict(zip(("sketch_sha256", "photo_sha256"), map(sha256, sitting.new_pictures), strict=True))
        sitting.sign(likeness=request.likeness, remarks=request.remarks, language=language, **digests)

    return await _change(desk, request, "sign_off", act, "nothing")


def language_of(request: contract.InterviewRequest, sitting: Sitting) -> str:
    return request.language or sitting.state.language


def _grid(record: InterviewRecord) -> list[int | None]:
    return [record.state.grid]


async def _change(
    desk: Desk,
    request: contract.ChangeRequest,
    action: str,
    act: Callable[[Sitting], Any],
    shown: Shown,
    needs: Callable[[InterviewRecord], Iterable[int | None]] = lambda record: (),
) -> Interview:
    sitting, identity = await desk.sitting(request.id, needs), desk.identity(request)
    replayed = identity is not None and identity == sitting.state.last_change
    if not replayed:
        if request.revision != sitting.record.revision:
            raise cases.stale()
        await (act(sitting) if inspect.iscoroutinefunction(act) else asyncio.to_thread(act, sitting))
        sitting.record.revision, sitting.state.last_change = request.revision + 1, identity
    if shown == "revisited":
        shown = "grid" if sitting.record.steps[-1].source == sitting.state.grid else "photo"
    grid = await desk.sketches(sitting.grid) if shown == "grid" else []
    face = await desk.face_of(sitting, sitting.face_step, shown == "photo") if shown in ("sketch", "photo") else None
    reply = await asyncio.to_thread(interview_reply, sitting, language_of(request, sitting), grid, face)
    if replayed:
        await desk.record(action, sitting, outcome="replayed")
    elif action == "sign_off":
        signed = sitting.version(None)
        await desk.commit(action, sitting, request, f"signed {signed.sketch_sha256} {signed.photo_sha256}")
    else:
        await desk.commit(action, sitting, request)
    return reply
