"""What a release's bank holds. Positions in these lists are the sketch graph's part numbers."""

from typing import NamedTuple

from pydantic import BaseModel

# The attributes that a head's hair may have.
HAIR_SHAPE = ("hair_length", "hair_texture", "hair_style", "hairline")


class Person(NamedTuple):
    sex: str
    appearance: str
    age: int


class Head(BaseModel, frozen=True):
    person: Person
    hair: dict[str, str]
    ears_show: bool
    # The places and sides where this hair would hide a mark.
    covers: list[tuple[str, str | None]]


class InnerFace(BaseModel, frozen=True):
    person: Person
    parts: list[str]


class Catalog(BaseModel, frozen=True):
    heads: list[Head]
    faces: list[InnerFace]
    groups: list[tuple[str, str]]
    # For each part that is a layer, what each entry shows. A name may repeat: those are its variants.
    layers: dict[str, list[str]]
    stamps: list[str]
    # Where on the mean shape a mark goes: the distance from the midline, and the height.
    places: dict[str, tuple[int, int]]
