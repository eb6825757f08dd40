"""A picture as people send it."""

import io

import numpy as np
from PIL import Image


def scan(sketch, degrees=3):
    """As a scanner saves it: large, askew and in JPEG."""
    page = Image.new("L", (1654, 2339), 250)
    page.paste(Image.fromarray(sketch).resize((1200, 1200)).rotate(degrees, fillcolor=250), (200, 400))
    return saved(page, "JPEG", quality=85)


def phone_photo(picture):
    """A grainy 12-megapixel JPEG of a page that it is printed on."""
    page = Image.new("RGB", (3000, 4000), "white")
    page.paste(Image.fromarray(picture).convert("RGB").resize((2000, 2000), Image.Resampling.BICUBIC), (500, 800))
    grain = np.random.default_rng().integers(0, 7, (4000, 3000, 1), np.uint8)
    return saved(Image.fromarray(np.maximum(np.asarray(page), 7) - grain), "JPEG", quality=90)


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
