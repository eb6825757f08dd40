"""Who is calling, and the record of what they did."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cachetools import TTLCache
from sqlalchemy import Engine

from sketsa.records import agencies, audit, keys
from sketsa.records.database import transaction
from sketsa.server_settings import ServerSettings
from sketsa_models.errors import Unauthenticated

# A revocation, or a change to an agency, takes this long to reach a gateway.
REMEMBERED_SECONDS = 1


@dataclass(frozen=True)
class Caller:
    key: keys.Key
    agency: agencies.Agency
    request_id: str


class Callers:
    def __init__(self, settings: ServerSettings, engine: Engine) -> None:
        self._settings, self._engine = settings, engine
        self._known: TTLCache[str, tuple[keys.Key, agencies.Agency]] = TTLCache(10_000, REMEMBERED_SECONDS)
        # SQLite has one writer, and makes the others sleep and try again.
        self._writers = ThreadPoolExecutor(1 if engine.dialect.name == "sqlite" else 4)

    async def identify(self, authorization: str | None, request_id: str) -> Caller:
        scheme, _, secret = (authorization or "").partition(" ")
        if scheme.lower() != "bearer" or not (secret := secret.strip()):
            raise Unauthenticated("Send a key, as `Authorization: Bearer KEY`.")
        if (known := self._known.get(digest := keys.digest(secret))) is None:
            known = self._known[digest] = await asyncio.to_thread(self._look_up, secret)
        return Caller(*known, request_id)

    async def record(self, caller: Caller, action: str, **details: str) -> None:
        who = {"key_id": caller.key.id, "holder": caller.key.holder, "request_id": caller.request_id}

        def append() -> None:
            with transaction(self._engine) as connection:
                audit.append(connection, caller.agency.name, action, **who, **details)

        # A caller who hangs up is recorded all the same.
        await asyncio.shield(asyncio.wrap_future(self._writers.submit(append)))

    def _look_up(self, secret: str) -> tuple[keys.Key, agencies.Agency]:
        if (key := keys.find(self._engine, secret)) is None:
            raise Unauthenticated("The key is unknown or revoked.")
        return key, agencies.load(self._engine, key.agency, self._settings)
