"""How near painted photos come to the true ones."""

from collections.abc import Sequence

import numpy as np
from skimage.color import deltaE_ciede2000, rgb2lab
from skimage.metrics import structural_similarity

_CHEEKS = np.s_[144:160, np.r_[84:100, 156:172]]


def masked_ssim(photo: np.ndarray, truth: np.ndarray, matte: np.ndarray) -> float:
    _, local = structural_similarity(photo, truth, channel_axis=2, full=True)
    return float(local[matte > 0.5].mean())


def cheek_color(photo: np.ndarray) -> np.ndarray:
    return np.median(photo[_CHEEKS], axis=(0, 1)) / 255


def color_error(color: np.ndarray, wanted: np.ndarray) -> float:
    return float(deltaE_ciede2000(rgb2lab(color), rgb2lab(wanted)))


def rank_one(identities: np.ndarray | Sequence[np.ndarray], gallery: np.ndarray) -> float:
    """The share whose nearest gallery row is their own. No face found is a miss."""
    distances = np.nan_to_num(np.linalg.norm(np.array(identities)[:, None] - gallery, axis=2), nan=np.inf)
    return float(np.mean((distances.argmin(axis=1) == np.arange(len(gallery))) & np.isfinite(distances.diagonal())))
