"""The sketch-to-photo paper's generator at its published size (pix2pix, 54M parameters): the speed baseline."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

_WIDTHS = (64, 128, 256, 512, 512, 512, 512, 512)


class PaperUNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.downs, self.ups = nn.ModuleList(), nn.ModuleList()
        for level, (outer, inner) in enumerate(zip((3, *_WIDTHS), _WIDTHS, strict=False)):
            first, last = level == 0, level == len(_WIDTHS) - 1
            down = nn.Conv2d(outer, inner, 4, 2, 1)
            up = nn.ConvTranspose2d(inner if last else 2 * inner, outer, 4, 2, 1)
            self.downs.append(down if first or last else nn.Sequential(down, nn.BatchNorm2d(inner)))
            self.ups.insert(0, up if first else nn.Sequential(up, nn.BatchNorm2d(outer)))

    def forward(self, sketch_N3HW: Tensor) -> Tensor:
        x, skips = sketch_N3HW, []
        for down in self.downs:
            skips.append(x := F.leaky_relu(down(x), 0.2))
        x = self.ups[0](skips.pop())
        for up in list(self.ups)[1:]:
            x = up(torch.cat([x.relu(), skips.pop()], dim=1))
        return x.tanh()
