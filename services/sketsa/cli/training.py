"""`sketsa train`."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from sketsa_models.errors import TrainingFailed


def train(
    config: Annotated[Path, typer.Option(help="A configuration, such as configs/shipped.toml.")],
    faces: Annotated[Path, typer.Option(help="Framed, labelled portraits with landmarks and mattes.")],
    averages: Annotated[Path, typer.Option(help="Framed, labelled averages of faces, with landmarks.")],
    out: Annotated[Path, typer.Option(help="The run's folder. The same command goes on where it stopped.")],
) -> None:
    """Train every model and write a release to OUT/release."""
    if find_spec("torch") is None:
        raise TrainingFailed('Training needs the train extra: pip install ".[train]".')
    from sketsa_models.training.config import load_config
    from sketsa_models.training.job import run_job

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    print(f"Wrote {run_job(load_config(config), faces, averages, out)}")
