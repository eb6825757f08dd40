"""What the studio's calls share: loading an interview, drawing its faces, and committing a change."""

import asyncio
import io
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np
from PIL import Image
from sqlalchemy import Connection

from sketsa.gateway.callers import Caller
from sketsa.gateway.contract import Request, Retryable
from sketsa.gateway.core import Gateway
from sketsa.gateway.drawing import fingerprint
from sketsa.records import cases
from sketsa.records.case_documents import CaseHeading, InterviewRecord, sha256
from sketsa.records.database import transaction
from sketsa.stages.work import Work
from sketsa.studio import easel
from sketsa.studio.sitting import Sitting
from sketsa_models.face_space.recipe import Recipe
from sketsa_models.imaging.frame import SIZE

Result = TypeVar("Result")

# Uploads, archives and PDFs take much memory, and the PDF library is not thread-safe.
_ONE_AT_A_TIME = ThreadPoolExecutor(1)


async def in_turn(work: Callable[..., Result], *arguments: Any) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, work, *arguments)


class Desk:
    def __init__(self, gateway: Gateway, caller: Caller) -> None:
        self.gateway, self.caller, self.agency = gateway, caller, caller.agency.name

    async def query(self, ask: Callable[[Connection], Result]) -> Result:
        def run() -> Result:
            with transaction(self.gateway.engine) as connection:
                return ask(connection)

        return await asyncio.to_thread(run)

    async def sitting(
        self, interview_id: str, needs: Callable[[InterviewRecord], Iterable[int | None]] = lambda record: ()
    ) -> Sitting:
        """With the recipes of the face on the screen, and of the steps that `needs` gives."""

        def load(connection: Connection) -> Sitting:
            case, record = cases.interview(connection, self.agency, interview_id)
            cases.load_steps(connection, record)
            cases.load_recipes(connection, record, [record.state.face, *needs(record)])
            return self.sitting_of(case, record)

        return await self.query(load)

    def sitting_of(self, case: CaseHeading, record: InterviewRecord) -> Sitting:
        return Sitting(case, record, self.caller.key.holder, partial(self.gateway.releases.named, case.release))

    async def draw(self, work: Sequence[Work]) -> list[Work]:
        # Refuses at once, where a worker would leave the job waiting.
        await asyncio.to_thread(self.gateway.releases.named, work[0].recipe.release)
        return await easel.draw(self.gateway, self.caller, work)

    async def sketches(self, recipes: Sequence[Recipe]) -> list[Work]:
        return await self.draw([Work("sketch", recipe) for recipe in recipes]) if recipes else []

    async def face_of(self, sitting: Sitting, step: int, photo: bool) -> Work:
        recipe, drawing = sitting.record.recipes[step][0], sitting.record.step(step).drawing_sha256
        if drawing is None:
            return (await self.draw([Work("compose" if photo else "sketch", recipe)]))[0]
        fresh = [png for png in sitting.new_pictures if sha256(png) == drawing]
        png = fresh[0] if fresh else await self.picture(sitting, drawing)
        work = Work("render", recipe, sketch=np.asarray(Image.open(io.BytesIO(png)).convert("L"))[:SIZE, :SIZE])
        return (await self.draw([work]))[0] if photo else work

    async def picture(self, sitting: Sitting, digest: str) -> bytes:
        return await self.query(lambda connection: cases.picture(connection, sitting.record.id, digest))

    async def record(self, action: str, sitting: Sitting, outcome: str = "ok") -> None:
        await self.gateway.callers.record(self.caller, action, **_about(sitting), outcome=outcome)

    async def commit(self, action: str, sitting: Sitting, request: Request, outcome: str = "ok") -> None:
        def save(connection: Connection) -> None:
            cases.save_interview(connection, sitting.case.id, sitting.record, sitting.new_steps)
            for png in sitting.new_pictures:
                cases.add_picture(connection, sitting.case.id, sitting.record.id, png)

        about = _about(sitting) | {"outcome": outcome, "request_sha256": fingerprint(request)}
        await self.gateway.callers.write(self.caller, action, save, **about)

    def identity(self, request: Retryable) -> str | None:
        """The same for a request and its retries."""
        if request.idempotency_key is None:
            return None
        return sha256(f"{self.agency}\n{request.idempotency_key}\n{fingerprint(request)}".encode())[:32]


def _about(sitting: Sitting) -> dict[str, str]:
    return {"subject": f"{sitting.case.id}/{sitting.record.id}", "release": sitting.case.release}
