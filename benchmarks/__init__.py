"""Benchmarks. They start servers as the tests do, so they need the dev extra and .ci/install-servers."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
