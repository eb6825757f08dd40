"""The sketch-to-photo paper's discriminator: it judges each 70×70 patch of a photo beside its sketch."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class PatchGAN(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        widths = [5, width, 2 * width, 4 * width, 4 * width]
        self.layers = nn.ModuleList(
            nn.Conv2d(widths[i], widths[i + 1], 4, step, 1) for i, step in enumerate([2, 2, 2, 1])
        )
        self.verdict = nn.Conv2d(widths[-1], 1, 4, 1, 1)
        for weight in (parameter for parameter in self.layers.parameters() if parameter.ndim == 4):
            nn.init.kaiming_normal_(weight, 0.2)

    def forward(self, sketch_N1HW: Tensor, photo_N3HW: Tensor) -> list[Tensor]:
        """Each layer's features, then the patches' logits."""
        # Real and painted differ mostly in faint texture. A slim discriminator misses it unless it is amplified.
        green = photo_N3HW[:, 1:2]
        texture = torch.tanh(25 * (green - F.avg_pool2d(green, 3, 1, 1, count_include_pad=False)))
        x = torch.cat([2 * sketch_N1HW - 1, 4 * photo_N3HW - 2, 2 * texture], dim=1)
        x, features = x.contiguous(memory_format=torch.channels_last), []
        for layer in self.layers:
            features.append(x := F.leaky_relu(layer(x), 0.2))
        return [*features, self.verdict(x)]
