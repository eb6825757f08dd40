"""Pictures as they leave Sketsa: captioned, and marked as made by a model."""

import io
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from sketsa_models.imaging.frame import SIZE

CAPTIONS = {"en": "Composite, not a photograph", "id": "Gambar komposit, bukan foto"}
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description rdf:about="" xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" '
    'Iptc4xmpExt:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia"/>'
    "</rdf:RDF></x:xmpmeta>"
)
_CAPTION_HEIGHT = 24
_PAIRS_ACROSS = 3


def captioned_png(picture: np.ndarray, language: str) -> bytes:
    """The caption is a strip below the picture, so it covers nothing."""
    strip = _strip(CAPTIONS[language], picture.shape[1], "RGB" if picture.ndim == 3 else "L")
    metadata = PngImagePlugin.PngInfo()
    metadata.add_itxt("XML:com.adobe.xmp", _XMP)
    Image.fromarray(np.concatenate([picture, strip])).save(
        png := io.BytesIO(), "PNG", pnginfo=metadata, compress_level=1
    )
    return png.getvalue()


def contact_sheet(faces: Sequence[tuple[int, np.ndarray, np.ndarray]]) -> np.ndarray:
    """Each face is its number, its sketch and its photo."""
    across = 2 if len(faces) == 4 else min(len(faces), _PAIRS_ACROSS)
    sheet = Image.new("RGB", (2 * SIZE * across, SIZE * -(-len(faces) // across)), "white")
    for place, (number, sketch, photo) in enumerate(faces):
        left, top = 2 * SIZE * (place % across), SIZE * (place // across)
        sheet.paste(Image.fromarray(sketch), (left, top))
        sheet.paste(Image.fromarray(photo), (left + SIZE, top))
        ImageDraw.Draw(sheet).text((left + 6, top + 4), str(number), "black", _font())
    return np.asarray(sheet)


@lru_cache(maxsize=32)
def _strip(text: str, width: int, mode: str) -> np.ndarray:
    strip = Image.new(mode, (width, _CAPTION_HEIGHT), "white")
    ImageDraw.Draw(strip).text((width / 2, _CAPTION_HEIGHT / 2), text, "black", _font(), anchor="mm")
    return np.asarray(strip)


@lru_cache(maxsize=1)
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(15)
