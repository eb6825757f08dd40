"""Training photos made fit to learn from: evenly lit, with masks for what may be recolored."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from sketsa_models.imaging import mesh
from sketsa_models.imaging.colors import LUMA
from sketsa_models.imaging.pencil import BLACK_FLOOR
from sketsa_models.imaging.shapes import X, Y, blob, blur, depth, disc, masked_blur, polygon, ramp, to_bytes
from sketsa_models.training.faces import Face


@dataclass(frozen=True)
class Portrait:
    """Planes of floats from 0 to 1. `whites` are the eyeballs and teeth; `beard` is apart from `hair`."""

    photo: np.ndarray
    matte: np.ndarray
    skin: np.ndarray
    hair: np.ndarray
    beard: np.ndarray
    cloth: np.ndarray
    iris: np.ndarray
    whites: np.ndarray
    brows: np.ndarray

    def save(self, path: Path) -> None:
        photo, *masks = vars(self).values()
        np.save(path, to_bytes(np.stack([*photo.transpose(2, 0, 1), *masks])))

    @classmethod
    def load(cls, path: Path) -> "Portrait":
        planes = np.load(path).astype(np.float32) / 255
        return cls(cv2.merge(list(planes[:3])), *planes[3:])


def make_portrait(face: Face, regions: np.ndarray) -> Portrait:
    points = face.landmarks
    skin, hair, cloth = regions.transpose(2, 0, 1)
    eyes = np.max([polygon(points[eye]) for eye in mesh.EYES], axis=0)
    whites = blur(eyes + polygon(points[mesh.MOUTH_OPENING]), 0.8)
    iris = eyes * sum(
        disc(points[c], np.linalg.norm(points[rim] - points[c], axis=1).mean()) for c, *rim in mesh.IRISES
    )
    pupils = sum(disc(points[center], 2.0) for center, *_ in mesh.IRISES)
    brows = blur(np.max([polygon(points[brow]) for brow in mesh.BROWS], axis=0), 1.5)
    lips = blur(polygon(points[mesh.LIPS]), 1)

    plain_skin = skin * (1 - whites) * (1 - brows) * (1 - lips)
    log_photo = _even_light(np.log(face.photo() / np.float32(255) + BLACK_FLOOR), plain_skin, skin)
    gray = log_photo @ LUMA - median_color(log_photo, cheeks(skin)) @ LUMA
    beard = _beard(face, log_photo, gray, skin) * (1 - lips) * (1 - whites)
    frames = np.zeros_like(gray)
    if face.labels["eyewear"] != "none":
        frames = ramp(gray, -0.6, -1.0) * ramp(np.abs(Y - 123), 26, 20) * skin
    return Portrait(
        photo=np.exp(log_photo) - BLACK_FLOOR,
        matte=ramp(regions.sum(axis=2), 0.3, 0.95),
        skin=skin * (1 - whites) * (1 - beard) * (1 - frames),
        hair=hair,
        beard=beard,
        cloth=cloth,
        iris=blur(iris * (1 - pupils), 0.6) * (face.labels["eyewear"] != "sunglasses"),
        whites=whites,
        brows=brows,
    )


def usefulness(face: Face, portrait: Portrait) -> int:
    """How often the portrait is drawn in training: never with a failed matte, seldom in harsh light."""
    corners = portrait.matte[:150, np.r_[:20, -20:0]].mean()
    if np.abs(portrait.matte - face.matte())[:220].mean() > 0.06 or (
        corners > 0.03 and face.labels["hair_length"] in ("bald", "shaved", "short")
    ):
        return 0
    gray = np.log(portrait.photo @ LUMA + BLACK_FLOOR)
    harshness = gray[portrait.skin * blob(128, 145, 45, 50) > 0.55].std()
    return 1 + int(harshness < 0.36) + 2 * int(harshness < 0.28) + (face.labels["grade"] == "A")


def cheeks(skin: np.ndarray) -> np.ndarray:
    return skin * (np.abs(Y - 150) < 16) * (np.abs(X - 128) < 44)


def median_color(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return np.median(image[mask >= 0.7 * mask.max()], axis=0)


def _even_light(log_photo: np.ndarray, plain_skin: np.ndarray, skin: np.ndarray) -> np.ndarray:
    """Side light is the part of the broad shading that is not symmetric; colored light is broad chroma."""
    broad = np.stack([masked_blur(log_photo[..., c], plain_skin + 1e-4, 11) for c in range(3)], axis=-1)
    broad -= median_color(log_photo, cheeks(skin))
    shade = broad @ LUMA
    side = (shade - shade[:, ::-1]) / 2
    unwanted = (0.85 * side + 0.3 * (shade - side))[..., None] + 0.6 * (broad - shade[..., None])
    return log_photo - unwanted * blur(skin, 1.5)[..., None]


def _beard(face: Face, log_photo: np.ndarray, gray: np.ndarray, skin: np.ndarray) -> np.ndarray:
    if face.labels["facial_hair"] in ("none", "stubble"):
        return np.zeros_like(gray)
    points = face.landmarks
    cheek_line = points[mesh.NOSE_BASE, 1] + 2 - 0.6 * np.maximum(np.abs(X - 128) - 42, 0)
    zone = ramp(Y - cheek_line, 0, 5) * ramp(depth(polygon(points[mesh.OUTLINE])), -12, -4)
    warmth = log_photo[..., 0] - log_photo[..., 2]
    if face.labels["hair_color"] in ("gray", "white"):
        hairy = ramp(blur(warmth, 1) / (median_color(warmth, cheeks(skin)) + 0.05), 0.75, 0.4)
    else:
        hairy = ramp(blur(gray, 0.8), -0.4, -1.0)
    return zone * skin * hairy
