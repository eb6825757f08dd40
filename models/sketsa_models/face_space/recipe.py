"""A recipe: all that decides a composite's pixels, given its release."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, StringConstraints, ValidationError

from sketsa_models.errors import InvalidRecipe
from sketsa_models.face_space.layout import MAX_DIAL, NOISE
from sketsa_models.imaging.colors import color_of

COLOR_ATTRIBUTES = ("skin", "hair_color", "eye_color")

Color = Annotated[str, StringConstraints(pattern=r"^#[0-9a-f]{6}$")]
Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Pixel = Annotated[int, Field(ge=0, le=255)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Stamp(_Strict):
    """A mark on the mean shape. Smaller x is toward the person's right."""

    kind: str
    x: Pixel
    y: Pixel


class Latent(_Strict):
    parts: dict[str, Annotated[int, Field(ge=0)]]
    dials: dict[str, Annotated[float, Field(ge=-MAX_DIAL, le=MAX_DIAL)]]
    noise: Annotated[list[Annotated[float, Field(ge=-4, le=4)]], Field(min_length=NOISE, max_length=NOISE)]
    marks: Annotated[list[Stamp], Field(max_length=64)] = []


class Colors(_Strict):
    """Without a skin color the photo is grayscale. Without another color, the network guesses it."""

    skin: Color | None = None
    hair: Color | None = None
    eye: Color | None = None

    @classmethod
    def of(cls, attributes: Mapping[str, str]) -> "Colors":
        return cls(**{name.removesuffix("_color"): color_of(name, attributes.get(name)) for name in COLOR_ATTRIBUTES})


class Recipe(_Strict):
    """It holds a latent when the face came from words, or the SHA-256 of the drawing that it came from."""

    version: Literal[1] = 1
    release: str
    attributes: dict[str, Any] = {}
    colors: Colors = Colors()
    latent: Latent | None = None
    upload_sha256: Digest | None = None
    upload_face: PositiveInt | None = None

    @classmethod
    def parse(cls, recipe: "Recipe | dict[str, Any] | str | bytes") -> "Recipe":
        try:
            return cls.model_validate_json(recipe) if isinstance(recipe, str | bytes) else cls.model_validate(recipe)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))[:80] or "its text"
            raise InvalidRecipe(f"This is not a recipe that Sketsa can draw; {where}: {first['msg']}.") from error
