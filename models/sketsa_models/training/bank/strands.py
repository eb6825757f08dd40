"""Hair as an artist draws it: strokes along the way it grows, the same contrast whatever its color was."""

import cv2
import numpy as np

from sketsa_models.imaging.shapes import X, Y, blur, depth, masked_blur, mix, ramp

_STRAND_CONTRAST, _SHEEN_CONTRAST, _STROKE_CONTRAST = 0.18, 0.3, 0.17


class Growth:
    """The direction of the hair at each pixel, from the structure tensor of its texture."""

    def __init__(self, gray: np.ndarray, hair: np.ndarray) -> None:
        weight = ramp(depth(hair), 0, 4) + 1e-3
        dx, dy = cv2.Scharr(gray, cv2.CV_32F, 1, 0), cv2.Scharr(gray, cv2.CV_32F, 0, 1)
        energy = blur(dx**2 + dy**2, 2) + 1e-3
        along, across = (masked_blur(term / energy, weight, 4.5) for term in (dx**2 - dy**2, 2 * dx * dy))
        angle = np.arctan2(across, along) / 2
        self._x, self._y = -np.sin(angle), np.cos(angle)

    def combed(self, image: np.ndarray, reach: int) -> np.ndarray:
        steps = range(-reach, reach + 1)
        samples = [
            cv2.remap(image, X + t * self._x, Y + t * self._y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for t in steps
        ]
        return np.average(samples, axis=0, weights=[reach + 1 - abs(t) for t in steps]).astype(np.float32)


def strokes(growth: Growth, reach: int, seed: int) -> np.ndarray:
    """Streaks of unit spread."""
    streaks = growth.combed(blur(np.random.default_rng(seed).standard_normal(X.shape), 0.55), reach)
    return streaks / streaks.std()


def feathered(hair: np.ndarray, growth: Growth, streaks: np.ndarray, reach: int) -> np.ndarray:
    """A hairline that ends in wisps instead of a cut."""
    soft = blur(growth.combed(hair, reach), 0.9)
    # Hanging hair thins out over a longer way, since the source's may end at its collar or its frame.
    ends = cv2.GaussianBlur(hair, (0, 0), sigmaX=1.2, sigmaY=7, borderType=cv2.BORDER_REPLICATE)
    hanging = ramp(Y, 195, 220)
    soft = mix(soft, np.minimum(soft, ends), hanging)
    return ramp(soft + mix(0.6, 1.1, hanging) * streaks * soft * (1 - soft), 0.05, 0.95)


def texture(gray: np.ndarray, hair: np.ndarray, streaks: np.ndarray) -> np.ndarray:
    into_hair = depth(hair)
    solid = ramp(into_hair, 0.5, 3) + 1e-4
    near, far = masked_blur(gray, solid, 2.2), masked_blur(gray, solid, 22)

    def evened(detail: np.ndarray, contrast: float, most: float) -> np.ndarray:
        spread = np.sqrt(masked_blur(detail**2, solid, 12)) + 1e-4
        return 2.2 * contrast * np.tanh(detail * np.minimum(1 / spread, most / contrast) / 2.2)

    own = evened((gray - near) * ramp(into_hair, -1, 3), _STRAND_CONTRAST, 3.5)
    # Strokes make up for what the photo lost in shadow.
    missing = ramp(np.sqrt(blur(own**2, 4)), _STRAND_CONTRAST, 0.04)
    return own + evened(near - far, _SHEEN_CONTRAST, 2) + _STROKE_CONTRAST * mix(0.5, 1.0, missing) * streaks
