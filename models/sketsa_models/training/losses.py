"""The terms of the sketch-to-photo loss."""

import torch
import torch.nn.functional as F
from torch import Tensor

from sketsa_models.imaging.colors import LUMA


def luma(photo_N3HW: Tensor) -> Tensor:
    return (photo_N3HW * photo_N3HW.new_tensor(LUMA).view(1, 3, 1, 1)).sum(dim=1, keepdim=True)


def total_variation(photo_N3HW: Tensor) -> Tensor:
    """A sum over each image, as in the paper, which is why its weight is so small."""
    return sum(photo_N3HW.diff(dim=axis).abs().sum() for axis in (2, 3)) / torch.tensor(len(photo_N3HW))


def dissimilarity(a_N1HW: Tensor, b_N1HW: Tensor) -> Tensor:
    """One minus SSIM, on 8×8 windows every 4 pixels."""
    moments = torch.cat([a_N1HW, b_N1HW, a_N1HW.square() + b_N1HW.square(), a_N1HW * b_N1HW], dim=1)
    a, b, squares, product = F.avg_pool2d(F.avg_pool2d(moments, 4), 2, stride=1).chunk(4, dim=1)
    brightness = (2 * a * b + 0.01**2) / (a * a + b * b + 0.01**2)
    structure = (2 * (product - a * b) + 0.03**2) / (squares - a * a - b * b + 0.03**2)
    return 1 - (brightness * structure).mean()


def verdict_loss(logits: Tensor, real: bool) -> Tensor:
    return F.softplus(-logits if real else logits).mean()
