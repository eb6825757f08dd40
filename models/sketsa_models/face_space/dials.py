"""The dial settings that attribute words stand for."""

import numpy as np

from sketsa_models.description.schema import CHOICES

# These attributes list their values from low to high, and have a dial of the same name.
_SCALES = ("build", "eye_size", "eye_spacing", "eye_slant", "brow_height", "brow_thickness", "nose_length",
           "nose_width", "nose_bridge", "lips", "lip_curve", "jaw", "cheekbones")  # fmt: skip

# Later attributes win, so a stated jaw overrides the one that the face shape implies.
SETTINGS: dict[str, dict[str, dict[str, float]]] = {
    "face_shape": {
        "oval": {"face_length": 0.25, "cheek_fullness": 0, "forehead_width": 0, "jaw": -0.3, "chin_width": -0.2},
        "round": {"face_length": -0.7, "cheek_fullness": 0.9, "forehead_width": 0, "jaw": 0, "chin_width": 0.3},
        "square": {"face_length": -0.3, "cheek_fullness": -0.3, "forehead_width": 0.6, "jaw": 1.0, "chin_width": 0.7},
        "long": {"face_length": 1.1, "cheek_fullness": 0, "forehead_width": 0, "jaw": 0},
        "heart": {"face_length": 0, "cheek_fullness": 0, "forehead_width": 1.1, "jaw": -0.55, "chin_width": -0.6},
    },
    **{name: {word: {name: step - 1.0} for step, word in enumerate(CHOICES[name])} for name in _SCALES},
    # An outline narrows less far than it widens before it stops looking human.
    "build": {"thin": {"build": -0.7}, "medium": {"build": 0.0}, "heavy": {"build": 0.9}},
    "jaw": {"narrow": {"jaw": -0.65}, "medium": {"jaw": 0.0}, "wide": {"jaw": 1.0}},
    "chin": {
        "square": {"chin_width": 1.2},
        "pointed": {"chin_width": -0.85},
        "long": {"chin_length": 1.1},
        "protruding": {"chin_protrusion": 1.0},
        "dimpled": {"chin_dimple": 1.0},
        "round": {"chin_width": 0.1, "chin_length": -0.4},
    },
    "ears": {
        "small": {"ear_size": -1.0},
        "medium": {"ear_size": 0.0},
        "large": {"ear_size": 1.2},
        "protruding": {"ear_protrusion": 1.0},
    },
    "mouth": {"open": {"mouth_open": 1.0}, "closed": {"mouth_open": 0.0}},
    "forehead": {"wrinkled": {"forehead_lines": 1.0}, "plain": {"forehead_lines": -1.0}},
    "eye_color": {
        color: {"eye_lightness": lightness}
        for color, lightness in zip(CHOICES["eye_color"], (-1.0, -0.5, 0.2, 0.5, 0.8, 0.8), strict=True)
    },
    "hair_color": {
        color: {"hair_lightness": lightness}
        for color, lightness in zip(CHOICES["hair_color"], (-1.0, -0.4, 0.38, -0.05, 0.2, 0.55), strict=True)
    },
}

# Unstated, these vary from candidate to candidate, but stay short of what a witness would remark on.
OPEN_DIALS = (*(name for name in _SCALES if name != "lip_curve"), "face_length", "cheek_fullness", "forehead_width",
              "chin_width", "chin_length", "ear_size")  # fmt: skip


# These all move the face's outline, so their effects add up.
_OUTLINE_DIALS = ("build", "jaw", "cheek_fullness", "chin_width", "chin_length", "face_length", "ear_size")


def open_dials(rng: np.random.Generator) -> dict[str, float]:
    return {name: rng.uniform(-1, 1) * (0.27 if name in _OUTLINE_DIALS else 0.48) for name in OPEN_DIALS}
