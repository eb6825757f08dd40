"""The attributes of a face. The reader, the interfaces and the models all derive from these tables."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sketsa_models.errors import UnknownAttribute, UnknownValue

SCHEMA_VERSION = 1

# Stated attributes only. A value is a word, or a list of words for alternatives;
# `age` is [low, high] and `marks` is a list of {kind, place, side}.
Attributes = dict[str, Any]

CHOICES: dict[str, tuple[str, ...]] = {
    "sex": ("male", "female"),
    "appearance": (
        "southeast_asian",
        "east_asian",
        "south_asian",
        "african",
        "european",
        "middle_eastern",
        "latin_american",
    ),
    "build": ("thin", "medium", "heavy"),
    "face_shape": ("oval", "round", "square", "long", "heart"),
    "skin": ("pale", "fair", "medium", "tan", "brown", "dark"),
    "hair_length": ("bald", "shaved", "short", "medium", "long"),
    "hair_texture": ("straight", "wavy", "curly", "coily"),
    "hair_color": ("black", "brown", "blond", "red", "gray", "white"),
    "hair_style": ("parted", "swept_back", "spiky", "tied", "braided"),
    "hairline": ("receding", "fringe"),
    "facial_hair": ("none", "stubble", "mustache", "goatee", "beard"),
    "facial_hair_amount": ("thin", "thick"),
    "upper_lip": ("shaved", "mustache"),
    "eye_size": ("small", "medium", "large"),
    "eye_spacing": ("close", "medium", "wide"),
    "eye_slant": ("down", "level", "up"),
    "eye_color": ("black", "brown", "hazel", "green", "blue", "gray"),
    "brow_height": ("low", "medium", "high"),
    "brow_thickness": ("thin", "medium", "thick"),
    "nose_length": ("short", "medium", "long"),
    "nose_width": ("narrow", "medium", "wide"),
    "nose_bridge": ("flat", "medium", "high"),
    "lips": ("thin", "medium", "full"),
    "mouth": ("open", "closed"),
    "lip_curve": ("down", "neutral", "up"),
    "chin": ("square", "pointed", "long", "protruding", "dimpled", "round"),
    "jaw": ("narrow", "medium", "wide"),
    "cheekbones": ("low", "medium", "high"),
    "ears": ("small", "medium", "large", "protruding"),
    "forehead": ("wrinkled", "plain"),
    "eyewear": ("none", "glasses", "sunglasses"),
    "headwear": ("none", "cap", "beanie", "hood", "hijab", "peci", "helmet", "hat"),
    "face_cover": ("none", "mask"),
}
MARK_KINDS = ("scar", "mole", "tattoo", "birthmark", "freckles", "acne")
MARK_PLACES = ("forehead", "brow", "eye", "cheek", "nose", "lip", "chin", "neck")
MARK_SIDES = ("left", "right")
NAMES = ("sex", "age", *(name for name in CHOICES if name != "sex"), "marks")

MAX_AGE = 120
MAX_MARKS = 20
HEX_COLOR = re.compile(r"#[0-9a-f]{6}")


def validate(attributes: Mapping[str, Any]) -> Attributes:
    """Return the attributes in their one spelling and in schema order. `None` means unstated."""
    named = {_spelling(name): value for name, value in attributes.items() if value is not None}
    for name in named:
        if name not in NAMES:
            raise UnknownAttribute(f"There is no attribute {name[:60]!r}. The attributes are: {', '.join(NAMES)}.")
    checked = {name: _checked(name, named[name]) for name in NAMES if name in named}
    return {name: value for name, value in checked.items() if value != []}


def options(value: str | Sequence[str]) -> list[str]:
    """A word, or alternatives, as a list."""
    return [value] if isinstance(value, str) else list(value)


def choice(name: str, value: object) -> str:
    """One value of the attribute `name`, in its one spelling."""
    if name != "skin":
        return _one_of(name, value, CHOICES[name])
    if HEX_COLOR.fullmatch(word := _spelling(value)):
        return word
    return _one_of(name, value, CHOICES[name], ", or a hex color such as #b07d5b")


def _checked(name: str, value: object) -> object:
    if name == "age":
        return _age(value)
    if name == "marks":
        return _marks(value)
    words = list(dict.fromkeys(choice(name, item) for item in (value if isinstance(value, list | tuple) else [value])))
    return words[0] if len(words) == 1 else words


def _age(value: object) -> list[int]:
    span = list(value) if isinstance(value, list | tuple) else [value, value]
    years = [year for year in span if type(year) is int]
    if len(span) != 2 or len(years) != 2 or not 0 <= years[0] <= years[1] <= MAX_AGE:
        raise UnknownValue(
            f"age must be whole years from 0 to {MAX_AGE}, as a number or [low, high], not {value!r:.60}."
        )
    return years


def _marks(value: object) -> list[dict[str, str | None]]:
    if not isinstance(value, list | tuple) or len(value) > MAX_MARKS:
        raise UnknownValue(f"marks must be a list of at most {MAX_MARKS} objects with kind, place and side.")
    return [_mark(mark) for mark in value]


def _mark(mark: object) -> dict[str, str | None]:
    if not isinstance(mark, Mapping) or not mark.keys() <= {"kind", "place", "side"}:
        raise UnknownValue(f"A mark is an object with kind, place and side, not {mark!r:.60}.")
    place, side = mark.get("place"), mark.get("side")
    return {
        "kind": _one_of("A mark's kind", mark.get("kind"), MARK_KINDS),
        "place": None if place is None else _one_of("A mark's place", place, MARK_PLACES),
        "side": None if side is None else _one_of("A mark's side", side, MARK_SIDES),
    }


def _one_of(what: str, value: object, allowed: Sequence[str], also: str = "") -> str:
    if (word := _spelling(value)) not in allowed:
        raise UnknownValue(f"{what} cannot be {value!r:.60}. It takes: {', '.join(allowed)}{also}.")
    return word


def _spelling(word: object) -> str:
    return re.sub(r"[\s-]+", "_", str(word).strip().lower())
