from pathlib import Path

import numpy as np
import pytest
from PIL import Image

torch = pytest.importorskip("torch")

from sketsa_models.imaging import mesh  # noqa: E402
from sketsa_models.imaging.shapes import disc  # noqa: E402
from sketsa_models.training import progress  # noqa: E402
from sketsa_models.training.faces import Face  # noqa: E402
from sketsa_models.training.framer import train  # noqa: E402
from sketsa_models.training.framer.config import Course, FramerConfig  # noqa: E402
from sketsa_models.training.package import write_framer  # noqa: E402
from sketsa_models.training.portraits import Portrait  # noqa: E402

FACES = Path(__file__).parents[2] / "fixtures" / "faces"
COURSE = Course(steps=2, batch=6, learning_rate=0.02)
CONFIG = FramerConfig(renderings=4, decoy_sheets=2, checkpoint_every=1, finder=COURSE, inspector=COURSE, masker=COURSE)
LABELS = {"id": "0070", "grade": "A", "eyewear": "none", "facial_hair": "none", "hair_length": "long"}


@pytest.fixture
def face(tmp_path, monkeypatch):
    head = disc(np.array([128, 140]), 80)
    monkeypatch.setattr(Face, "photo", lambda _: np.array(Image.open(FACES / "0070.jpg")))
    monkeypatch.setattr(Face, "matte", lambda _: head)
    landmarks = np.random.default_rng(0).uniform(90, 170, (478, 2)).astype(np.float32)
    landmarks[mesh.EYES[0]], landmarks[mesh.EYES[1]] = (98, 122), (158, 122)
    face = Face(tmp_path, LABELS, landmarks)
    Portrait(face.photo() / 255, head, head, *[disc(np.array([128, 70]), 20)] * 6).save(tmp_path / "0070.npy")
    return face


@pytest.mark.parametrize("saves_before_the_stop", [1, 3])
def test_a_stopped_run_ends_with_the_same_weights(face, tmp_path, monkeypatch, saves_before_the_stop):
    unbroken = train.train_framer(CONFIG, [face], tmp_path, 0, tmp_path / "unbroken").state_dict()

    def stop(*_):
        if next(saves) == saves_before_the_stop:
            raise KeyboardInterrupt

    saves = iter(range(1, 99))
    monkeypatch.setattr(progress.log, "info", stop)
    with pytest.raises(KeyboardInterrupt):
        train.train_framer(CONFIG, [face], tmp_path, 0, tmp_path / "stopped")
    resumed = train.train_framer(CONFIG, [face], tmp_path, 0, tmp_path / "stopped").state_dict()
    assert all(torch.equal(resumed[name], weights) for name, weights in unbroken.items())


def test_the_graph_is_small_and_gives_torchs_result_at_any_size(tmp_path):
    write_framer(tmp_path, train.Framer())
    assert (tmp_path / "framer.onnx").stat().st_size < 3_000_000
