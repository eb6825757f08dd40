"""Which of a recipe's parts, dials and colors make each feature of a face."""

from collections.abc import Mapping
from dataclasses import dataclass

from sketsa_models.errors import InvalidArgument
from sketsa_models.face_space.layout import MAX_DIAL
from sketsa_models.face_space.recipe import Latent, Recipe


@dataclass(frozen=True)
class Feature:
    parts: tuple[str, ...] = ()
    dials: tuple[str, ...] = ()
    colors: tuple[str, ...] = ()


# These are what a witness can lock.
FEATURES = {
    "hair": Feature(("head", "headwear"), ("hair_lightness",), ("hair",)),
    "outline": Feature(
        dials=("build", "face_length", "cheek_fullness", "forehead_width", "jaw", "cheekbones", "chin_width",
               "chin_length", "chin_protrusion", "chin_dimple", "ear_size", "ear_protrusion"),
    ),
    "eyes": Feature(
        ("eyes", "eyewear"),
        ("eye_size", "eye_spacing", "eye_slant", "eye_lightness", "brow_height", "brow_thickness"),
        ("eye",),
    ),
    "nose": Feature(("nose",), ("nose_length", "nose_width", "nose_bridge")),
    "mouth": Feature(("mouth",), ("lips", "lip_curve", "mouth_open")),
    "facial_hair": Feature(("mustache", "beard")),
    "age": Feature(("elder",), ("age", "forehead_lines")),
}  # fmt: skip


def latent_of(recipe: Recipe) -> Latent:
    if recipe.latent is None:
        raise InvalidArgument("An artist's drawing can only be colored. This needs a face that was made from a grid.")
    return recipe.latent


def with_latent(recipe: Recipe, **changes: object) -> Recipe:
    return recipe.model_copy(update={"latent": latent_of(recipe).model_copy(update=changes)})


def with_dials(recipe: Recipe, dials: Mapping[str, float]) -> Recipe:
    kept = {name: round(min(max(float(value), -MAX_DIAL), MAX_DIAL), 3) for name, value in dials.items()}
    return with_latent(recipe, dials=latent_of(recipe).dials | kept)


def with_parts(recipe: Recipe, parts: Mapping[str, int]) -> Recipe:
    return with_latent(recipe, parts=latent_of(recipe).parts | dict(parts))


def borrowing(recipe: Recipe, lender: Recipe, feature: Feature) -> Recipe:
    own, lent = latent_of(recipe), latent_of(lender)
    parts = own.parts | {name: lent.parts[name] for name in feature.parts}
    dials = own.dials | {name: lent.dials[name] for name in feature.dials}
    colors = recipe.colors.model_copy(update={name: getattr(lender.colors, name) for name in feature.colors})
    return with_latent(recipe, parts=parts, dials=dials).model_copy(update={"colors": colors})
