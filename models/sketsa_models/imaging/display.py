"""A decoded image as a viewer shows it: upright, 8-bit sRGB, on white."""

import io

import numpy as np
from PIL import ExifTags, Image

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_WHITE_IS_ZERO = 0


def as_displayed(image: Image.Image, shrink: int = 1) -> Image.Image:
    """A new RGB image, `shrink` times smaller. It shrinks before the costly steps."""
    turn = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    profile = image.info.get("icc_profile")
    if image.mode.startswith(("I", "F")):
        image = _eight_bit_gray(image)
    if image.has_transparency_data:
        image = image.convert("LA" if image.mode in ("1", "L", "LA") else "RGBA")
    elif image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    image = image.reduce(shrink)
    alpha = None
    if image.has_transparency_data:
        image, alpha = image.convert(image.mode[:-1]), image.getchannel("A")
    image = _in_srgb(image, profile) if profile else image.convert("RGB")
    if alpha is not None:
        image = Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    return image if turn is None else image.transpose(turn)


def _eight_bit_gray(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips, which turns a 16-bit scan white."""
    values, tags = np.asarray(image), getattr(image, "tag_v2", {})
    if image.mode.startswith("I;16"):
        gray = values >> (tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 8)
        if tags.get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO:
            gray = 255 - gray
    else:
        # 32-bit files do not say what white is.
        values = np.nan_to_num(values, posinf=0, neginf=0)
        peak = float(values.max())
        white = next((white for white in (1, 255, 65535) if peak <= 1.5 * white), peak)
        gray = (values * np.float32(255 / white)).round().clip(0, 255)
    if "transparency" in image.info:
        gray[values == image.info["transparency"]] = 255
    return Image.fromarray(gray.astype(np.uint8))


def _in_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if not (source.profile.profile_description or "").startswith("sRGB"):
            image = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
    except (OSError, TypeError, ValueError, ImageCms.PyCMSError):
        pass  # viewers, too, ignore a profile that is broken or made for another color space
    return image.convert("RGB")
