"""The calls on whole cases."""

import asyncio
import secrets
import uuid
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection

from sketsa.gateway.contract import Empty, File
from sketsa.gateway.drawing import fingerprint
from sketsa.records import cases
from sketsa.records.case_documents import CaseHeading, InterviewRecord, InterviewState
from sketsa.records.tables import timestamp
from sketsa.studio import archive, contract
from sketsa.studio.desk import Desk, in_turn
from sketsa.studio.replies import case_reply, file_name, interview_reply
from sketsa_models.errors import CaseNotFound, Forbidden, InvalidArgument, ReleaseMissing


async def create_case(desk: Desk, request: contract.CreateCaseRequest) -> contract.Case:
    case_id, now = desk.identity(request) or uuid.uuid4().hex, timestamp()
    release = await asyncio.to_thread(desk.gateway.releases.for_agency, desk.agency, case_id)
    about = {"number": request.number, "title": request.title, "release": release.name}
    case = CaseHeading(id=case_id, **about, created=now, updated=now)
    return await _add(desk, "create_case", case, fingerprint(request), lambda connection: None)


async def list_cases(desk: Desk, request: contract.ListCasesRequest) -> contract.Cases:
    def search(connection: Connection) -> list[contract.Case]:
        found = cases.search(connection, desk.agency, request.number, request.offset, request.limit)
        return [case_reply(case, cases.interviews_of(connection, case.id)) for case in found]

    await desk.gateway.callers.record(desk.caller, "list_cases", request_sha256=fingerprint(request))
    return contract.Cases(cases=await desk.query(search))


async def get_case(desk: Desk, request: contract.CaseRequest) -> contract.Case:
    case = await _case(desk, request.id)
    await desk.gateway.callers.record(desk.caller, "get_case", subject=case.id, release=case.release)
    return case


async def delete_case(desk: Desk, request: contract.DeleteCaseRequest) -> Empty:
    case = await _case(desk, request.id)

    def delete(connection: Connection) -> None:
        # Here, and not before, since a witness could sign off in between.
        if any(record.state.versions for record in cases.interviews_of(connection, case.id)):
            if desk.caller.key.role != "admin":
                raise Forbidden("Only an admin's key may delete a case that has a signed-off composite.")
            if not any(map(str.isalnum, request.reason)):
                raise InvalidArgument("Give a reason for deleting a case that has a signed-off composite.")
        cases.delete(connection, case.id)

    about = {"subject": f"{case.id} {case.number}", "release": case.release, "reason": request.reason}
    await desk.gateway.callers.write(desk.caller, "delete_case", delete, **about)
    await asyncio.to_thread(cases.scrub, desk.gateway.engine)
    return Empty()


async def export_case(desk: Desk, request: contract.CaseRequest) -> File:
    def load(connection: Connection) -> archive.Contents:
        case = cases.heading(connection, desk.agency, request.id)
        records = cases.interviews_of(connection, case.id)
        for record in records:
            cases.load_steps(connection, record)
            cases.load_recipes(connection, record, range(1, len(record.steps) + 1))
        return archive.Contents(case, records, [cases.pictures_of(connection, record.id) for record in records])

    contents = await desk.query(load)
    data, case = await in_turn(archive.packed, contents), contents.case
    await desk.gateway.callers.record(desk.caller, "export_case", subject=case.id, release=case.release)
    return File(name=file_name(case, "case.zip"), media_type="application/zip", data=data)


async def import_case(desk: Desk, request: contract.ImportCaseRequest) -> contract.Case:
    contents, now = await in_turn(archive.unpacked, request.archive), timestamp()
    # Without its release a case can still be read, and its signed pictures are the record.
    with suppress(ReleaseMissing):
        await in_turn(lambda: archive.check_recipes(contents, desk.gateway.releases.named(contents.case.release)))
    new = {"id": desk.identity(request) or uuid.uuid4().hex, "number": request.number or contents.case.number}
    case = contents.case.model_copy(update=new | {"updated": now})

    def add_interviews(connection: Connection) -> None:
        for record, pictures in zip(contents.interviews, contents.pictures, strict=True):
            record.id, record.state.imported_at, record.state.last_change = uuid.uuid4().hex, now, None
            cases.add_interview(connection, case.id, record)
            for png in pictures:
                cases.add_picture(connection, case.id, record.id, png)

    return await _add(desk, "import_case", case, fingerprint(request), add_interviews)


async def add_interview(desk: Desk, request: contract.AddInterviewRequest) -> contract.Interview:
    case, interview_id = await _case(desk, request.id), desk.identity(request) or uuid.uuid4().hex
    # Each witness gets faces of their own.
    seed = secrets.randbelow(2**53) if request.seed is None else request.seed
    state = InterviewState(witness=request.witness, language=request.language, seed=seed)

    def add(connection: Connection) -> None:
        if all(record.id != interview_id for record in cases.interviews_of(connection, case.id)):
            record = InterviewRecord(id=interview_id, created=timestamp(), revision=0, state=state)
            cases.add_interview(connection, case.id, record)

    about = {"subject": f"{case.id}/{interview_id}", "release": case.release, "request_sha256": fingerprint(request)}
    await desk.gateway.callers.write(desk.caller, "add_interview", add, **about)
    return await asyncio.to_thread(interview_reply, await desk.sitting(interview_id), request.language)


async def _add(
    desk: Desk, action: str, case: CaseHeading, request_sha256: str, fill: Callable[[Connection], None]
) -> contract.Case:
    def add(connection: Connection) -> None:
        try:
            # A retry finds the case that its first try made.
            cases.heading(connection, desk.agency, case.id)
        except CaseNotFound:
            cases.add(connection, desk.agency, case)
            fill(connection)

    about = {"subject": case.id, "release": case.release, "request_sha256": request_sha256}
    await desk.gateway.callers.write(desk.caller, action, add, **about)
    return await _case(desk, case.id)


async def _case(desk: Desk, case_id: str) -> contract.Case:
    def load(connection: Connection) -> contract.Case:
        return case_reply(cases.heading(connection, desk.agency, case_id), cases.interviews_of(connection, case_id))

    return await desk.query(load)
