"""One thing that the text says about one attribute, before it is weighed against the rest."""

from dataclasses import dataclass

from sketsa_models.description.grammar.features import OTHER, statements
from sketsa_models.description.grammar.word import Fate, Word


@dataclass(eq=False)
class Claim:
    attribute: str
    values: tuple[str, ...]  # alternatives; for `age`, low and high
    word: Word  # carries the stance
    noun: Word
    denied: bool = False
    weak: bool = False

    @property
    def start(self) -> int:
        return min(self.word.start, self.noun.start) if self.word.sentence == self.noun.sentence else self.word.start

    @property
    def end(self) -> int:
        return max(self.word.end, self.noun.end) if self.word.sentence == self.noun.sentence else self.word.end


def claims_of(meaning: str, word: Word, noun: Word, weak: bool = False) -> list[Claim]:
    """The claims that `word` makes about `noun`. Both count as understood from here on."""
    if meaning == OTHER:
        word.fate = Fate.DETAIL
        return []
    for used in (word, noun):
        if used.fate is Fate.OPEN:
            used.fate = Fate.UNDERSTOOD
    if word.unseen:
        return []
    return [
        Claim(attribute, values, word, noun, denied=word.negated, weak=weak or word.weak)
        for attribute, values in statements(meaning).items()
    ]
