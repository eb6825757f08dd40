"""A release's manifest: what it holds, which attributes it knows, and how it was made."""

import hashlib
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from sketsa_models.description import schema

MANIFEST = "manifest.json"


class File(BaseModel, frozen=True):
    sha256: str
    size: int

    @classmethod
    def of(cls, content: bytes) -> "File":
        return cls(sha256=hashlib.sha256(content).hexdigest(), size=len(content))


class Manifest(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    name: str
    schema_version: int
    attributes: dict[str, tuple[str, ...]]
    files: dict[str, File]
    training: dict[str, Any]


def write_manifest(folder: Path, label: str, training: dict[str, Any]) -> Manifest:
    """The name ends in a digest of the files, so that no recipe can be drawn by other weights under its name."""
    files = {path.name: File.of(path.read_bytes()) for path in sorted(folder.iterdir()) if path.name != MANIFEST}
    name = f"{label}-{hashlib.sha256(''.join(file.sha256 for file in files.values()).encode()).hexdigest()[:10]}"
    manifest = Manifest(
        name=name, schema_version=schema.SCHEMA_VERSION, attributes=schema.CHOICES, files=files, training=training
    )
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return manifest
