import numpy as np
import pytest
import torch

from sketsa_models.errors import TrainingFailed
from sketsa_models.evaluation.graphs import Graphs, composite
from sketsa_models.networks.slim_unet import SketchToPhoto
from sketsa_models.registry.release import Release
from sketsa_models.training import released
from sketsa_models.training.export import check_graph
from sketsa_models.training.package import example_pages


def test_the_photo_network_comes_back_from_its_graph():
    sketch = composite(Graphs(Release()), {"sex": "female"}, 0)[None]
    inputs = {"sketch": sketch, "colors": np.full((1, 3, 3), 0.4, np.float32), "stated": np.ones((1, 3), np.float32)}
    painter = SketchToPhoto(released.released_painter(Release()))
    check_graph(painter, inputs, Release().graph("sketch_to_photo"), "")  # refuses a network that differs
    painter.generator.head.bias.data += 0.2
    with pytest.raises(TrainingFailed, match="differs"):
        check_graph(painter, inputs, Release().graph("sketch_to_photo"), "")


def test_the_folded_framer_starts_training_from_what_the_release_computes():
    masker, frames = released.released_framer(Release()).masker, torch.tensor(example_pages()["frame"])
    served = torch.tensor(Graphs(Release())("framer", example_pages())["masks"])
    released.measure_normalization(masker, frames)
    torch.testing.assert_close(masker.train()(frames), served, atol=0.02, rtol=0.01)


def test_a_release_with_another_network_is_refused(monkeypatch):
    monkeypatch.setattr(released, "widths_of", lambda *_: [8, 8, 8])
    with pytest.raises(TrainingFailed, match="another network"):
        released.released_finisher(Release())
