"""Patches with no face that the finder takes for one. Random clutter is too easy to teach the inspector much."""

import cv2
import numpy as np
import torch
from torch import nn

from sketsa_models.imaging.finder import propose
from sketsa_models.imaging.frame import SIZE
from sketsa_models.imaging.pose import Pose
from sketsa_models.imaging.shapes import X, Y, mix, ramp, to_bytes
from sketsa_models.imaging.views import edge_color, view
from sketsa_models.training.framer.clutter import Rng, noise
from sketsa_models.training.framer.samples import DECOY, Samples

_PER_SHEET = 2
_ANY_LOGIT = -6.0


@torch.no_grad()
def find_decoys(finder: nn.Module, samples: Samples, sheets: int, rng: Rng) -> list[np.ndarray]:
    def run(inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {"proposals": finder(torch.from_numpy(inputs["page"])).numpy()}

    finder.eval()
    decoys = []
    for _ in range(sheets):
        sheet = _collage(samples, rng)
        # Searching at half size keeps the decoys as sharp as the faces; else blur would give them away.
        for pose in propose(cv2.pyrDown(sheet), run, _ANY_LOGIT)[:_PER_SHEET]:
            decoys.append(view(sheet, Pose(2 * pose.eyes, 2 * pose.step), DECOY, edge_color(sheet)))
    return decoys


def _collage(samples: Samples, rng: Rng) -> np.ndarray:
    pool = samples.papers if rng.random() < 0.3 else samples.scenes
    under, over = (_stretched(pool[rng.integers(len(pool))], rng) for _ in range(2))
    kind = rng.random()
    if kind < 0.3:
        sheet = mix(under, over, ramp(noise(rng, 5), 0, 0.1))
    elif kind < 0.5:  # a round object, such as a coin or a plate
        radius = np.hypot(X - 128, (Y - 128) * rng.uniform(0.7, 1.1)) / rng.uniform(35, 110)
        sheet = mix(mix(rng.random(), under, rng.random(1, np.float32)), over, ramp(radius, 1, 0.96))
    else:
        sheet = under * over ** rng.uniform(0, 1)
    if rng.random() < 0.2:
        sheet[:, SIZE // 2 :] = sheet[:, SIZE // 2 - 1 :: -1]
    return to_bytes(sheet / (sheet.max() + 0.01))


def _stretched(sheet: np.ndarray, rng: Rng) -> np.ndarray:
    move = cv2.getRotationMatrix2D(rng.uniform(64, 192, 2).tolist(), rng.uniform(0, 360), 2 ** rng.uniform(-0.8, 1))
    move[0] *= 1 if rng.random() < 0.7 else rng.uniform(1, 5)
    return cv2.warpAffine(sheet, move, (SIZE, SIZE), borderMode=cv2.BORDER_REFLECT) / np.float32(255)
