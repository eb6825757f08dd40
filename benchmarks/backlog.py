"""Times `sketsa backlog` beside a plain loop over the papers' networks in PyTorch, with files written by both."""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PHRASES = [
    ["Pria", "Perempuan", "A man", "A woman"],
    [f"sekitar {age} tahun" for age in range(25, 60)],
    ["kulit sawo matang", "kulit kuning langsat", "dark skin", "fair skin"],
    ["rambut pendek hitam", "rambut panjang bergelombang", "curly gray hair", "short brown hair"],
    ["hidung pesek", "bibir tebal", "a wide jaw", "thick eyebrows"],
    ["berkacamata", "ada bekas luka di pipi kiri", "a mole on the chin", "pakai jaket hitam"],
]


def write_cases(path: Path, rows: int) -> Path:
    choose = random.Random(0).choice
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["case_id", "description", "seed", "officer"])
        writer.writerows([f"LP/B/{n}/III/2026", ", ".join(map(choose, PHRASES)), n, "Budi"] for n in range(rows))
    return path


def measured(*command: object) -> tuple[float, float]:
    """Seconds from start to exit, and peak megabytes. A child's peak starts from ours, so this process stays small."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            log.seek(0)
            sys.exit(log.read())
    return seconds, usage.ru_maxrss * 1024 / 1e6


def plain_loop(out: Path, rows: int) -> float:
    """Cases a second. In its favor it reads no text, corrects no color, and is timed after its start and a warm-up."""
    import torch
    from PIL import Image

    from sketsa_models.networks.df_gan import PAPER_CONDITION, PAPER_NOISE, paper_generator
    from sketsa_models.networks.paper_unet import PaperUNet

    # Untrained weights take as long as trained ones.
    generator, unet = paper_generator().eval(), PaperUNet().eval()

    @torch.inference_mode()
    def draw(case: Path) -> None:
        sketch = generator(torch.randn(1, PAPER_NOISE), torch.randn(1, PAPER_CONDITION))
        photo = unet(sketch.expand(-1, 3, -1, -1))
        case.mkdir(parents=True)
        for name, picture in (("sketch", sketch[0, 0]), ("photo", photo[0].permute(1, 2, 0))):
            Image.fromarray(((picture + 1) * 127.5).byte().numpy()).save(case / f"{name}.png", compress_level=1)

    draw(out / "warm-up")
    started = time.perf_counter()
    for number in range(rows):
        draw(out / str(number))
    return rows / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--loop-rows", type=int, default=100, help="rows for the plain loop")
    parser.add_argument("--server", help="time this server instead, with the key in SKETSA_API_KEY")
    options = parser.parse_args()
    runs = []
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as name:
            cases, out = write_cases(Path(name, "cases.csv"), rows), Path(name, "out")
            command = [Path(sys.executable).with_name("sketsa"), "backlog", cases, "--out", out]
            command += ["--server", options.server] if options.server else []
            seconds, memory = measured(*command)
            assert sum(1 for _ in out.glob("cases/*/photo-1.png")) == rows
            disk = sum(path.stat().st_size for path in out.rglob("*.*")) / 1e6
            runs.append((rows, seconds, memory, disk, measured(*command)[0]))
    with tempfile.TemporaryDirectory() as name:
        baseline = plain_loop(Path(name), options.loop_rows)
    print(f"{len(os.sched_getaffinity(0))} cores\n")
    print("| Run | Seconds | Cases a second | Against the loop | Peak memory | Disk | Second run, all done |")
    print("|---" * 7 + "|")
    print(f"| Plain loop, {options.loop_rows} rows | {options.loop_rows / baseline:.1f} | {baseline:.1f} | 1× | | | |")
    for rows, seconds, memory, disk, again in runs:
        speed = f"{seconds:.1f} | {rows / seconds:.1f} | {rows / seconds / baseline:.1f}×"
        print(f"| {rows:,} rows | {speed} | {memory:.0f} MB | {disk:.0f} MB | {again:.1f} s |")


if __name__ == "__main__":
    main()
