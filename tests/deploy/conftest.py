import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness.programs import ROOT, program


@pytest.fixture(scope="session")
def with_uv():
    """The environment for a script that runs uv and this Python."""
    folders = [Path(program("uv")).parent, Path(sys.executable).parent, os.environ["PATH"]]
    return os.environ | {"PATH": os.pathsep.join(map(str, folders)), "UV_PYTHON": sys.executable}


@pytest.fixture(scope="session")
def build_context(tmp_path_factory):
    """Only the files that Docker would send to the builder."""
    folder = tmp_path_factory.mktemp("context")
    lines = (ROOT / "deploy/Dockerfile.dockerignore").read_text().splitlines()
    allowed = [line[1:] for line in lines if line.startswith("!")]
    subprocess.run(["cp", "--recursive", "--parents", *allowed, folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture(scope="session")
def install(tmp_path_factory, build_context, with_uv):
    """Runs the line of the container file that installs Sketsa."""

    def install(kind):
        assert f"RUN deploy/install.sh {kind} /opt/sketsa/venv\n" in (ROOT / "deploy/Dockerfile").read_text()
        venv = tmp_path_factory.mktemp(kind) / "venv"
        subprocess.run(["deploy/install.sh", kind, venv], cwd=build_context, env=with_uv, check=True)
        return venv

    return install


@pytest.fixture(scope="session")
def cpu_image(install):
    return install("cpu")
