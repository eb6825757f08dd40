"""An artist's own drawing of a portrait, which lies beside it as a PNG, as the sketch of a training pair."""

from pathlib import Path

import numpy as np
from PIL import Image

# The rest stay made-up styles, or the network would learn a few drawings by heart.
_SHARE = 0.6


def artists_or(made_up: np.ndarray, portrait: Path, rng: np.random.Generator) -> np.ndarray:
    path = portrait.with_suffix(".png")
    if not path.exists() or rng.random() > _SHARE:
        return made_up
    return (np.asarray(Image.open(path), np.float32) / 255) ** np.float32(rng.uniform(0.75, 1.35))
