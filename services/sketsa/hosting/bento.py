"""What the four services tell BentoML."""

from typing import Any

# BentoML's own access log and metrics hold paths as callers wrote them, and it listens on every address unless told.
CONFIG: dict[str, Any] = {
    "workers": 1,
    "http": {"host": "127.0.0.1"},
    "metrics": {"enabled": False},
    "logging": {"access": {"enabled": False}},
}
