"""Load and fault tests, against real processes on loopback. `python -m loadtests --help` lists them."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

# They start their servers as the tests do.
sys.path.append(str(ROOT / "tests" / "support"))
