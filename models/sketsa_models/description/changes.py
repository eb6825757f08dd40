"""Reads a request to change the face on the screen: "nose a bit wider", "kurang mancung dikit", "no glasses"."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sketsa_models.description.grammar.tokens import Token, tokenize
from sketsa_models.description.grammar.vocabulary import phrases_in
from sketsa_models.description.reader import read
from sketsa_models.description.reading import Span
from sketsa_models.description.schema import Attributes
from sketsa_models.errors import SketsaError, TextTooLong

MAX_CHARACTERS = 500
_FOLDER = Path(__file__).with_name("change_words")
_LONGEST_PHRASE = 4
_STOPS = frozenset(".,;!?&\n") | {"..."}
_COMPARING = ("reverse", "lacking", "excess", "more", "enough", "comparing")
_SLIGHTLY, _STRONGLY = 0.5, 2.0
# The reader knows these in a description.
_SPOKEN = {("removing", "en"): "no", ("removing", "id"): "tanpa", ("adding", "en"): "with", ("adding", "id"): "pakai"}


@dataclass
class Changes:
    """`nudges` are in plain steps: 1 is "wider", -0.5 "a bit narrower". `years` is for "ten years older"."""

    nudges: dict[str, float] = field(default_factory=dict)
    years: int = 0
    attributes: Attributes = field(default_factory=dict)
    not_understood: list[Span] = field(default_factory=list)


class _Word(NamedTuple):
    role: str
    meaning: str
    language: str
    text: str
    start: int
    end: int


def read_changes(text: str) -> Changes:
    """A clause is taken whole or not at all, since a word that is not known could reverse it."""
    if len(text) > MAX_CHARACTERS:
        raise TextTooLong(f"A change has at most {MAX_CHARACTERS} characters.")
    changes, parts = Changes(), list[str]()
    for clause in _clauses(list(_words(tokenize(text)))):
        parts = _meanings(clause, "part") or parts
        if not _nudge(clause, parts, changes):
            _restate(text, clause, changes)
    return changes


def _nudge(clause: list[_Word], parts: list[str], changes: Changes) -> bool:
    roles = [word.role for word in clause]
    qualities = [word for word in clause if word.role in ("quality", "excess")]
    numbers = _meanings(clause, "number")
    if not qualities or {"unknown", "comparing"} & set(roles) or ("negation" in roles) != ("enough" in roles):
        return False
    # In "wider nose smaller eyes", and in "40 years old", the words do not simply add up.
    runs = [role for role, _ in groupby(role for role in roles if role in ("part", "quality", "excess"))]
    if runs.count("part") > 1 or (numbers and not _compares(clause)):
        return False
    size = _SLIGHTLY if "slightly" in roles else _STRONGLY if "strongly" in roles else 1.0
    if "reverse" in roles or "removing" in roles:
        # In "narrower, less wide" or "too wide narrower" it is not clear which word is reversed.
        if len(qualities) > 1 or roles.count("reverse") + roles.count("removing") > 1:
            return False
        size = -size
    moves = []
    for word in qualities:
        for part in parts or ["alone"]:
            sliders = _table()[part].get(word.meaning) or _table()["alone"].get(word.meaning)
            # "Thinner" is the build only where no part is named.
            if not sliders or (word.meaning not in _table()[part] and _is_of_another_part(sliders, part)):
                return False
            sign = -1 if word.role == "excess" else 1
            moves += [(name.lstrip("-"), sign * size * (-1 if name[0] == "-" else 1)) for name in sliders.split()]
    if numbers:
        if len(numbers) > 1 or [name for name, _ in moves] != ["age"]:
            return False
        changes.years += int(numbers[0]) * (1 if moves[0][1] > 0 else -1)
    else:
        for name, by in dict(moves).items():
            changes.nudges[name] = changes.nudges.get(name, 0) + by
    return True


def _is_of_another_part(sliders: str, part: str) -> bool:
    return sliders.lstrip("-") == "build" and part not in ("face", "body")


def _restate(text: str, clause: list[_Word], changes: Changes) -> None:
    """What moves no slider may name a new attribute, as a description would."""
    whole = Span(clause[0].start, clause[-1].end, text[clause[0].start : clause[-1].end])
    verbs = [word for word in clause if (word.role, word.language) in _SPOKEN]
    said = whole.text
    if verbs:
        said = f"{_SPOKEN[verbs[0].role, verbs[0].language]} {text[whole.start : verbs[0].start]}"
        said += " ".join(
            text[word.start : word.end] for word in clause if word.start > verbs[0].start and word.role != "ignored"
        )
    try:
        reading = read(said)
    except SketsaError:
        reading = None
    if _compares(clause) or not reading or not reading.attributes or reading.not_understood or reading.conflicts:
        changes.not_understood.append(whole)
    else:
        marks = changes.attributes.get("marks", []) + reading.attributes.get("marks", [])
        changes.attributes |= reading.attributes | ({"marks": marks} if marks else {})


def _compares(clause: list[_Word]) -> bool:
    """A comparison is no description: "hair too long" does not ask for long hair."""
    return any(word.role in _COMPARING or (word.role == "quality" and word.text.endswith("er")) for word in clause)


def _clauses(words: list[_Word]) -> Iterator[list[_Word]]:
    """There is one clause in "eyes and ears bigger", and there are two in "nose wider eyes smaller"."""
    clause: list[_Word] = []
    for word in words:
        roles = {each.role for each in clause}
        complete = "part" in roles and not roles.isdisjoint({"quality", "excess"})
        if word.role in ("stop", "joining") and (not clause or not roles <= {"part", "ignored", "joining"}):
            yield from filter(None, [clause])
            clause = []
        elif word.role == "part" and complete and _part_leads(clause):
            yield clause
            clause = [word]
        elif word.role != "stop":
            clause.append(word)
    yield from filter(None, [clause])


def _part_leads(clause: list[_Word]) -> bool:
    return next(word.role for word in clause if word.role in ("part", "quality", "excess")) == "part"


def _words(tokens: list[Token]) -> Iterator[_Word]:
    texts = [token.text.removesuffix("nya") if token.text not in _phrases() else token.text for token in tokens]
    at = 0
    while at < len(tokens):
        phrases = (" ".join(texts[at : at + length]) for length in range(_LONGEST_PHRASE, 0, -1))
        phrase = next((phrase for phrase in phrases if phrase in _phrases()), texts[at])
        number = phrase.isascii() and phrase.isdigit() and len(phrase) < 3
        other = "stop" if phrase in _STOPS else "number" if number else "unknown"
        last = at + phrase.count(" ")
        yield _Word(*_phrases().get(phrase, (other, phrase, "")), phrase, tokens[at].start, tokens[last].end)
        at = last + 1


def _meanings(clause: list[_Word], role: str) -> list[str]:
    return [word.meaning for word in clause if word.role == role]


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads((_FOLDER / "meanings.toml").read_text(encoding="utf-8"))


@cache
def _phrases() -> dict[str, tuple[str, str, str]]:
    """Each phrase's role, meaning and language."""
    return {
        phrase: (key, "", path.stem) if table == "grammar" else (table, key, path.stem)
        for path in sorted(_FOLDER.glob("??.toml"))
        for table, entries in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for key, listed in entries.items()
        for phrase in phrases_in(listed)
    }
