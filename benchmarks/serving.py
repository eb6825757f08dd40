"""Times `sketsa serve` beside the in-process chain, turn by turn in one run. The callers share the same cores."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import psutil
from chain import TEXTS

import sketsa
from sketsa.client import pixels
from sketsa.gateway.protos import SERVICE, message_classes
from sketsa.settings import Settings

ROUNDS, LONE_CALLS, LOAD_ROUNDS, LOAD_SECONDS, CALLERS = 8, 15, 4, 3, 8
CORES = len(psutil.Process().cpu_affinity()) if sys.platform == "linux" else os.cpu_count() or 1

# Takes a seed, and gives the photo.
Draw = Callable[[int], Any]


@contextmanager
def served() -> Iterator[tuple[dict[str, Any], str]]:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        command = [sys.executable, "-m", "sketsa", "serve", "--port", "0", "--data-dir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            try:
                key = next(found[1] for line in server.stdout or () if (found := re.match(r"Key +(\S+)", line)))
                state = json.loads(Path(folder, "serve.json").read_text())
                state["pids"]["serve"] = server.pid
                yield state, key
            finally:
                server.terminate()


def through(maker: Any) -> Draw:
    return lambda seed: maker.compose(TEXTS[seed % len(TEXTS)], seed)[0].photo


def over_grpc(address: str, key: str, image_format: str) -> Draw:
    request, reply = message_classes("Compose")
    channel = grpc.insecure_channel(address)
    call = channel.unary_unary(f"/{SERVICE.full_name}/Compose", request.SerializeToString, reply.FromString)

    def draw(seed: int) -> Any:
        message = request(text=TEXTS[seed % len(TEXTS)], seed=seed, image_format=image_format)
        photo = call(message, metadata=[("authorization", f"Bearer {key}")]).faces[0].photo
        return pixels(photo) if image_format == "raw" else photo.data

    return draw


def lone(contestants: dict[str, Draw]) -> None:
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for turn in range(ROUNDS):
        for name, draw in contestants.items():
            for seed in range(turn * LONE_CALLS, (turn + 1) * LONE_CALLS):
                time.sleep(0.01)
                started = time.perf_counter()
                draw(seed)
                times[name].append(1000 * (time.perf_counter() - started))
    baseline = np.median(times["in process"])
    for name, samples in times.items():
        low, middle, high = np.percentile(samples, [10, 50, 90])
        print(f"lone  {name:28} {middle:5.1f} ms (p10 {low:.1f}, p90 {high:.1f})  {middle - baseline:+.1f} ms")


def faces_a_second(draw: Draw, callers: int) -> tuple[float, int]:
    seeds, started = count(), time.perf_counter()

    def keep_drawing(_: int) -> None:
        while time.perf_counter() - started < LOAD_SECONDS:
            draw(next(seeds))

    with ThreadPoolExecutor(callers) as pool:
        list(pool.map(keep_drawing, range(callers)))
    return (drawn := next(seeds)) / (time.perf_counter() - started), drawn


def under_load(contestants: dict[str, tuple[Draw, int]], processes: dict[str, psutil.Process]) -> None:
    def cpu_seconds() -> np.ndarray:
        return np.array([sum(process.cpu_times()[:2]) for process in processes.values()])

    runs: dict[str, list[tuple[float, np.ndarray]]] = {name: [] for name in contestants}
    for _ in range(LOAD_ROUNDS):
        for name, (draw, callers) in contestants.items():
            before = cpu_seconds()
            rate, drawn = faces_a_second(draw, callers)
            runs[name].append((rate, 1000 * (cpu_seconds() - before) / drawn))
    rates = {name: [rate for rate, _ in results] for name, results in runs.items()}
    best = max(np.median(samples) for name, samples in rates.items() if name.startswith("in process"))
    for name, samples in rates.items():
        spread = f"({min(samples):.1f} to {max(samples):.1f})"
        print(f"load  {name:28} {np.median(samples):5.1f} faces/s {spread}  {np.median(samples) / best:.0%}")
        costs = zip(processes, np.median([cost for _, cost in runs[name]], axis=0), strict=True)
        print("      CPU ms a face:", ", ".join(f"{process} {cost:.1f}" for process, cost in costs if cost >= 0.3))


def main() -> None:
    print(f"{CORES} cores; load average before: {os.getloadavg()[0]:.1f}")
    with served() as (state, key):
        address, local = state["addresses"], through(sketsa.Chain())
        remote = {
            "HTTP, sketsa.Client": through(sketsa.Client(address["gateway"], key)),
            "gRPC": over_grpc(address["grpc"], key, "raw"),
        }
        same = sum(np.array_equal(draw(seed), local(seed)) for seed in range(30) for draw in remote.values())
        print(f"same pixels as in process: {same} of {30 * len(remote)}")
        lone({"in process": local, **remote, "gRPC, two PNGs": over_grpc(address["grpc"], key, "png")})
        processes = {name: psutil.Process(pid) for name, pid in state["pids"].items()}
        loads = {
            "in process, one caller": (local, 1),
            "in process, a caller a core": (through(sketsa.Chain(Settings(threads=1))), CORES),
        }
        loads |= {name: (draw, CALLERS) for name, draw in remote.items()}
        under_load(loads, {"callers": psutil.Process()} | processes)
        memory = {name: process.memory_info().rss / 1e6 for name, process in processes.items()}
        parts = ", ".join(f"{name} {size:.0f}" for name, size in memory.items())
        print(f"resident memory after load: {sum(memory.values()):.0f} MB ({parts})")


if __name__ == "__main__":
    main()
