"""What a face costs each part of a cluster, in CPU time, bytes and memory. docs/capacity.md builds on these."""

import asyncio
import time
from typing import Any

import psutil
import uvloop

from loadtests import usage
from loadtests.cluster import Cluster, cluster
from loadtests.report import Report
from loadtests.samples import description
from loadtests.wire import Wire

_CALLERS, _FACES = 8, 180
_CASES: dict[str, tuple[dict[str, Any], str]] = {
    "one raw face a call": ({"count": 1}, "no"),
    "one PNG face a call": ({"count": 1, "image_format": "png"}, "no"),
    "nine PNG faces a call": ({"count": 9, "image_format": "png"}, "no"),
    "one raw face a call, and Redis syncs every write": ({"count": 1}, "always"),
}


def run(report: Report) -> None:
    with cluster(report.folder) as servers:
        pids = {service.name: service.process.pid for service in servers.ever_started}
        report.line(f"CPU seconds to start: {usage.listed(usage.cpu_seconds(pids))}")
        pids |= {"redis": servers.redis.process.pid, "postgres": servers.postgres.process.pid}
        # Another process rewrites the log. What counts here is the one thread that limits a Redis.
        servers.redis.client.config_set("auto-aof-rewrite-percentage", 0)
        wire = Wire(servers.gateway.url, servers.key("costs"))
        for name, (fields, fsync) in _CASES.items():
            servers.redis.client.config_set("appendfsync", fsync)
            spent, moved, started = usage.cpu_seconds(pids), _redis_bytes(servers), time.perf_counter()
            faces, sent = uvloop.run(_draw(wire, fields))
            report.line(f"{name}: {faces / (time.perf_counter() - started):.1f} faces/s")
            cpu = {part: 1000 * (now - spent[part]) / faces for part, now in usage.cpu_seconds(pids).items()}
            report.line(f"  CPU ms a face: {usage.listed(cpu)}; in all {sum(cpu.values()):.1f}")
            sizes = {way: (now - moved[way]) / faces / 1000 for way, now in _redis_bytes(servers).items()}
            report.line(f"  kB a face: {usage.listed(sizes | {'to the caller': sent / faces / 1000}, 0)}")
        report.line(f"resident MB: {usage.listed(usage.megabytes(pids), 0)}")


async def _draw(wire: Wire, fields: dict[str, Any]) -> tuple[int, int]:
    """The faces drawn, and the bytes of their replies."""
    numbers, sizes = iter(range(_FACES // fields["count"])), []

    async def keep_calling() -> None:
        for number in numbers:
            reply = await wire.compose(**description(number), **fields)
            assert reply.status == 200, reply.body
            sizes.append(len(reply.body))

    await asyncio.gather(*(keep_calling() for _ in range(_CALLERS)))
    wire.close()
    return len(sizes) * fields["count"], sum(sizes)


def _redis_bytes(servers: Cluster) -> dict[str, float]:
    stats = servers.redis.client.info("stats")
    return {
        "into Redis": stats["total_net_input_bytes"],
        "out of Redis": stats["total_net_output_bytes"],
        "Redis's disk": psutil.Process(servers.redis.process.pid).io_counters().write_bytes,
    }
