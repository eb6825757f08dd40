"""DINOv2 patch features, from which hair, skin and clothes are told apart without pixel labels."""

from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from transformers import AutoModel

from sketsa_models.training.files import replacing

MODEL = "facebook/dinov2-small"
PATCHES = 28
_PATCH_PIXELS = 14
_MEAN = torch.tensor([0.485, 0.456, 0.406]).view(1, 3, 1, 1)
_SPREAD = torch.tensor([0.229, 0.224, 0.225]).view(1, 3, 1, 1)


class PatchFeatures:
    """Features of shape (28, 28, 384) for a photo, kept on disk because they are slow to compute."""

    def __init__(self, cache: Path) -> None:
        cache.mkdir(parents=True, exist_ok=True)
        self._cache = cache
        self._model = AutoModel.from_pretrained(MODEL).eval()

    @torch.no_grad()
    def __call__(self, name: str, photo: np.ndarray) -> np.ndarray:
        path = self._cache / f"{name}.npy"
        if not path.exists():
            image_NCHW = torch.tensor(photo).permute(2, 0, 1)[None] / 255
            image_NCHW = F.interpolate(image_NCHW, size=PATCHES * _PATCH_PIXELS, mode="bicubic")
            tokens = self._model((image_NCHW - _MEAN) / _SPREAD).last_hidden_state[0, 1:]
            with replacing(path) as partial:
                np.save(partial, tokens.view(PATCHES, PATCHES, -1).half().numpy())
        return np.load(path).astype(np.float32)
