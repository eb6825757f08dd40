"""A latent as the sketch graph's input arrays."""

import numpy as np

from sketsa_models.errors import InvalidRecipe
from sketsa_models.face_space.catalog import Catalog
from sketsa_models.face_space.layout import DIALS, PARTS
from sketsa_models.face_space.recipe import Latent


def graph_inputs(latent: Latent, catalog: Catalog) -> dict[str, np.ndarray]:
    """For one face, without the batch dimension."""
    if latent.parts.keys() != set(PARTS) or latent.dials.keys() != set(DIALS):
        raise InvalidRecipe("The recipe's parts and dials are not those of its release.")
    sizes = {"head": len(catalog.heads), "group": len(catalog.groups)}
    sizes |= {part: len(names) for part, names in catalog.layers.items()}
    for part, number in latent.parts.items():
        if number >= sizes.get(part, len(catalog.faces)):
            raise InvalidRecipe(f"The recipe's release has no {part} number {number}.")
    if any(mark.kind not in catalog.stamps for mark in latent.marks):
        raise InvalidRecipe(f"A mark's kind must be one of: {', '.join(catalog.stamps)}.")
    marks = [(catalog.stamps.index(mark.kind), mark.x, mark.y) for mark in latent.marks]
    return {
        "parts": np.array([latent.parts[part] for part in PARTS], np.int64),
        "dials": np.array([latent.dials[dial] for dial in DIALS], np.float32),
        "noise": np.array(latent.noise, np.float32),
        "marks": np.array(marks or [(catalog.stamps.index("none"), 0, 0)], np.int64),
    }
