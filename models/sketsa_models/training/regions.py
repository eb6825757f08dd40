"""Splits each training photo into backdrop, skin, hair and cloth.

Landmarks and labels say where a region is certain. A linear classifier learns those places on patch
features and extends them to the whole picture; each photo's own colors then sharpen the edges.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from scipy import ndimage

from sketsa_models.imaging import mesh
from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.pencil import CHEEKS
from sketsa_models.imaging.shapes import X, Y, blur, depth, masked_blur, mix, polygon, ramp, to_bytes
from sketsa_models.training.faces import Face, at_most

BACKDROP, SKIN, HAIR, CLOTH = range(4)
_UNKNOWN = -1
_COLOR_BINS = 24
_MOST_FITTED = 600

Features = Callable[[str, np.ndarray], np.ndarray]


def write_regions(faces: Sequence[Face], features: Features, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    classifier = _fit(at_most(faces, _MOST_FITTED), features)
    for face in faces:
        photo = face.photo()
        logits = classifier(torch.from_numpy(features(face.name, photo))).detach().numpy()
        shares = sharpen(face, photo, cv2.resize(logits, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC))
        Image.fromarray(to_bytes(shares[..., 1:])).save(folder / f"{face.name}.png", compress_level=1)


def read_regions(face: Face, folder: Path) -> np.ndarray:
    """Each pixel's share of skin, hair and cloth, as (H, W, 3). The rest is backdrop."""
    return np.asarray(Image.open(folder / f"{face.name}.png"), np.float32) / 255


def _certain_places(face: Face) -> np.ndarray:
    labels, points = face.labels, face.landmarks
    person, outline = depth(face.matte()), depth(polygon(points[mesh.OUTLINE]))
    inside, (chin_x, chin_y) = person > 5, points[mesh.CHIN]
    crown = inside & (points[mesh.FOREHEAD_TOP, 1] - 24 > Y) & (np.abs(X - 128) < 60)
    beside = inside & (outline < -4)
    length, bare = labels["hair_length"], labels["headwear"] == "none"
    cropped = length in ("short", "shaved", "bald")

    places = np.full((SIZE, SIZE), _UNKNOWN)
    places[(person < -9) & (Y < 200) & (Y > 25) & (np.abs(X - 128) < 112)] = BACKDROP
    places[(outline > 9) & (Y > 128)] = SKIN
    if bare and labels["hairline"] != "fringe":
        places[(outline > 3) & (np.abs(X - 128) < (60 if cropped else 24))] = SKIN
    if labels["facial_hair"] == "none" and labels["headwear"] != "hijab":
        places[inside & (np.abs(X - chin_x) < 22) & (np.abs(Y - chin_y) < 12)] = SKIN
    if cropped:
        places[(person > 2) & (outline < -1) & (np.abs(Y - 148) < 10)] = SKIN  # ears
        places[inside & (Y > 225) & (np.abs(X - chin_x) > 66)] = CLOTH
    if not bare:
        places[crown] = CLOTH
        if labels["headwear"] == "hijab":
            places[inside & (outline < -8)] = CLOTH
    elif length == "bald":
        places[crown & (np.abs(X - 128) < 45)] = SKIN
    elif labels["hairline"] != "receding":
        places[crown & (_depth_under_open_sky(face) < 18)] = HAIR
        if length != "shaved":
            places[beside & (outline < -8) & (Y < 100) & (np.abs(X - 128) > 50)] = HAIR
        if length == "long" and not {"tied", "braids"} & set(face.extras):
            places[inside & (outline < -18) & (Y < 205)] = HAIR
    places[_bare_forehead(face) > 0.9] = SKIN
    return places


def _depth_under_open_sky(face: Face) -> np.ndarray:
    return np.cumsum(face.matte(), axis=0)


def _bare_forehead(face: Face) -> np.ndarray:
    """The mesh stops short of the hairline. Follow smooth, skin-colored pixels upward from it."""
    lab = cv2.cvtColor(face.photo(), cv2.COLOR_RGB2LAB).astype(np.float32) - np.array([0, 128, 128], np.float32)
    lightness, warmth = lab[..., 0], lab[..., 1] + lab[..., 2]
    if face.labels["headwear"] != "none":
        return np.zeros_like(lightness)
    roughness = blur(np.abs(lightness - blur(lightness, 1.3)), 1.6) / (blur(lightness, 2) + 25)
    skin_like = (blur(lightness, 0.8) > 0.58 * np.median(lightness[CHEEKS])) & (
        blur(lab[..., 1], 1.5) > 0.4 * np.median(lab[CHEEKS][..., 1])
    )
    skin_like &= blur(warmth, 1.5) < 1.5 * np.median(warmth[CHEEKS])
    fair_hair = face.labels["hair_color"] not in ("black", "brown")
    skin_like &= roughness < (0.012 if fair_hair else 0.035)
    skin_like &= (Y < 105) & (face.landmarks[mesh.FOREHEAD_TOP, 1] - 38 < Y) & (_depth_under_open_sky(face) > 10)
    skin_like &= depth(polygon(face.landmarks[mesh.OUTLINE])) > np.where(Y < 80, -38, -4)
    pieces, _ = ndimage.label(ndimage.binary_opening(skin_like, iterations=2))
    middle = pieces[80:104, 118:138]
    return blur(ndimage.binary_fill_holes(np.isin(pieces, middle[middle > 0])), 1.2)


def _fit(faces: Sequence[Face], features: Features) -> torch.nn.Linear:
    inputs, targets = [], []
    for face in faces:
        patches = features(face.name, face.photo())
        places = cv2.resize(
            _certain_places(face).astype(np.int16), patches.shape[:2], interpolation=cv2.INTER_NEAREST_EXACT
        )
        inputs.append(patches[places != _UNKNOWN])
        targets.append(places[places != _UNKNOWN])
    x, y = torch.from_numpy(np.concatenate(inputs)), torch.from_numpy(np.concatenate(targets)).long()
    weight = torch.bincount(y, minlength=4).clamp(min=1) ** -0.6
    torch.manual_seed(0)
    classifier = torch.nn.Linear(x.shape[1], 4)
    optimizer = torch.optim.AdamW(classifier.parameters(), 3e-3, weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps := 1500)
    for _ in range(steps):
        batch = torch.randint(len(x), (1024,))
        optimizer.zero_grad()
        F.cross_entropy(classifier(x[batch]), y[batch], weight).backward()
        optimizer.step()
        schedule.step()
    return classifier


def sharpen(face: Face, photo: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """From rough logits of the four regions to their shares, (H, W, 4), along the edges of the photo's colors."""
    prior = 0.6 * logits
    prior[..., BACKDROP] += 3.5 - 7 * blur(face.matte(), 2)
    inner_face = depth(polygon(face.landmarks[mesh.OUTLINE])) > 3
    prior[inner_face, BACKDROP] -= 6
    prior[inner_face & (Y > 105), CLOTH] -= 3
    prior[..., SKIN] += (5 if face.labels["hair_color"] in ("black", "gray", "white") else 2) * _bare_forehead(face)
    if face.labels["hair_length"] == "bald":
        prior[Y < 80, HAIR] -= 4
    if face.labels["headwear"] == "none":
        prior[Y < 150, CLOTH] -= 5

    lab = cv2.cvtColor(photo, cv2.COLOR_RGB2LAB).astype(np.float32)
    bins = np.clip((lab - [0, 80, 80]) / [256, 96, 96] * _COLOR_BINS, 0, _COLOR_BINS - 1).astype(int)
    color = np.ravel_multi_index(tuple(bins.transpose(2, 0, 1)), (_COLOR_BINS,) * 3)
    shares = _softmax(prior)
    for _ in range(2):
        likelihood = np.stack([_color_likelihood(color, shares[..., region] ** 3) for region in range(4)], -1)
        shares = _softmax(prior + blur(np.log(likelihood / likelihood.sum(-1, keepdims=True) + 0.01), 0.8))
    shares = _softmax(2 * np.log(blur(shares, 0.9) + 1e-6))
    shares[..., SKIN], shares[..., HAIR] = _hairline(lab, shares[..., SKIN], shares[..., HAIR])
    # Where the source picture ended, carry the last whole row down, as the photo itself does.
    widths = face.matte().sum(axis=1)
    if widths[-1] < 0.85 * widths[225:].max():
        last_row = np.flatnonzero(widths >= 0.85 * widths[225:].max())[-1] - 4
        shares[last_row:] = shares[last_row]
    return shares


def _hairline(lab: np.ndarray, skin: np.ndarray, hair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Near the border, a pixel is hair as far as its color lies toward the nearby hair's from the nearby skin's."""
    both = skin + hair
    into_hair, into_skin = depth(hair), depth(skin)
    near_skin, near_hair = (
        np.stack([masked_blur(lab[..., c], (deep > 4) + np.float32(1e-5), 9) for c in range(3)], axis=-1)
        for deep in (into_skin, into_hair)
    )
    lightness_counts_less = np.array([0.5, 1.5, 1.5], np.float32)
    gap, offset = (near_hair - near_skin) * lightness_counts_less, (blur(lab, 0.7) - near_skin) * lightness_counts_less
    along = (offset * gap).sum(-1) / ((gap**2).sum(-1) + 1)
    trust = ramp(np.linalg.norm(gap, axis=-1), 8, 20) * ramp(into_skin, -18, -11) * ramp(into_hair, -5, -1)
    hair = mix(hair, both * ramp(along, 0.25, 0.85), trust * ramp(Y, 135, 115))
    return both - hair, hair


def _color_likelihood(color: np.ndarray, weight: np.ndarray) -> np.ndarray:
    counts = np.bincount(color.ravel(), weight.ravel(), _COLOR_BINS**3).reshape((_COLOR_BINS,) * 3)
    return (ndimage.gaussian_filter(counts, 0.7).ravel() / (counts.sum() + 300) + 1e-6).astype(np.float32)[color]


def _softmax(logits: np.ndarray) -> np.ndarray:
    return torch.from_numpy(logits).softmax(-1).numpy()
