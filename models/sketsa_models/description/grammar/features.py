"""What a quality means for a part of the face, in any language: the table in `features.toml`."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from sketsa_models.description.grammar.word import Word

# The meaning of words that belong on the bulletin but not in the face, such as "tall".
OTHER = "other"


@dataclass(frozen=True)
class Part:
    attributes: list[str] = field(default_factory=list)
    means: dict[str, str] = field(default_factory=dict)
    absent: str = ""
    place: str = ""
    needs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Features:
    parts: dict[str, Part]
    part_of_thing: dict[str, str]
    blends: list[str]
    refines: dict[str, dict[str, list[str]]]


@cache
def features() -> Features:
    tables = tomllib.loads((Path(__file__).parent.parent / "features.toml").read_text(encoding="utf-8"))
    parts = {name: Part(**part) for name, part in tables.pop("parts").items()}
    return Features(parts, **tables)


@cache
def statements(meaning: str) -> dict[str, tuple[str, ...]]:
    """Parse "hair_color=black|brown hair_length=long" into each attribute's alternatives."""
    pairs = (statement.partition("=") for statement in meaning.split())
    return {attribute: tuple(values.split("|")) for attribute, _, values in pairs}


def attribute_of(meaning: str) -> str:
    return meaning.partition("=")[0]


def is_accessory(word: Word) -> bool:
    return attribute_of(word.key("thing")) in ("headwear", "eyewear", "face_cover")


def is_facial_hair(word: Word) -> bool:
    return attribute_of(word.key("thing")) == "facial_hair"


def part_of(noun: Word) -> Part | None:
    """The part that a noun names. A ponytail takes the qualities of hair."""
    table = features()
    return table.parts.get(noun.key("part") or table.part_of_thing.get(attribute_of(noun.key("thing")), ""))


def meaning_of(part: Part, quality: Word, dimension: str = "") -> str:
    """What the quality says about the part, or an empty string if the two do not go together."""
    for meaning in quality.roles.get("beside", ()):
        if attribute_of(meaning) in part.attributes:
            return meaning
    for name in quality.roles.get("quality", ()):
        for key in (f"{name}_{dimension}", name):
            if key in part.means:
                return part.means[key]
    own = quality.key("always") or quality.key("alone")
    return own if attribute_of(own) in part.attributes else ""
