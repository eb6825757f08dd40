"""An immutable set of models. Nothing is read from it without checking its checksum."""

from functools import cached_property
from pathlib import Path

from sketsa_models.description import schema
from sketsa_models.errors import ReleaseInvalid, ReleaseMissing
from sketsa_models.face_space.catalog import Catalog
from sketsa_models.registry.manifest import MANIFEST, File, Manifest

SHIPPED = Path(__file__).parents[1] / "release"
CATALOG = "catalog.json"


class Release:
    def __init__(self, folder: Path = SHIPPED) -> None:
        self.folder = folder
        try:
            self.manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        except OSError as error:
            raise ReleaseMissing(f"There is no release in {folder}: {error.strerror}.") from error
        except ValueError as error:
            raise ReleaseInvalid(f"The manifest in {folder} is damaged, or of a newer format.") from error
        if (self.manifest.schema_version, self.manifest.attributes) != (schema.SCHEMA_VERSION, schema.CHOICES):
            raise ReleaseInvalid(f"Release {self.name} was made for another attribute schema than this Sketsa's.")

    @property
    def name(self) -> str:
        return self.manifest.name

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog.model_validate_json(self.read(CATALOG))

    def graph(self, model: str) -> bytes:
        return self.read(f"{model}.onnx")

    def read(self, file: str) -> bytes:
        try:
            content = (self.folder / file).read_bytes()
        except OSError as error:
            raise ReleaseInvalid(f"Release {self.name} lacks {file}: {error.strerror}.") from error
        if File.of(content) != self.manifest.files.get(file):
            raise ReleaseInvalid(f"{file} in release {self.name} does not match its checksum.")
        return content
