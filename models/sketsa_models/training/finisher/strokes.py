"""A face as an artist would draw it: unbroken strokes on clean skin, with no speckle and no stray spots."""

import cv2
import numpy as np

from sketsa_models.imaging.shapes import blur, mix


def as_strokes(face: np.ndarray, skin: np.ndarray, age: float) -> np.ndarray:
    """`face` is in log gray on the mean shape, and `age` is its dial."""
    face = mix(_along_lines(face, reach=0.7, scale=1.2), _along_lines(face, reach=2.2, scale=2.0), skin)
    broad = blur(face, 2.0)
    detail = face - broad
    # Faint detail is grain on a young face, and the first of the wrinkles on an old one.
    energy, grain = blur(detail**2, 1.5), np.interp(age, [-0.5, 0.8], [0.032, 0.012])
    face = broad + detail * mix(1.0, 1.1 * energy / (energy + grain**2), skin)
    # What is dark on one side only is a stray hair or a shadow.
    floor = cv2.erode(blur(face, 1.0), np.ones((5, 5), np.uint8))[:, ::-1] - np.interp(age, [0, 1], [0.03, 0.14])
    return mix(face, np.maximum(face, floor), skin).astype(np.float32)


def _along_lines(face: np.ndarray, reach: float, scale: float) -> np.ndarray:
    """Smooths each pixel along the line that it lies on, found from the structure tensor at `scale`."""
    soft = blur(face, 0.7)
    dx, dy = cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)
    across = 0.5 * np.arctan2(2 * blur(dx * dy, scale), blur(dx * dx - dy * dy, scale))
    step_x, step_y = -np.sin(across) * reach, np.cos(across) * reach
    y, x = np.indices(face.shape, np.float32)
    steps = np.linspace(-2, 2, 7, dtype=np.float32)
    samples = [
        cv2.remap(face, x + step * step_x, y + step * step_y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        for step in steps
    ]
    return np.average(samples, axis=0, weights=np.exp(-0.5 * steps**2))
