"""Writes a run's files so that a kill leaves either the old one or the new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields the path to write to. It keeps the suffix, from which libraries choose the format."""
    path.parent.mkdir(parents=True, exist_ok=True)
    yield (partial := path.with_name(f".part-{path.name}"))
    with partial.open("rb+") as file:
        os.fsync(file.fileno())
    partial.replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")
