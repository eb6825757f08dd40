"""A face as an artist would draw it: unbroken strokes on clean skin, with no speckle and no stray spots."""

import cv2
import numpy as np

from sketsa_models.imaging.shapes import blur, mix


def as_strokes(face: np.ndarray, zones: np.ndarray, age: float) -> np.ndarray:
    """`face` is in log gray on the mean shape, `zones` are the bank's, and `age` is its dial."""
    skin, forehead, brows = zones[1:4]
    drawn = mix(_along_lines(face, reach=0.5, scale=1.2), _along_lines(face, reach=1.7, scale=1.8), skin)
    broad = blur(drawn, 2.0)
    detail = drawn - broad
    # Faint detail is grain on a young face, and the first of the wrinkles on an old one.
    energy, grain = blur(detail**2, 1.5), np.interp(age, [-0.5, 0.7], [0.026, 0.008])
    depth = mix(np.interp(age, [0, 1], [1.05, 1.2]), np.interp(age, [-0.6, 0.3], [0.35, 1.1]), forehead)
    drawn = broad + detail * mix(1.0, depth * energy / (energy + grain**2), skin)
    # Brows keep their hairs, and skin a trace of its grain.
    drawn = mix(drawn, face, np.maximum(0.8 * brows, 0.1))
    # What is dark on one side only is a stray hair or a shadow.
    floor = cv2.erode(blur(drawn, 1.0), np.ones((5, 5), np.uint8))[:, ::-1] - np.interp(age, [0, 1], [0.05, 0.16])
    drawn = mix(drawn, np.maximum(drawn, floor), skin)
    # This makes up for the warp, which softens.
    return (drawn + 0.5 * (drawn - blur(drawn, 0.9))).astype(np.float32)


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
