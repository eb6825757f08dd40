"""Refuses a flood of calls from memory, so that refusing does not take the cores from drawing."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cachetools import TTLCache

from sketsa_models.errors import TryLater

# Below this many refusals without a second's pause, Redis decides every call.
_FLOOD = 10


@dataclass(frozen=True)
class _Run:
    refusals: int
    kind: type[TryLater]
    message: str
    retry_after: float
    until: float


class Floods:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._runs: TTLCache[Hashable, _Run] = TTLCache(10_000, 1, clock)

    def note(self, limit: Hashable, refusal: TryLater, seconds: float) -> TryLater:
        """In a flood, `refusal` will stand for `seconds`."""
        before = self._runs.get(limit)
        refusals = before.refusals + 1 if before else 1
        self._runs[limit] = _Run(refusals, type(refusal), str(refusal), refusal.retry_after, self._clock() + seconds)
        return refusal

    def check(self, limit: Hashable) -> None:
        if (run := self._runs.get(limit)) and run.refusals >= _FLOOD and self._clock() < run.until:
            raise run.kind(run.message, run.retry_after)
