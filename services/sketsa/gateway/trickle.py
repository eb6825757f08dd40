"""gRPC hands calls over one at a time, each in a new turn of the event loop. Work that fills the turns starves it."""

import asyncio

_QUIET_SECONDS, _MOST_PAUSES = 0.002, 8


class Trickle:
    def __init__(self) -> None:
        self._came = False

    def note_a_call(self) -> None:
        self._came = True

    async def let_it_drain(self) -> None:
        for _ in range(_MOST_PAUSES):
            if not self._came:
                return
            self._came = False
            await asyncio.sleep(_QUIET_SECONDS)
