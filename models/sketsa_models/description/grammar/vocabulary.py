"""Load the vocabulary: one TOML file a language. `vocabulary/en.toml` explains the format."""

import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from sketsa_models.description.grammar.word import Roles

FOLDER = Path(__file__).parent.parent / "vocabulary"


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    caption: str
    noun_first: bool
    spelling: dict[str, list[str]]
    phrases: dict[str, Roles]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    languages: list[Language]
    tokens: frozenset[str]
    openings: frozenset[str]  # every phrase's first words, so that matching knows when to look further


@cache
def vocabulary() -> Vocabulary:
    languages = [_language(path) for path in sorted(FOLDER.glob("*.toml"))]
    tokens, openings = set(), set()
    for language in languages:
        for phrase in language.phrases:
            tokens.update(phrase.split(" "))
            while (phrase := phrase.rpartition(" ")[0]) and phrase not in openings:
                openings.add(phrase)
    return Vocabulary(languages, frozenset(tokens), frozenset(openings))


def _language(path: Path) -> Language:
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    caption, noun_first = tables.pop("caption"), tables.pop("noun_first")
    spelling = {name: phrases_in(listed) for name, listed in tables.pop("spelling", {}).items()}
    phrases: dict[str, Roles] = {}
    for table, entries in tables.items():
        for key, listed in entries.items():
            role, meaning = (key, "") if table == "grammar" else (table, key)
            only_role = {role: [meaning]}  # shared by most of the list, which halves the time to load
            for phrase in phrases_in(listed):
                known = phrases.setdefault(phrase, only_role)
                if known is not only_role:
                    phrases[phrase] = {**known, role: [*known.get(role, ()), meaning]}
    return Language(path.stem, caption, noun_first, spelling, phrases)


def phrases_in(listed: str) -> list[str]:
    """Expand "cap, hood up|on" into cap, hood up and hood on."""
    phrases: list[str] = []
    for entry in listed.split(","):
        if "|" in entry:
            phrases += map(" ".join, product(*(word.split("|") for word in entry.split())))
        elif entry := entry.strip():
            phrases.append(entry)
    return phrases
