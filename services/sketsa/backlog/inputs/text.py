"""Bytes to text."""

import io
from pathlib import Path

import charset_normalizer

from sketsa_models.errors import InvalidBacklog

# What Excel and Notepad write in English and Indonesian.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def encoding_of(path: Path) -> str:
    # The threshold lets any text through: a file of case numbers looks like noise to the library.
    match = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if match is None:
        raise InvalidBacklog(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    return match.encoding


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    return path.open(encoding="utf-8-sig" if encoding == "utf_8" else encoding, newline="")
