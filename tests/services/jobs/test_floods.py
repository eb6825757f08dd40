"""Calls beyond an agency's limits are refused without work, and those within them never are."""

import asyncio
from contextlib import suppress

import pytest

from harness.queues import faces
from sketsa.jobs.endings import Endings
from sketsa.jobs.floods import Floods
from sketsa.jobs.store import MOST_ARRIVING
from sketsa_models.errors import QueueFull, RateLimited

WORK = faces()


class Flooded:
    def __init__(self, refusals=10):
        self.now = 0
        self.floods = Floods(lambda: self.now)
        for _ in range(refusals):
            self.floods.refused("full", QueueFull("Wait.", 7), 0.25)

    def passing(self, queue="full"):
        passed = 0
        for _ in range(100):
            with suppress(QueueFull):
                self.floods.check(queue)
                passed += 1
        return passed


def test_a_few_refusals_leave_every_decision_to_redis():
    assert Flooded(9).passing() == 100


def test_a_flood_gets_one_call_through_in_each_window_and_other_queues_are_untouched():
    flooded = Flooded()
    assert (flooded.passing(), flooded.passing(), flooded.passing("other")) == (1, 0, 100)
    with pytest.raises(QueueFull, match="Wait") as refusal:
        flooded.floods.check("full")
    assert refusal.value.retry_after == 7
    flooded.now += 0.25
    assert flooded.passing() == 1


def test_as_many_get_through_as_there_is_room_for():
    flooded = Flooded()
    flooded.floods.check("full")
    flooded.floods.accepted("full", 12)
    assert flooded.passing() == 12


def test_a_flood_is_forgotten_when_it_stops_and_not_before():
    flooded = Flooded()
    for flooded.now in range(10):
        assert flooded.passing() == 1
    flooded.now += 3
    assert flooded.passing() == 100


async def shed(queues, agency="a", priority="interactive", then=None):
    queues.store.shed(agency, priority)
    if then:
        await then.wait()


def test_calls_cannot_pile_up_in_a_gateway_before_they_are_queued(make_queues):
    queues = make_queues()

    async def pile_up():
        planned = asyncio.Event()
        calls = [asyncio.create_task(shed(queues, then=planned)) for _ in range(MOST_ARRIVING + 2)]
        await asyncio.create_task(shed(queues, "b"))
        planned.set()
        return await asyncio.gather(*calls, return_exceptions=True)

    for _ in range(2):
        assert [type(each) for each in queues.run(pile_up()) if each] == [QueueFull] * 2


def test_redis_says_how_much_room_a_flooded_queue_has(make_queues, monkeypatch):
    queues = make_queues()
    monkeypatch.setattr(queues.store, "_floods", Floods(lambda: 0))
    jobs = [queues.submit(WORK, face_limit=6) for _ in range(6)]
    for _ in range(10):
        with pytest.raises(QueueFull):
            queues.submit(WORK, face_limit=6)
    for job in jobs[:4]:
        queues.stop(job)
    for _ in range(4):
        queues.run(shed(queues))
        queues.submit(WORK, face_limit=6)
    with pytest.raises(QueueFull, match="6 interactive faces"):
        queues.run(shed(queues))
    queues.run(shed(queues, priority="backlog"))
    queues.run(shed(queues, "b"))


def test_gateways_share_one_rate_limit_and_seldom_ask_for_it(make_queues):
    gateways, allowed = [make_queues(), make_queues()], 0
    redis = gateways[0].redis
    redis.config_resetstat()
    started = redis.time()
    for number in range(3000):
        gateway = gateways[number % 2]
        with suppress(RateLimited):
            gateway.run(gateway.store.spend_call("a", 500))
            allowed += 1
    ended = redis.time()
    earned = 500 * (ended[0] - started[0] + (ended[1] - started[1]) / 1e6)
    # A burst is two seconds' worth. It takes 100 trips, and a call earned later takes up to two for each gateway.
    assert 1000 <= allowed <= 1001 + earned
    assert redis.info("commandstats")["cmdstat_evalsha"]["calls"] <= 110 + 4 * earned


def test_calls_that_come_together_share_one_trip_to_redis(make_queues):
    queues = make_queues()
    queues.run(queues.store.spend_call("loads the script", 500))
    queues.redis.config_resetstat()

    async def together():
        await asyncio.gather(*(queues.store.spend_call("a", 500) for _ in range(300)))

    queues.run(together())
    assert queues.redis.info("commandstats")["cmdstat_evalsha"]["calls"] == 1


def test_a_job_that_ended_while_nobody_listened_still_wakes_its_caller(make_queues):
    queues = make_queues()

    async def listen_late():
        endings = Endings(queues.store.redis)
        with endings.watch("ended already") as ended:
            listening = asyncio.create_task(endings.listen())
            woken = await asyncio.wait_for(ended.wait(), 60)
            listening.cancel()
            await asyncio.gather(listening, return_exceptions=True)
            return woken

    assert queues.run(listen_late())
