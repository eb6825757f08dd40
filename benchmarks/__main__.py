"""Runs the benchmarks one after another, each in a process of its own, and prints their tables as Markdown."""

import argparse
import os
import subprocess
import sys

PARTS = ("networks", "serving", "features", "studio", "backlog", "rollout")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "parts", nargs="*", default=PARTS, metavar="PART", help=f"any of {', '.join(PARTS)}; all by default"
)
failed = []
for part in parser.parse_args().parts:
    print(f"\n## {part}\n\n{len(os.sched_getaffinity(0))} cores; load average {os.getloadavg()[0]:.1f}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{part}"]).returncode:
        failed.append(part)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
