"""Decide which of the people in a text is the suspect, and refuse a text that describes two."""

from itertools import pairwise

from sketsa_models.description.grammar.features import OTHER, statements
from sketsa_models.description.grammar.people import Person, follow_people
from sketsa_models.description.grammar.settling import Verdict
from sketsa_models.description.grammar.several import are_apart, contradicts_as_two, offenders_are_several, parts_of
from sketsa_models.description.grammar.word import MODIFIER, OBJECT, QUALITY, Word
from sketsa_models.errors import SeveralSuspects

_SEVERAL = "The text describes more than one suspect. Give one description for each person."


def find_suspect(words: list[Word]) -> list[Person]:
    """Clear `of_suspect` on every word that is about someone else. Gives everyone in the text."""
    people = follow_people(words)
    weights = {person: _weight(person) for person in people if person.standing != "other"}
    described = [person for person, weight in weights.items() if weight]
    singles = [person for person in weights if person.standing != "group"]
    further = [person for person in described if person.standing == "second"]
    only_a_group = bool(described) and all(person.standing == "group" for person in described)
    a_pair = any(person.paired for person in described) and sum(person.paired for person in weights) > 1
    if (further and len(described) > 1) or only_a_group or a_pair:
        raise SeveralSuspects(_SEVERAL)
    anchor = (
        further[0] if further else max(singles, key=lambda person: _rank(person, weights[person]), default=Person())
    )
    same = {anchor}
    sex, ages = anchor.sex, _ages(anchor)
    for person in sorted(singles, key=lambda person: -weights[person]):
        if person is anchor or person.standing == "second":
            continue
        if _is_same(person, anchor, sex, ages):
            same.add(person)
            sex = sex or person.sex
        elif weights[person] and _is_also_suspect(person, anchor, weights):
            raise SeveralSuspects(_SEVERAL)
    for person in people:
        for word in person.words:
            word.of_suspect = person in same
    if weights.get(anchor) and any(_joins_in(person) and _weight(person) for person in people):
        raise SeveralSuspects(_SEVERAL)
    _keep_one_part(words, people)
    return people


def refuse_two_descriptions(verdicts: list[Verdict], people: list[Person]) -> None:
    if contradicts_as_two(verdicts, people):
        raise SeveralSuspects(_SEVERAL)


def _joins_in(person: Person) -> bool:
    """True of the suspect's relative or friend who offends too: "her boyfriend stole my wallet"."""
    noun = person.noun
    if person.standing != "other" or noun is None or not (person.offends and person.related):
        return False
    return any(word.has("offends") and any(near.among({"my", "me"}) for near in word.after(3)) for word in person.words)


def _keep_one_part(words: list[Word], people: list[Person]) -> None:
    several = offenders_are_several(people)
    parts = parts_of(words, people, several)
    described = [part for part in parts if any(_describes(word) and not word.unseen for word in part.words)]
    if any(are_apart(earlier, later, several) for earlier, later in pairwise(described)):
        raise SeveralSuspects(_SEVERAL)
    if not described or (label := described[-1].label) is None:
        return
    for part in parts:
        # An undescribed second suspect must not lend the first a sex or a height.
        if part.label and part.label.name != label.name:
            for word in part.words:
                word.of_suspect = False


def _weight(person: Person) -> int:
    """How much is said about the person's looks, beyond their sex."""
    return sum(_describes(word) for word in person.words if not word.unseen)


def _describes(word: Word) -> bool:
    if word.among({"thing", "mark", "always"}):
        return True
    noun = word.previous_past(MODIFIER | {"be"}) if word.noun_first else word.next_past(MODIFIER)
    if word.has("alone") and not noun.among(OBJECT | {"unknown"}):
        return word.key("alone") != OTHER
    return word.among(QUALITY) and (noun.has("part") or word.previous_past(MODIFIER | {"be"}).has("part"))


def _rank(person: Person, weight: int) -> tuple[bool, bool, int, bool]:
    return person.standing == "suspect", person.offends and bool(weight or person.sex), weight, bool(person.sex)


def _ages(person: Person) -> tuple[int, int] | None:
    for word in person.words:
        if years := statements(word.key("always")).get("age"):
            return int(years[0]), int(years[1])
    return None


def _is_same(person: Person, anchor: Person, sex: str, ages: tuple[int, int] | None) -> bool:
    if person.noun is None:
        # A stray "she" in a text about a man is a contradiction to report, unless it is someone's doing.
        return person.suits(sex) or not person.acts
    if not person.suits(sex) or (person.child != anchor.child and anchor.noun is not None and bool(sex or ages)):
        return False
    own_ages = _ages(person)
    if not person.indefinite or anchor.noun is None:
        return True
    if ages and own_ages and (own_ages[1] < ages[0] or ages[1] < own_ages[0]):
        return False
    if person.offends or not person.acts:
        return True
    # Someone who does something harmless is a bystander if they enter late, or a victim if a report gives their age.
    return person.noun.start < anchor.noun.start and not (own_ages and anchor.standing == "suspect")


def _is_also_suspect(person: Person, anchor: Person, weights: dict[Person, int]) -> bool:
    if not weights.get(anchor) or (person.noun is None and weights[person] < 2):
        return False
    if person.offends:
        return True
    if anchor.standing == "suspect" or anchor.offends:
        return not person.acts and weights[person] > 1
    return 2 * weights[person] >= weights[anchor] and (not person.acts or weights[person] > 1)
