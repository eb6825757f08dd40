"""What the reader made of a statement. Offsets are Python string indexes into the untouched text."""

from dataclasses import dataclass, field
from typing import Any

from sketsa_models.description.schema import Attributes


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Finding:
    """One attribute value, and the words that gave it."""

    attribute: str
    value: Any
    span: Span
    uncertain: bool = False


@dataclass(frozen=True)
class Conflict:
    """Statements that cannot all hold; `message` says what was done about it."""

    attributes: list[str]
    message: str
    spans: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    text: str
    language: str
    attributes: Attributes
    findings: list[Finding] = field(default_factory=list)
    not_understood: list[Span] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    other_details: list[Span] = field(default_factory=list)
    about_others: list[Span] = field(default_factory=list)  # the looks of a victim, witness or bystander
