"""The sketch-to-photo paper's networks (pix2pix). At width 64 the generator has its published 54M parameters."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

PUBLISHED_WIDTH = 64


class PaperUNet(nn.Module):
    """Pictures run from -1 to 1. Without its skips, this is the paper's autoencoder."""

    def __init__(self, width: int = PUBLISHED_WIDTH, skips: bool = True) -> None:
        super().__init__()
        widths = [width * factor for factor in (1, 2, 4, 8, 8, 8, 8, 8)]
        self.skips, self.downs, self.ups = skips, nn.ModuleList(), nn.ModuleList()
        for level, (outer, inner) in enumerate(zip((3, *widths), widths, strict=False)):
            first, last = level == 0, level == len(widths) - 1
            down = nn.Conv2d(outer, inner, 4, 2, 1)
            up = nn.ConvTranspose2d(2 * inner if skips and not last else inner, outer, 4, 2, 1)
            self.downs.append(down if first or last else nn.Sequential(down, nn.BatchNorm2d(inner)))
            self.ups.insert(0, up if first else nn.Sequential(up, nn.BatchNorm2d(outer), nn.Dropout(0.5 * (level > 4))))

    def forward(self, sketch_N3HW: Tensor) -> Tensor:
        x, skips = sketch_N3HW, []
        for down in self.downs:
            skips.append(x := F.leaky_relu(down(x), 0.2))
        x = self.ups[0](skips.pop())
        for up in list(self.ups)[1:]:
            x = up(torch.cat([x.relu(), skips.pop()], dim=1) if self.skips else x.relu())
        return x.tanh()


def paper_patch_gan(width: int = PUBLISHED_WIDTH) -> nn.Sequential:
    """Takes a sketch and a photo as six channels."""
    layers: list[nn.Module] = [nn.Conv2d(6, width, 4, 2, 1), nn.LeakyReLU(0.2)]
    for factor, stride in ((1, 2), (2, 2), (4, 1)):
        wider = 2 * factor * width
        layers += [nn.Conv2d(factor * width, wider, 4, stride, 1), nn.BatchNorm2d(wider), nn.LeakyReLU(0.2)]
    return nn.Sequential(*layers, nn.Conv2d(8 * width, 1, 4, 1, 1))
