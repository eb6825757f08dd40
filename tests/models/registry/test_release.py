import json

import pytest

from sketsa_models.errors import ReleaseInvalid, ReleaseMissing
from sketsa_models.registry.manifest import write_manifest
from sketsa_models.registry.release import Release


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"weights")
    write_manifest(tmp_path, "test", {})
    return tmp_path


def test_the_shipped_release_is_whole_and_at_most_40_mb():
    release = Release()
    assert {path.name for path in release.folder.iterdir()} == {*release.manifest.files, "manifest.json"}
    assert sum(len(release.read(file)) for file in release.manifest.files) <= 40_000_000


def test_other_weights_get_another_name(folder):
    before = Release(folder).name
    (folder / "model.onnx").write_bytes(b"retrained")
    assert write_manifest(folder, "test", {}).name != before


def test_a_half_copied_file_is_never_loaded(folder):
    assert Release(folder).graph("model") == b"weights"
    (folder / "model.onnx").write_bytes(b"wei")
    with pytest.raises(ReleaseInvalid, match="checksum"):
        Release(folder).graph("model")


@pytest.mark.parametrize("change", [{"schema_version": 99}, {"attributes": {"sex": ["male"]}}, {"format_version": 2}])
def test_a_release_for_another_schema_or_format_is_refused(folder, change):
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ReleaseInvalid):
        Release(folder)


def test_a_folder_without_a_manifest_is_no_release(tmp_path):
    with pytest.raises(ReleaseMissing):
        Release(tmp_path)
