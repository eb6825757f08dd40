"""Bytes to text."""

import io
from pathlib import Path

from bs4.dammit import UnicodeDammit


def encoding_of(path: Path) -> str:
    """A byte-order mark decides; then UTF-8 if it fits; then what Excel's plain "CSV" is in English and Indonesian."""
    return UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).original_encoding or "utf-8"


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    file = path.open(encoding=encoding, errors="replace", newline="")
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file
