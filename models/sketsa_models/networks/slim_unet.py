"""The sketch-to-photo generator: a slim U-Net that paints with the colors it is given."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sketsa_models.imaging.frame import BACKDROP, SIZE

_CODE = 64
_FAINT_INK = 0.04


class Painting(NamedTuple):
    photo_N3HW: Tensor
    mask_logits_N4hw: Tensor  # skin, hair, iris, matte; at half size
    guessed_N33: Tensor  # the colors that the drawing suggests


def _conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.body = _conv(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.body(x)


class _Up(nn.Module):
    def __init__(self, inputs: int, width: int, convs: int) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(inputs, width, 1)
        # The colors scale and shift the small side, where that is cheap.
        self.modulation = nn.Linear(_CODE, 2 * width)
        nn.init.zeros_(self.modulation.weight)
        self.body = nn.Sequential(*(_Residual(width) for _ in range(convs)))

    def forward(self, x: Tensor, skip: Tensor, code: Tensor) -> Tensor:
        scale, shift = self.modulation(code)[:, :, None, None].chunk(2, dim=1)
        x = self.narrow(x) * (1 + scale) + shift
        if torch.onnx.is_in_onnx_export():
            # Only a convolution brings ONNX Runtime back to its blocked layout, so one that changes nothing does it
            # here, on the small side. Otherwise every sum above is reordered twice.
            x = F.conv2d(x, torch.ones(self.narrow.out_channels, 1, 1, 1), groups=self.narrow.out_channels)
        return self.body(F.interpolate(x, scale_factor=2.0) + skip)


class SlimUNet(nn.Module):
    """Each region starts from its given color; the network adds shading and detail to that."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.stem = _conv(2, widths[0], kernel=4, stride=2)
        self.downs = nn.ModuleList(nn.Sequential(_conv(a, b, stride=2), _Residual(b)) for a, b in pairwise(widths))
        self.bottom = _Residual(widths[-1])
        self.place = nn.Parameter(torch.zeros(1, widths[-1], SIZE >> len(widths), SIZE >> len(widths)))
        self.guess = nn.Linear(widths[-1], 9)
        self.code = nn.Sequential(nn.Linear(9 + widths[-1], _CODE), nn.ReLU())
        self.ups = nn.ModuleList(_Up(b, a, 2 if level else 1) for level, (a, b) in enumerate(pairwise(widths)))
        self.head = nn.Conv2d(widths[0], 16, 1)
        nn.init.normal_(self.head.weight, std=0.01)

    def forward(self, sketch_N1HW: Tensor, colors_N33: Tensor, stated_N3: Tensor) -> Painting:
        ink = 1 - sketch_N1HW
        # A light hand, like Inverse GCT, says everything in the first few gray levels.
        skips = [self.stem(torch.cat([3 * ink - 0.5, 2 * ink / (ink + _FAINT_INK) - 1], dim=1))]
        for down in self.downs:
            skips.append(down(skips[-1]))
        x = self.bottom(skips.pop() + self.place)

        summary = x.mean(dim=(2, 3))
        guessed = self.guess(summary).view(-1, 3, 3).sigmoid()
        colors = torch.lerp(guessed.detach(), colors_N33, stated_N3[:, :, None]).clamp(0.02, 0.98)
        color_logits = (colors / (1 - colors)).log()
        code = self.code(torch.cat([color_logits.flatten(1), summary], dim=1))
        for up in reversed(self.ups):
            x = up(x, skips.pop(), code)

        shading, masks, detail, _ = self.head(x).contiguous().split([3, 4, 8, 1], dim=1)
        regions = masks[:, :3].sigmoid()
        base = (color_logits.transpose(1, 2) @ regions.flatten(2)).view_as(shading)
        broad = F.interpolate(torch.cat([base + shading, masks[:, 3:]], dim=1), scale_factor=2.0, mode="bilinear")
        # Full-size detail is luminance only: its own, plus a share of the drawing's strokes.
        own, borrowed = F.pixel_shuffle(detail, 2).chunk(2, dim=1)
        person = (broad[:, :3] + (own + (borrowed - 1) * ink)).sigmoid()
        photo = BACKDROP / 255 + (person - BACKDROP / 255) * broad[:, 3:].sigmoid()
        return Painting(photo, masks, guessed)


class SketchToPhoto(nn.Module):
    """The generator as it is served: bytes in, and bytes out with the skin's mask."""

    def __init__(self, generator: SlimUNet) -> None:
        super().__init__()
        self.generator = generator

    def forward(self, sketch_NHW: Tensor, colors_N33: Tensor, stated_N3: Tensor) -> tuple[Tensor, Tensor]:
        painting = self.generator(sketch_NHW[:, None].float() * (1 / 255), colors_N33, stated_N3)
        skin = (1.2 * painting.mask_logits_N4hw[:, :1].sigmoid() - 0.1).clamp(0, 1)
        skin = F.interpolate(255 * skin, scale_factor=2.0, mode="bilinear")[:, 0]
        return (255 * painting.photo_N3HW + 0.5).to(torch.uint8), skin.to(torch.uint8)
