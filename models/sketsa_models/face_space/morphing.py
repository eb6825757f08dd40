"""A morph of several witnesses' composites. Their errors differ, so the mean tends to be nearer than each."""

from collections.abc import Sequence

import numpy as np

from sketsa_models.face_space.features import Feature, borrowing, latent_of, with_dials, with_latent
from sketsa_models.face_space.layout import SHAPE_DIALS
from sketsa_models.face_space.recipe import Recipe

_TEXTURE = Feature(("average", "eyes", "nose", "mouth", "elder"))


def aligned(recipes: Sequence[Recipe]) -> list[Recipe]:
    """Each witness's inner face on the mean of their shapes, so that the sketches blend without ghosts.

    Hair, facial hair, what is worn, marks and colors cannot be averaged. They are those of the first.
    """
    latents = [latent_of(recipe) for recipe in recipes]
    dials = {name: float(np.mean([latent.dials[name] for latent in latents])) for name in SHAPE_DIALS}
    noise = np.mean([latent.noise for latent in latents], axis=0).round(3).tolist()
    shape = with_latent(with_dials(recipes[0], dials), noise=noise)
    return [borrowing(shape, recipe, _TEXTURE) for recipe in recipes]


def blended(sketches: Sequence[np.ndarray]) -> np.ndarray:
    return np.mean(sketches, axis=0).round().astype(np.uint8)
