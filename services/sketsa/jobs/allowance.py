"""An agency's rate limit. Redis keeps it for all gateways, and each draws a few calls at a time."""

import math
import time
from collections import Counter
from collections.abc import Awaitable, Callable

from sketsa.jobs.scripts import arguments
from sketsa_models.errors import RateLimited

_BURST_SECONDS = 2
_DRAWN_SECONDS, _MOST_DRAWN = 0.02, 32


class Allowance:
    def __init__(self, run_script: Callable[[str], Awaitable[list[int]]]) -> None:
        self._run_script = run_script
        self._in_hand: Counter[tuple[str, float]] = Counter()
        self._spent_until: dict[tuple[str, float], float] = {}

    async def spend(self, agency: str, per_second: float) -> None:
        # With the rate in the key, a changed limit holds at once.
        limit = agency, per_second
        if not self._in_hand[limit] and time.monotonic() >= self._spent_until.get(limit, 0):
            wanted = min(math.ceil(per_second * _DRAWN_SECONDS), _MOST_DRAWN)
            burst = max(1, per_second * _BURST_SECONDS)
            named = arguments(agency=agency, per_second=per_second, burst=burst, wanted=wanted)
            granted, wait_ms = await self._run_script(named)
            self._in_hand[limit] += granted
            self._spent_until[limit] = time.monotonic() + wait_ms / 1000
        if not self._in_hand[limit]:
            wait = max(0.001, round(self._spent_until[limit] - time.monotonic(), 3))
            raise RateLimited(f"Your agency may make {per_second:g} calls a second.", wait)
        self._in_hand[limit] -= 1
