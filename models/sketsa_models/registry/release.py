"""An immutable set of models. Nothing is read from it without checking its checksum."""

from functools import cached_property
from pathlib import Path

from sketsa_models.description import schema
from sketsa_models.errors import ReleaseInvalid, ReleaseMissing
from sketsa_models.face_space.catalog import Catalog
from sketsa_models.registry.manifest import MANIFEST, File, Manifest, pixel_digest

SHIPPED = Path(__file__).parents[1] / "release"
CATALOG = "catalog.json"


class Release:
    def __init__(self, folder: Path = SHIPPED) -> None:
        self.folder = folder
        try:
            self.manifest = fitting(parse_manifest((folder / MANIFEST).read_bytes(), f"in {folder}"))
        except OSError as error:
            raise ReleaseMissing(f"There is no release in {folder}: {error.strerror}.") from error

    @property
    def name(self) -> str:
        return self.manifest.name

    @cached_property
    def catalog(self) -> Catalog:
        try:
            return Catalog.model_validate_json(self.read(CATALOG))
        except ValueError as error:
            raise ReleaseInvalid(f"The catalog of release {self.name} is not one that this Sketsa reads.") from error

    def graph(self, model: str) -> bytes:
        return self.read(f"{model}.onnx")

    def file(self, name: str) -> File:
        if name not in self.manifest.files:
            raise ReleaseInvalid(f"Release {self.name} has no {name}.")
        return self.manifest.files[name]

    def read(self, name: str) -> bytes:
        expected = self.file(name)
        if File.of(content := self._unchecked(name)) != expected:
            raise ReleaseInvalid(f"{name} in release {self.name} does not match its checksum.")
        return content

    def verify(self) -> None:
        for name in self.manifest.files:
            self.read(name)

    def _unchecked(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise ReleaseInvalid(f"Release {self.name} lacks {name}: {error.strerror}.") from error


def parse_manifest(content: bytes, where: str) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(content)
    except ValueError as error:
        raise ReleaseInvalid(f"The manifest {where} is damaged, or of a newer format.") from error
    if not manifest.name.endswith(pixel_digest(manifest.files)):
        raise ReleaseInvalid(f"The manifest {where} lists other files than release {manifest.name} was made of.")
    return manifest


def fitting(manifest: Manifest) -> Manifest:
    if (manifest.schema_version, manifest.attributes) != (schema.SCHEMA_VERSION, schema.CHOICES):
        raise ReleaseInvalid(f"Release {manifest.name} was made for another attribute schema than this Sketsa's.")
    return manifest
