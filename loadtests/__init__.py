"""Load and fault tests, against real processes on loopback. `python -m loadtests --help` lists them."""

import sys
from pathlib import Path
from typing import Literal

ROOT = Path(__file__).parents[1]
# What `overload` can flood a server with.
Kind = Literal["faces", "grids", "scans", "photos", "grpc"]

# They start their servers as the tests do.
sys.path.append(str(ROOT / "tests" / "support"))
