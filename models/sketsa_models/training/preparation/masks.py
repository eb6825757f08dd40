"""A first guess at a photo's backdrop, skin, hair and cloth, from masks that a release's networks already draw."""

import cv2
import numpy as np
import torch

from sketsa_models.imaging import mesh
from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.framing import Framed
from sketsa_models.imaging.pencil import pencil
from sketsa_models.imaging.shapes import X, Y, depth, polygon, ramp
from sketsa_models.networks.slim_unet import SlimUNet


@torch.no_grad()
def painted_masks(painter: SlimUNet, sketch: np.ndarray) -> np.ndarray:
    """The skin, hair, iris and matte that the photo network finds in a uint8 sketch, as (4, H, W)."""
    painting = painter(torch.tensor(sketch)[None, None] / 255, torch.zeros(1, 3, 3), torch.zeros(1, 3))
    return np.stack([cv2.resize(plane, (SIZE, SIZE)) for plane in painting.mask_logits_N4hw[0].sigmoid().numpy()])


def rough_regions(framed: Framed, landmarks: np.ndarray, painter: SlimUNet) -> np.ndarray:
    """Each pixel's shares, as (H, W, 4) in the order of `regions`. Eyes, teeth and a beard count as skin."""
    skin, hair, *_ = painted_masks(painter, pencil(framed.image, framed.matte))
    matte, inward = framed.matte / np.float32(255), depth(polygon(landmarks[mesh.OUTLINE]))
    features = ramp(inward, 4, 10) * ramp(Y, 104, 112)
    beard = hair * ramp(inward, -10, -3) * ramp(Y, 165, 180) * ramp(np.abs(X - landmarks[mesh.CHIN, 0]), 50, 38)
    skin = np.maximum(np.minimum((skin + framed.skin / np.float32(255)) / 2 + beard, 1), features)
    hair = np.minimum(hair, 1 - skin)
    return np.dstack([1 - matte, matte * skin, matte * hair, matte * (1 - skin - hair)])
