import pytest

from harness.releases import toy
from harness.s3 import s3_server


@pytest.fixture(scope="module")
def s3():
    with s3_server() as server:
        yield server


@pytest.fixture(params=["folder", "s3"])
def address(request, tmp_path):
    return str(tmp_path / "registry") if request.param == "folder" else request.getfixturevalue("s3").new_address()


@pytest.fixture
def make(tmp_path_factory):
    return lambda weights, **options: toy(tmp_path_factory.mktemp("release"), weights, **options)
