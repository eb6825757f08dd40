"""Pictures side by side, to be looked at."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def contact_sheet(pictures: Sequence[np.ndarray], across: int, captions: Sequence[object] = ()) -> Image.Image:
    height, width = pictures[0].shape[:2]
    sheet = Image.new("RGB", (width * across, height * -(-len(pictures) // across)), "white")
    corners = [(number % across * width, number // across * height) for number in range(len(pictures))]
    for picture, corner in zip(pictures, corners, strict=True):
        sheet.paste(Image.fromarray(picture), corner)
    for caption, corner in zip(captions, corners, strict=False):
        ImageDraw.Draw(sheet).text(corner, str(caption), "firebrick", ImageFont.load_default(14))
    return sheet
