"""Times the in-process chain beside the paper's U-Net, turn by turn in one run, and the command from a cold start."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np

import sketsa
from sketsa.orders import compose_order

TEXTS = [
    "Perempuan akhir 20-an, kulit kuning langsat, rambut panjang bergelombang, ada tahi lalat di dagu.",
    "A heavy man of about 55, dark skin, shaved head, gray goatee and glasses.",
    "cowok kurus 20an, kulit sawo matang, pake topi, hidung pesek, bibir tebal",
]
ROUNDS, CALLS = 12, 6


def cold_starts(folder: Path) -> None:
    # A child's peak memory starts from its parent's, so a small process in between takes the measurement.
    measure = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    for faces in (1, 9, 100):
        command = [Path(sys.executable).with_name("sketsa"), "compose", TEXTS[0], "--count", str(faces)]
        command = [sys.executable, "-c", measure, *command, "--out", folder, "--overwrite"]
        seconds, kilobytes = np.array([subprocess.check_output(command).split() for _ in range(5)], float).T
        print(f"cold `sketsa compose --count {faces}`: {np.median(seconds):.2f} s, {kilobytes.max() / 1000:.0f} MB")


def paper_unet(folder: Path) -> Callable[[], object]:
    import onnxruntime

    from sketsa_models.networks.paper_unet import PaperUNet
    from sketsa_models.training.export import export

    inputs = {"sketch": np.random.default_rng(0).random((1, 3, 256, 256), np.float32)}
    export(PaperUNet(), inputs, ["photo"], folder / "paper.onnx")
    return partial(onnxruntime.InferenceSession(folder / "paper.onnx").run, None, inputs)


def contestants(chain: sketsa.Chain) -> dict[str, Callable[[], object]]:
    seeds = count()
    calls: dict[str, Callable[[], object]] = {}
    work = compose_order(chain.release, TEXTS[1]).work
    calls["all three stages"] = partial(chain.run, work)
    for name, stage in chain.stages.items():
        calls[name] = partial(stage, work)
        work = stage(work)
    calls["words to photo"] = lambda: chain.compose(TEXTS[(seed := next(seeds)) % len(TEXTS)], seed)
    return calls


def main() -> None:
    chain = sketsa.Chain()
    print(f"release {chain.release.name}: {sum(f.size for f in chain.release.manifest.files.values()) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder:
        cold_starts(Path(folder))
        calls = {"paper's U-Net": paper_unet(Path(folder))} | contestants(chain)
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            time.sleep(0.2)  # lets the last contestant's threads stop spinning
            call()
            for _ in range(CALLS):
                started = time.perf_counter()
                call()
                times[name].append(1000 * (time.perf_counter() - started))
    baseline = statistics.median(times["paper's U-Net"])
    for name, samples in times.items():
        low, middle, high = np.percentile(samples, [10, 50, 90])
        print(f"{name:18} {middle:6.1f} ms (p10 {low:.1f}, p90 {high:.1f})  {baseline / middle:5.1f}x")


if __name__ == "__main__":
    main()
