"""Wakes the calls that wait for a job when it ends."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from redis.asyncio import Redis
from redis.exceptions import RedisError

from sketsa.jobs.scripts import PREFIX


class Endings:
    """Redis does not keep announcements, so a new connection wakes everyone, to look for themselves."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._waiting: defaultdict[str, set[asyncio.Event]] = defaultdict(set)

    @contextmanager
    def watch(self, job_id: str) -> Iterator[asyncio.Event]:
        self._waiting[job_id].add(ended := asyncio.Event())
        try:
            yield ended
        finally:
            self._waiting[job_id].remove(ended)
            if not self._waiting[job_id]:
                del self._waiting[job_id]

    async def listen(self) -> None:
        while True:
            with suppress(RedisError, OSError):
                async with self._redis.pubsub() as channel:
                    await channel.subscribe(f"{PREFIX}finished")
                    while True:
                        if (message := await channel.get_message(timeout=5)) is None:
                            # Without traffic, a connection to a vanished host would look alive.
                            await channel.ping()
                        elif message["type"] == "message":
                            self._wake([message["data"].decode()])
                        elif message["type"] == "subscribe":
                            self._wake(self._waiting)
            await asyncio.sleep(0.2)

    def _wake(self, job_ids: Iterable[str]) -> None:
        for job_id in job_ids:
            for ended in self._waiting.get(job_id, ()):
                ended.set()
