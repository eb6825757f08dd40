"""Heads: one source's hair and ears, on a plain neck and shirt, with the hair's own color taken out."""

import zlib
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from sketsa_models.imaging.shapes import X, Y, blob, blur, depth, edge, masked_blur, mix, ramp
from sketsa_models.training.bank import curls, strands
from sketsa_models.training.bank.layers import PAPER, SIDE
from sketsa_models.training.bank.mean_shape import MeanShape
from sketsa_models.training.bank.sources import Source, log_gray

_NECK_HALF_WIDTH = 42
_STROKE_LENGTH = {"coily": 1, "curly": 3, "wavy": 6}


@dataclass(frozen=True)
class Head:
    gray: np.ndarray
    hair: np.ndarray
    figure: np.ndarray
    shirt: np.ndarray
    ears_show: bool
    flaw: float


@dataclass(frozen=True)
class Ears:
    gray: np.ndarray
    mask: np.ndarray


def ears_of(source: Source, shape: MeanShape) -> Ears:
    portrait = source.portrait()
    gray, skin = shape.warp_head(source.face.landmarks, log_gray(portrait.photo), portrait.skin * portrait.matte)
    mask = ramp(blur(skin * ramp(Y - 0.9 * shape.face_depth, 184, 176) * ramp(Y, 104, 112), 1.3), 0.3, 0.7)
    folds = np.clip(gray - masked_blur(gray, mask + 1e-4, 7), -0.8, 0.25)
    # The fuller ear serves for both sides.
    outside = mask * (1 - shape.face)
    fuller = X < 128 if outside[:, :128].sum() > outside[:, 128:].sum() else X >= 128
    gray, mask = (np.where(fuller, plane, plane[:, ::-1]) for plane in (0.8 * folds - 0.2, mask))
    reaching_the_face = np.maximum.accumulate(mask * (shape.face_depth < -2), axis=1)[:, :128]
    mask = np.maximum(mask, np.hstack([reaching_the_face, reaching_the_face[:, ::-1]]))
    # The source's hair cuts an ear's top off square.
    mask *= ramp(Y - 0.075 * np.maximum(SIDE - 70, 0) ** 2, 107, 109)
    return Ears(gray, mask * (1 - shape.face))


def make_head(source: Source, shape: MeanShape, style: dict[str, str], spare_ears: list[Ears]) -> Head:
    """`style` holds the head's hair attributes."""
    portrait, seed = source.portrait(), zlib.crc32(source.face.name.encode())
    gray, skin, hair, matte = shape.warp_head(
        source.face.landmarks, log_gray(portrait.photo), portrait.skin, portrait.hair, portrait.matte
    )
    length, ears = style["hair_length"], ears_of(source, shape)
    ears_show = length in ("bald", "shaved", "short") or style.get("hair_style") == "tied"
    if ears_show and spare_ears:
        ears = spare_ears[seed % len(spare_ears)]
    scalp = (
        np.clip(skin, 0, 1)
        * ramp(Y, 118, 108)
        * ramp(Y + 4 * np.maximum(-shape.face_depth - 4, 0) * (Y > 95), 135, 120)
    )
    hair = _clean_hair(np.clip(hair, 0, 1), length, shape)
    if style.get("hair_texture") == "coily" and length == "medium":
        hair *= ramp(np.hypot(SIDE / 112, (Y - 120) / 108), 1.02, 0.97)
    if ears_show:
        hair *= 1 - ramp(Y, 120, 130) * ramp(shape.face_depth, 0, -3)
    head = _tidy(np.maximum(shape.face, np.minimum(scalp + hair, 1) * ramp(matte, 0.3, 0.9)), 1.8)
    body, shirt, body_gray = _body(shape)
    bare = mix(_scalp(), ears.gray, ears.mask)

    if length in ("bald", "shaved"):
        head = _skull(shape, rng := np.random.default_rng(seed))
        hair = _stubble(head, rng) * (length == "shaved")
        bare_head, behind, locks = head, np.zeros_like(hair), np.zeros_like(hair)
    else:
        growth, reach = strands.Growth(gray, hair), _STROKE_LENGTH.get(style.get("hair_texture", ""), 7)
        streaks = strands.strokes(growth, reach, seed)
        hair = np.minimum(hair * 1.15, 1) * head
        behind = _hair_behind_neck(hair, head, body, matte)
        locks = strands.texture(gray, hair, streaks) - 0.3 * behind
        bare_head = np.maximum(shape.face, head * (1 - hair) + hair * ramp(depth(head), 3, 7) * (Y < 165))
        hair = strands.feathered(np.minimum(hair + behind, 1), growth, streaks, reach)
        locks, hair = curls.textured(locks, hair, style, np.random.default_rng(seed))

    bare_head = np.minimum(bare_head + ears.mask, 1)
    picture = mix(mix(PAPER, body_gray, body), bare, bare_head)
    skin_and_shirt = np.maximum(bare_head, body)
    picture -= 0.2 * blur(np.roll(hair, 2, axis=0), 2.5) * skin_and_shirt * (length != "shaved")
    picture -= 0.3 * edge(skin_and_shirt) + 0.12 * edge(shape.face) * ramp(Y, 150, 180)
    # The pencil darkens whatever borders on paper; lighter tips keep that from ringing the hair.
    figure = np.maximum(hair, skin_and_shirt)
    tips = 0.15 * ramp(depth(figure), 7, 0)
    # White hair needs an outline to stand off the paper.
    picture = mix(picture, locks + tips, hair) - 0.22 * edge(figure) * blur(hair, 1)

    over_eyes = (hair * blob(128, 128, 36, 14)).sum() / 300
    lopsided = np.abs(head - head[:, ::-1])[:200].sum() / 4000
    cut = (head[:3].sum() + head[:200, :3].sum() + head[:200, -3:].sum()) / 60
    return Head(
        picture,
        hair,
        np.maximum(hair, skin_and_shirt),
        shirt * (1 - bare_head),
        ears_show,
        float(over_eyes + lopsided + cut),
    )


def _clean_hair(hair: np.ndarray, length: str, shape: MeanShape) -> np.ndarray:
    """Drop stray wisps over the face, which would ghost over another person's cheeks, and anything under the chin."""
    hair = hair * (1 - ramp(shape.face_depth, 5, 11) * ramp(Y, 108, 118))
    hair = hair * (1 - ramp(Y, 185, 200) * ramp(SIDE, 38, 28))
    if length in ("bald", "shaved", "short"):
        hair = hair * ramp(Y, 178, 160)
    # Big hair is rounded off before the frame can cut it.
    hair = hair * ramp(np.hypot(SIDE / 110, np.minimum(Y - 150, 0) / 141), 1.02, 0.97)
    pieces, _ = ndimage.label(hair > 0.4)
    large = np.bincount(pieces.ravel()) > 150
    large[0] = False
    return hair * ramp(depth(large[pieces]), -5, -1)


def _tidy(mask: np.ndarray, sigma: float) -> np.ndarray:
    pieces, _ = ndimage.label(mask > 0.5)
    kept = ndimage.binary_fill_holes(pieces == pieces[128, 128])
    return ramp(blur(np.maximum(mask, depth(kept) > 2) * (depth(kept) > -3), sigma), 0.25, 0.75)


def _body(shape: MeanShape) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A neck and a plain round collar: clothes are not the source's to lend."""
    half = _NECK_HALF_WIDTH
    neck_edge = half + 9 * ramp(Y, 205, 250) ** 2 + 4 * ramp(Y, 205, 170)
    neck = ramp(neck_edge - SIDE, -0.8, 0.8) * (Y > 150)
    shoulder_line = 228 + 0.42 * (SIDE - half) - 0.0012 * (SIDE - half) ** 2
    past_collar = (np.hypot(SIDE / (half + 6), (Y - 224) / 48) - 1) * 48
    shirt = ramp(Y - shoulder_line, -0.8, 0.8) * ramp(past_collar, -0.8, 0.8)

    under_chin = blur(np.roll(shape.face, 7, axis=0), 4.5)
    skin = -0.08 - 0.42 * under_chin - 0.25 * (SIDE / neck_edge).clip(0, 1) ** 4 - 0.25 * ramp(past_collar, -4, 0)
    cloth = -0.22 - 0.3 * np.exp(-(((past_collar - 7) / 0.9) ** 2)) - 0.4 * np.exp(-((past_collar / 1.1) ** 2))
    grain = blur(np.random.default_rng(0).standard_normal(X.shape), 0.7) * 0.04
    return np.maximum(neck, shirt), shirt, mix(skin, cloth, shirt) + grain


def _hair_behind_neck(hair: np.ndarray, head: np.ndarray, body: np.ndarray, matte: np.ndarray) -> np.ndarray:
    """The gap that the source's own neck and collar leave between our neck and hanging hair."""
    solid = hair > 0.6
    left, right = np.maximum.accumulate(solid, axis=1), np.maximum.accumulate(solid[:, ::-1], axis=1)[:, ::-1]
    enclosed = np.where(X < 128, left, right) & (Y > 150)
    return ramp(blur(enclosed * matte, 1.5), 0.3, 0.7) * (1 - head) * (1 - body)


def _scalp() -> np.ndarray:
    """Shaded as a dome, without the source's shine and wrinkles."""
    dome = -0.3 * ramp(np.hypot(SIDE / 72, np.minimum(Y - 105, 0) / 88), 0.55, 1.15)
    return dome + 0.035 * blur(np.random.default_rng(0).standard_normal(X.shape), 0.7)


def _skull(shape: MeanShape, rng: np.random.Generator) -> np.ndarray:
    width, height, squareness = rng.uniform(67, 69.5), rng.uniform(70, 80), rng.uniform(2.1, 2.4)
    radius = ((SIDE / width) ** squareness + (np.abs(Y - 102) / height) ** squareness) ** (1 / squareness)
    return np.maximum(shape.face, ramp(radius, 1.012, 0.988))


def _stubble(head: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A shaved scalp. Photos of one give no clean mask, so its hairline is drawn."""
    hairline = rng.uniform(52, 62) + rng.uniform(-4, 6) * (SIDE / 45) ** 2 + 66 * ramp(SIDE, 40, 70) ** 1.5
    dots = blur(rng.standard_normal(X.shape), 0.55)
    cover = ramp(Y - hairline, 6, -9) * ramp(Y + 2.5 * np.maximum(SIDE - 63, 0), 135, 112)
    return head * cover * np.clip(0.55 + 0.22 * dots, 0, 1)
