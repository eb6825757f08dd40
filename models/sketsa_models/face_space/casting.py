"""Chooses which heads and faces of the bank a composite is blended from."""

from collections import Counter
from collections.abc import Set

import numpy as np

from sketsa_models.description.schema import Attributes, options
from sketsa_models.face_space.catalog import Catalog, Head, Person

# Who may stand in when an appearance has too few sources of its own, and how reluctantly.
_KIN = {
    "southeast_asian": {"east_asian": 2.0, "latin_american": 4.5, "south_asian": 5.0},
    "east_asian": {"southeast_asian": 2.5},
    "south_asian": {"middle_eastern": 3.0, "latin_american": 3.5},
    "middle_eastern": {"south_asian": 3.0, "latin_american": 3.0, "european": 5.0},
    "latin_american": {"middle_eastern": 3.0, "south_asian": 4.0, "european": 4.5, "southeast_asian": 4.5},
    "european": {"latin_american": 6.0},
    "african": {},
}
_STRANGER = 11.0
# Far above every preference: a stated trait is never traded for one, nor for variety.
_STATED = {"hair_length": 8000.0, "hair_texture": 4000.0, "hairline": 2000.0, "hair_style": 1000.0}
_HEAD_REPEAT = 25.0
_USUAL_LENGTHS = {"male": {"short": 0, "shaved": 1, "bald": 12, "medium": 7, "long": 30},
                  "female": {"long": 0, "medium": 0, "short": 3, "shaved": 60, "bald": 60}}  # fmt: skip


class Casting:
    """Casts one grid, candidate after candidate, remembering who it has used."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._heads_used: Counter[int] = Counter()
        self._faces_used: Counter[tuple[str, int]] = Counter()

    def head(
        self, person: Person, stated: Attributes, marked: Set[tuple[str, str | None]], rng: np.random.Generator
    ) -> int:
        wanted = {name: options(stated[name]) for name in _STATED if name in stated}
        costs = [
            _hair_cost(head, person, wanted, stated)
            + 600 * (not marked.isdisjoint(head.covers))
            + _HEAD_REPEAT * min(self._heads_used[number], 20)
            for number, head in enumerate(self._catalog.heads)
        ]
        self._heads_used[chosen := _cheapest(costs, rng)] += 1
        return chosen

    def faces(self, person: Person, rng: np.random.Generator) -> dict[str, int]:
        distances = np.array([_distance(face.person, person) for face in self._catalog.faces])
        chosen: dict[str, int] = {}
        for part in ("average", "eyes", "nose", "mouth", "elder"):
            unfit = np.array([1000.0 * (part not in face.parts) for face in self._catalog.faces])
            costs = unfit + distances * (0.3 if part == "elder" else 1)
            costs[list(chosen.values())] += 8
            # A mild cost only: a steep one would drive a long grid away from the stated appearance.
            for used_part, number in self._faces_used:
                costs[number] += 2.5 if used_part == part else 0.5
            chosen[part] = _cheapest(costs, rng)
        self._faces_used.update(chosen.items())
        return chosen


def _cheapest(costs: list[float] | np.ndarray, rng: np.random.Generator) -> int:
    return int(np.argmin(costs - 1.2 * rng.gumbel(size=len(costs))))


def _distance(source: Person, wanted: Person) -> float:
    kin = 0 if source.appearance == wanted.appearance else _KIN[wanted.appearance].get(source.appearance, _STRANGER)
    # Wrinkles can be added to a younger source more easily than taken from an older one.
    years = source.age - wanted.age
    return kin + 14 * (source.sex != wanted.sex) + min((years / 8) ** 2 if years > 0 else -years / 9, 14)


def _hair_cost(head: Head, person: Person, wanted: dict[str, list[str]], stated: Attributes) -> float:
    hair = head.hair
    cost = sum(_STATED[name] for name, words in wanted.items() if hair.get(name) not in words)
    if "hair_length" not in wanted:
        cost += _USUAL_LENGTHS[person.sex][hair["hair_length"]]
        cost += 900 * (
            hair["hair_length"] == "bald" and ("hair_color" in stated or stated.get("headwear", "none") != "none")
        )
    if "hair_texture" not in wanted and (texture := hair.get("hair_texture")):
        coily = texture == "coily"
        cost += (
            40 * (not coily and person.sex == "male") + 12 * (not coily)
            if person.appearance == "african"
            else 60 * coily
        )
        cost += 4 * (texture == "curly")
    if "hair_style" not in wanted:
        cost += 30 * (hair.get("hair_style") == "braided")
        cost += 30 * (hair.get("hair_style") == "tied" and "hair_length" in wanted)
    if "hairline" not in wanted:
        cost += (hair.get("hairline") == "receding") * (40 if person.sex == "female" or person.age < 40 else 1)
        brow_matters = stated.get("headwear", "none") != "none" or not stated.keys().isdisjoint(
            {"forehead", "brow_height", "brow_thickness"}
        )
        cost += (hair.get("hairline") == "fringe") * (200 if brow_matters else 1 + 4 * (person.age > 45))
    # Nothing may show from under a hijab or a helmet.
    cost += 20000 * (stated.get("headwear") in ("hijab", "helmet") and hair["hair_length"] != "bald")
    cost += 200 * ("ears" in stated and not head.ears_show)
    return cost + 9 * (head.person.sex != person.sex) + abs(head.person.age - person.age) / 20
