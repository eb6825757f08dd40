import numpy as np
import onnxruntime
import pytest
import torch

from sketsa_models.errors import TrainingFailed
from sketsa_models.networks.slim_unet import SketchToPhoto, SlimUNet
from sketsa_models.training.export import export


def inputs(count, seed):
    rng = np.random.default_rng(seed)
    return {
        "sketch": rng.integers(0, 256, (count, 256, 256), dtype=np.uint8),
        "colors": rng.random((count, 3, 3), np.float32),
        "stated": rng.integers(0, 2, (count, 3)).astype(np.float32),
    }


def test_the_graph_gives_what_torch_gives_in_eval_mode_on_another_batch(tmp_path):
    torch.manual_seed(0)
    network = SketchToPhoto(SlimUNet([8, 16, 16]))
    torch.nn.init.normal_(network.generator.head.weight, std=0.3)
    export(network.train(), inputs(2, 0), ["photo", "skin"], tmp_path / "m.onnx")
    fresh = inputs(5, 1)
    photo, _ = onnxruntime.InferenceSession(tmp_path / "m.onnx").run(None, fresh)
    expected, _ = network.eval()(*map(torch.tensor, fresh.values()))
    assert photo.std() > 10
    assert np.abs(photo.astype(int) - expected.numpy()).max() <= 1


def test_a_graph_that_differs_from_torch_is_refused(tmp_path):
    class Noisy(torch.nn.Module):
        def forward(self, x):
            return x + torch.rand_like(x)

    with pytest.raises(TrainingFailed, match="differs from torch"):
        export(Noisy(), {"x": np.zeros((2, 50), np.float32)}, ["y"], tmp_path / "m.onnx")
