"""Blurring and warping, in the forms that ONNX Runtime runs fastest on a picture of one channel."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Blur(nn.Module):
    """A Gaussian blur as matrix products. Each matrix is kept as two thin ones, since it passes few frequencies."""

    def __init__(self, height: int, width: int, sigma: float) -> None:
        super().__init__()
        self.grow_rows, self.shrink_rows = (nn.Buffer(factor.contiguous()) for factor in _factors(height, sigma))
        self.grow_columns, self.shrink_columns = (nn.Buffer(factor.T.contiguous()) for factor in _factors(width, sigma))

    def forward(self, image_NHW: Tensor) -> Tensor:
        return self.grow_rows @ (self.shrink_rows @ image_NHW @ self.shrink_columns) @ self.grow_columns


def places(height: int, width: int) -> Tensor:
    """Each pixel's own x and y, (2, H, W)."""
    return torch.stack(torch.meshgrid(torch.arange(width), torch.arange(height), indexing="xy")).float()


def sample(planes_NCHW: Tensor, places_N2hw: Tensor) -> Tensor:
    """Bilinear, and past the border as on it. GridSample does the same in over twice the time."""
    channels, height, width = map(int, planes_NCHW.shape[1:])
    x, y = places_N2hw.flatten(2).split(1, dim=1)
    x, y = x.clamp(0, width - 1), y.clamp(0, height - 1)
    left, top = x.floor(), y.floor()
    index = (top * width + left).long()
    if channels > 1:
        index = index.expand(-1, channels, -1)
    flat = F.pad(planes_NCHW.flatten(2), (0, width + 1))
    a, b, c, d = (flat[..., step:].gather(2, index) for step in (0, 1, width, width + 1))
    across = x - left
    upper, lower = a + (b - a) * across, c + (d - c) * across
    return (upper + (lower - upper) * (y - top)).view(-1, channels, *map(int, places_N2hw.shape[2:]))


def _factors(size: int, sigma: float) -> tuple[Tensor, Tensor]:
    distance = (torch.arange(size)[:, None] - torch.arange(size)) / sigma
    left, gains, right = torch.linalg.svd(F.normalize(torch.exp(-0.5 * distance.double() ** 2), p=1, dim=1))
    # Later frequencies pass at under a hundredth.
    rank = math.ceil(size / sigma)
    return (left[:, :rank] * gains[:rank]).float(), right[:rank].float()
