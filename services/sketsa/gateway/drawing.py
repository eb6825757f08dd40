"""A request to draw, as work for the stages and a brief for the reply."""

import hashlib
import json
from typing import Literal

from pydantic import BaseModel

from sketsa import orders
from sketsa.gateway import contract
from sketsa.pictures import CAPTIONS
from sketsa.records.agencies import Agency
from sketsa.rollout.traffic import Traffic
from sketsa.stages.work import Work
from sketsa_models.description.reading import Reading
from sketsa_models.errors import InvalidArgument
from sketsa_models.registry.release import Release


class Brief(BaseModel):
    """All of a result that is known before anything is drawn. It waits in Redis beside the work."""

    version: Literal[1] = 1
    language: str
    reading: Reading | None = None
    notes: list[str] = []
    faces: list[contract.Face]


def plan(request: contract.DrawRequest, releases: Traffic, agency: Agency) -> tuple[list[Work], Brief]:
    """Decodes any upload, so call it off the event loop."""
    release, language = _release_for(request, releases, agency), request.language
    if language not in (None, *CAPTIONS):
        raise InvalidArgument(f"language takes: {', '.join(CAPTIONS)}.")
    match request:
        case contract.ComposeRequest(text=text, attributes=attributes):
            description = (attributes or {}) if text is None else text
            order = orders.compose_order(
                release, description, request.seed, request.count, attributes, language, agency.population
            )
        case contract.RenderRequest():
            colors = request.skin, request.hair_color, request.eye_color
            order = orders.render_order(release, request.image, *colors, request.describe, request.face, language)
        case contract.RedrawRequest():
            order = orders.redraw_order(request.recipe, request.image, language)
            releases.named(order.work[0].recipe.release)
        case contract.RecolorRequest():
            work = orders.recolor_work(
                release, request.image, request.skin, request.guide, request.method, request.face
            )
            return _picture_only(work, language)
        case contract.PencilRequest():
            return _picture_only(orders.pencil_work(release, request.image, request.style, request.face), language)
    faces = [
        contract.Face(number=number, filled_in=account.filled_in, not_drawn=account.not_drawn)
        for number, account in enumerate(order.accounts, start=1)
    ]
    first = order.accounts[0]
    return order.work, Brief(language=first.reading.language, reading=first.reading, notes=first.notes, faces=faces)


def fingerprint(request: contract.Request, *left_out: str) -> str:
    """The same for the same content, over either protocol."""
    content = {name: value for name, value in request if name not in (*contract.JobOptions.model_fields, *left_out)}
    text = json.dumps([type(request).__name__, content], sort_keys=True, default=_sha256)
    return _sha256(text.encode())


def _release_for(request: contract.DrawRequest, releases: Traffic, agency: Agency) -> Release:
    # A larger count only adds candidates, so it must not move a call into a trial or out of it.
    key = fingerprint(request, "count", "language") if releases.routing.trial else ""
    return releases.for_agency(agency.name, key)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _picture_only(work: Work, language: str | None) -> tuple[list[Work], Brief]:
    return [work], Brief(language=language or "en", faces=[contract.Face(number=1)])
