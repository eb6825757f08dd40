"""A flood of calls, on a gateway with no workers."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc

from harness.programs import eventually
from sketsa.records import keys

JOB = {"text": "a man", "wait": 0}


@contextmanager
def flooding(caller):
    over = threading.Event()

    def keep_calling():
        while not over.is_set():
            caller.http.post("/v1/compose", json=JOB)

    with ThreadPoolExecutor() as pool:
        callers = [pool.submit(keep_calling) for _ in range(3)]
        try:
            eventually(lambda: unread(caller).status_code == 429)
            yield
        finally:
            over.set()
    assert not any(each.exception() for each in callers)


def unread(caller):
    """Reading this would give 415."""
    return caller.http.post("/v1/compose", content="?")


def turned_away(caller, protocol):
    lines = [json.loads(line) for line in caller.server.log.read_text().split("\n")[:-1] if "turned_away" in line]
    return [line for line in lines if (line["agency"], line["protocol"]) == (caller.agency, protocol)]


def test_a_call_that_is_turned_away_gets_the_usual_refusal_and_its_id_is_logged(cluster):
    caller = cluster.caller(interactive_faces=100)
    assert caller.http.post("/v1/compose", json=JOB | {"count": 100}).status_code == 202
    usual = caller.http.post("/v1/compose", json=JOB)
    with flooding(caller):
        refused = eventually(lambda: (reply := unread(caller)).status_code == 429 and reply)
        eventually(
            lambda: caller.grpc_refusal("Compose", seed=-1) == (grpc.StatusCode.RESOURCE_EXHAUSTED, "queue_full", 1)
        )
    own_id = refused.headers["x-request-id"]
    assert refused.json() == usual.json() | {"request_id": own_id}
    assert dict(refused.headers) == dict(usual.headers) | {"x-request-id": own_id, "date": refused.headers["date"]}
    eventually(lambda: any(own_id in line["request_ids"] for line in turned_away(caller, "http")))
    eventually(lambda: turned_away(caller, "grpc"))


def test_a_flood_holds_up_neither_other_agencies_nor_other_calls_and_ends_with_room(cluster):
    caller = cluster.caller(interactive_faces=100)
    job = caller.client.submit("compose", **JOB, count=100)
    with flooding(caller):
        assert cluster.caller().http.post("/v1/compose", json=JOB).status_code == 202
        assert cluster.get("/v1/compose").status_code == 401
        assert caller.client.cancel(job.id).status == "cancelled"
        eventually(lambda: sum(entry.outcome == "accepted" for entry in caller.client.audit()) == 101)


def test_a_flooded_backlog_lets_interactive_calls_in(cluster):
    caller = cluster.caller(backlog_faces=1)
    statuses = [caller.http.post("/v1/compose", json=JOB | {"priority": "backlog"}).status_code for _ in range(30)]
    assert statuses == [202] + [429] * 29
    assert caller.http.post("/v1/compose", json=JOB).status_code == 202


def test_a_key_that_is_revoked_in_a_flood_is_told_so(cluster):
    caller = cluster.caller(calls_per_second=0.01)
    with flooding(caller):
        assert unread(caller).json()["code"] == "rate_limited"
        keys.revoke(cluster.engine, caller.key)
        eventually(lambda: unread(caller).status_code == 401)
