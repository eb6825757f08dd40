"""Says what a picture without a face is, so that the refusal can tell the sender what went wrong."""

import cv2
import numpy as np

from sketsa_models.errors import BlankPage, NoFace, PageOfText

_SIDE = 1000
_INK = 0.85  # of the paper's brightness
_SPECK = 6  # pixels
_FEWEST_WORDS = 8
_MOST_POINTS = 20_000


def refusal(gray: np.ndarray) -> NoFace:
    if max(gray.shape) > _SIDE:
        size = [max(1, length * _SIDE // max(gray.shape)) for length in gray.shape[::-1]]
        gray = cv2.resize(gray, size, interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(gray, (0, 0), 0.7)
    paper = cv2.morphologyEx(soft, cv2.MORPH_CLOSE, np.ones((25, 25), np.uint8))
    ink = soft < _INK * paper.astype(np.float32) - 4
    boxes = cv2.connectedComponentsWithStats(ink.astype(np.uint8))[2][1:]
    boxes = boxes[boxes[:, cv2.CC_STAT_AREA] >= _SPECK]
    darkest, lightest = np.percentile(paper[::4, ::4], [2, 98])
    if boxes[:, cv2.CC_STAT_AREA].sum() < 3e-4 * ink.size and darkest >= 0.45 * lightest - 4:
        return BlankPage("The page is blank. Check that the side with the drawing was scanned.")
    if len(boxes) >= _FEWEST_WORDS and ink.mean() < 0.4 and _lies_in_lines(ink, np.median(boxes[:, 2:4].min(axis=1))):
        return PageOfText("The page holds text but no face. Send the page with the drawing.")
    return NoFace("No face was found. It must look straight ahead, with both eyes and the mouth in the picture.")


def _lies_in_lines(ink: np.ndarray, letter_height: float) -> bool:
    """Seen along its lines, writing is stripes of ink and paper about a letter high."""
    y, x = (places[:: 1 + len(places) // _MOST_POINTS] for places in np.nonzero(ink))
    stripiness = []
    for angle in np.radians(np.arange(0, 180, 1.5)):
        across = y * np.cos(angle) + x * np.sin(angle)
        profile = np.bincount((across - across.min()).astype(int)).astype(np.float32)[None]
        fine, broad = (
            cv2.GaussianBlur(profile, (0, 1), share * letter_height, borderType=cv2.BORDER_CONSTANT)
            for share in (0.2, 2.5)
        )
        stripiness.append(float((fine**2).sum() / (fine * broad).sum()))
    return max(stripiness) > 1.2 * float(np.median(stripiness))
