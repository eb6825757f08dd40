"""Refuses a flood of calls from memory, so that refusing does not take the cores from drawing."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from cachetools import TTLCache

from sketsa_models.errors import TryLater

# Until this many are refused without such a pause, Redis decides every call.
_FLOOD, _PAUSE_SECONDS = 10, 3


@dataclass
class _Run:
    """In each window one call goes ahead, and then as many as Redis said that there was room for."""

    refusal: TryLater
    window_seconds: float
    refusals: int = 0
    window_ends: float = 0
    passed: int = 0
    room: int = 0


class Floods:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._runs: TTLCache[Hashable, _Run] = TTLCache(10_000, _PAUSE_SECONDS, clock)

    def refused(self, queue: Hashable, refusal: TryLater, window_seconds: float) -> None:
        run = self._runs[queue] = self._runs.get(queue) or _Run(refusal, window_seconds)
        # A raised exception would keep its frames, and the upload in them.
        run.refusal, run.refusals, run.room = _copy(refusal), run.refusals + 1, 0

    def accepted(self, queue: Hashable, room: int) -> None:
        if run := self._runs.get(queue):
            run.room = max(run.room, room)

    def check(self, queue: Hashable) -> None:
        if (run := self._runs.get(queue)) is None or run.refusals < _FLOOD:
            return
        if (now := self._clock()) >= run.window_ends:
            # Where there was room to spare, the next window need not wait for its first call's answer.
            run.window_ends, run.passed, run.room = now + run.window_seconds, 0, max(0, run.room - run.passed)
        if run.passed > run.room:
            self._runs[queue] = run
            raise _copy(run.refusal)
        run.passed += 1


def _copy(refusal: TryLater) -> TryLater:
    return type(refusal)(str(refusal), refusal.retry_after)
