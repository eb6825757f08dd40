"""Contestants take turns, so that a slow stretch of the machine falls on all of them."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

Call = Callable[[], object]

TEXTS = [
    "Perempuan akhir 20-an, kulit kuning langsat, rambut panjang bergelombang, ada tahi lalat di dagu.",
    "A heavy man of about 55, dark skin, shaved head, gray goatee and glasses.",
    "cowok kurus 20an, kulit sawo matang, pake topi, hidung pesek, bibir tebal",
]


def in_turns(calls: Mapping[str, Call], rounds: int, each: int, pause: float = 0) -> dict[str, list[float]]:
    """Milliseconds. Each turn begins with a call that is not timed. `pause` seconds pass before every call."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            time.sleep(0.1)  # lets the last contestant's threads stop spinning
            call()
            for _ in range(each):
                if pause:
                    time.sleep(pause)
                started = time.perf_counter()
                call()
                times[name].append(1000 * (time.perf_counter() - started))
    return times


def spread(samples: Sequence[float]) -> str:
    """The median, with the 10th and 90th percentiles."""
    low, middle, high = np.percentile(samples, [10, 50, 90])
    digits = 1 if middle < 100 else 0
    return f"{middle:.{digits}f} ({low:.{digits}f}–{high:.{digits}f})"


def ratio(ours: Sequence[float], theirs: Sequence[float]) -> float:
    return float(np.median(ours) / np.median(theirs))


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [heads, ["---"] * len(heads), *rows]
    print("", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)
