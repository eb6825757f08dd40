"""The sketch-to-photo paper's discriminator: it judges each 70×70 patch of a photo beside its sketch."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.nn.utils.parametrizations import spectral_norm


class PatchGAN(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        widths = [4, width, 2 * width, 4 * width, 4 * width]
        self.layers = nn.ModuleList(
            spectral_norm(nn.Conv2d(widths[i], widths[i + 1], 4, stride, 1)) for i, stride in enumerate([2, 2, 2, 1])
        )
        self.verdict = nn.Conv2d(widths[-1], 1, 4, 1, 1)

    def forward(self, sketch_N1HW: Tensor, photo_N3HW: Tensor) -> list[Tensor]:
        """Each layer's features, then the patches' logits."""
        x = (4 * torch.cat([sketch_N1HW, photo_N3HW], dim=1) - 2).contiguous(memory_format=torch.channels_last)
        features = []
        for layer in self.layers:
            features.append(x := F.leaky_relu(1.5 * layer(x), 0.2))
        return [*features, self.verdict(x)]
