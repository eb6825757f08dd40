import json

import pytest

from harness.releases import sealed
from sketsa_models.errors import InvalidArgument, ReleaseInvalid, ReleaseMissing
from sketsa_models.registry.manifest import CARD, write_manifest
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


def test_metrics_notes_and_the_card_leave_the_name_as_it_is(folder):
    before = Release(folder).name
    assert sealed(folder).name == before
    assert Release(folder).read(CARD).startswith(b"# A test")


def test_other_weights_cannot_take_a_releases_name(folder):
    name = Release(folder).name
    (folder / "model.onnx").write_bytes(b"retrained")
    manifest = write_manifest(folder, "test", {})
    (folder / "manifest.json").write_bytes(manifest.model_copy(update={"name": name}).encoded())
    with pytest.raises(ReleaseInvalid, match="other files"):
        Release(folder)


def test_a_release_holds_no_checkpoint(folder):
    (folder / "weights.pt").touch()
    with pytest.raises(InvalidArgument, match=r"weights\.pt"):
        write_manifest(folder, "test", {})


@pytest.mark.parametrize("label", ["", "a/b", "..", "two words", "x" * 41])
def test_a_label_must_be_fit_for_a_file_name(folder, label):
    with pytest.raises(InvalidArgument, match="label"):
        write_manifest(folder, label, {})
