import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from sketsa.chain import Chain
from sketsa.settings import Settings
from sketsa_models.errors import InvalidArgument, ReleaseMissing, TrainingFailed
from sketsa_models.training.config import load_config
from sketsa_models.training.job import run_job
from sketsa_models.training.paper_method import PRESETS, paint, train_preset
from sketsa_models.training.sketch_to_photo import Trainer

FACES = Path(__file__).parents[2] / "fixtures" / "training"
CONFIG = load_config(FACES / "tiny.toml")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    arguments = ["--config", FACES / "tiny.toml", "--faces", FACES, "--averages", FACES, "--out", folder]
    subprocess.run([Path(sys.executable).with_name("sketsa"), "train", *arguments], check=True)
    return folder


def data(run):
    return sorted((run / "portraits").glob("*.npy")), sorted((run / "drafts").glob("*.npy"))


def test_the_trained_release_draws_and_the_shipped_one_refuses_its_recipes(run):
    (face,) = Chain(Settings(release=run / "release")).compose({"sex": "male", "skin": "tan"})
    assert face.recipe["release"].startswith("tiny-")
    assert face.sketch[110:130, 80:176].min() < 90 < face.sketch[140:160, 80:100].mean()
    with pytest.raises(ReleaseMissing):
        Chain().redraw(face.recipe)


def test_a_stopped_run_ends_with_the_weights_of_an_unbroken_one(run, tmp_path):
    settings = CONFIG.sketch_to_photo
    unbroken = Trainer(settings, 0, tmp_path / "unbroken").run(*data(run))
    Trainer(settings.model_copy(update={"phases": settings.phases[:1]}), 0, tmp_path / "broken").run(*data(run))
    resumed = Trainer(settings, 0, tmp_path / "broken")
    assert resumed.step == 2
    torch.testing.assert_close(resumed.run(*data(run)).state_dict(), unbroken.state_dict(), rtol=0, atol=0)


def test_a_loss_that_is_not_finite_stops_training(run, tmp_path):
    trainer = Trainer(CONFIG.sketch_to_photo, 0, tmp_path)
    trainer.generator.place.data.fill_(float("nan"))
    with pytest.raises(TrainingFailed, match="finite"):
        trainer.run(*data(run))
    assert not (tmp_path / "checkpoint.pt").exists()


def test_a_run_does_not_go_on_with_other_faces(run, tmp_path):
    other = shutil.copytree(FACES, tmp_path / "faces")
    shutil.copy(other / "photos" / "0013.jpg", other / "photos" / "0015.jpg")
    with pytest.raises(TrainingFailed, match="other faces"):
        run_job(CONFIG, other, FACES, run)


def test_a_misspelled_setting_is_named(tmp_path):
    (tmp_path / "c.toml").write_text((FACES / "tiny.toml").read_text().replace("ssim", "sim"))
    with pytest.raises(InvalidArgument, match="sim"):
        load_config(tmp_path / "c.toml")


@pytest.mark.parametrize("name", ["autoencoder", "e with skin loss"])
def test_a_preset_of_the_paper_learns_and_is_kept(run, tmp_path, name):
    preset, sketch = replace(PRESETS[name], width=2), np.full((256, 256), 200, np.uint8)
    untrained, _ = train_preset(preset, data(run)[0], 0, tmp_path / "untrained.pt")
    trained, steps = train_preset(preset, data(run)[0], 0.3, tmp_path / "trained.pt")
    kept, kept_steps = train_preset(preset, [], 60, tmp_path / "trained.pt")
    assert steps == kept_steps > 0
    assert np.array_equal(paint(kept, sketch), paint(trained, sketch))
    assert not np.array_equal(paint(untrained, sketch), paint(trained, sketch))
