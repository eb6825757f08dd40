"""Account for the words that gave no attribute: details for the bulletin, or not understood."""

from sketsa_models.description.grammar.features import is_accessory
from sketsa_models.description.grammar.word import (
    BREAK,
    DESCRIPTIVE,
    DETERMINER,
    FEATURE,
    MODIFIER,
    QUALITY,
    Fate,
    Word,
)

_DETAIL = frozenset({"detail", "body", "measure", "unit"})
_BRIDGING = DETERMINER | {"of", "at", "be", "side", "dimension", "to", "or", "like", "not", "figure", "both"}


def leftovers(words: list[Word]) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The offsets of what was not understood, and of the other details."""
    for word in words:
        if word.fate is Fate.OPEN and word.of_suspect and word.among(_DETAIL) and not word.unseen:
            word.fate = Fate.DETAIL
    for word in words:
        if word.fate is Fate.OPEN:
            word.fate = _fate(word)
    return _runs(words, Fate.NOT_UNDERSTOOD), _runs(words, Fate.DETAIL)


def _fate(word: Word) -> Fate:
    if not word.of_suspect:
        # Shown, so that the officer can see what was taken to be about someone else; never put on the bulletin.
        looks = word.among(DESCRIPTIVE) and not word.next_past(MODIFIER).among({"detail", "scenery"})
        return Fate.NOT_UNDERSTOOD if looks and not word.previous.among({"detail", "scenery"}) else Fate.UNDERSTOOD
    if word.unseen:
        return Fate.UNDERSTOOD
    if word.among({"unknown", "adjective"}):
        noun = word.previous_past(MODIFIER) if word.noun_first else word.next_past(MODIFIER)
        if word.previous_past({"a", "unknown", "adjective"}).has("of"):  # "a tattoo of a spider"
            noun = word.previous_past({"a", "unknown", "adjective", "of"})
        if (
            not (noun.has("mark") or noun.has("detail") or is_accessory(noun))
            or noun.fate is Fate.NOT_UNDERSTOOD
            or noun.unseen
        ):
            return Fate.NOT_UNDERSTOOD
        noun.fate = Fate.DETAIL
        return Fate.DETAIL
    if word.has("dimension") and word.key("dimension") in ("height", "weight"):
        sized = word.next_past({"be", "of"}).fate is Fate.DETAIL or word.previous.fate is Fate.DETAIL
        return Fate.DETAIL if sized else Fate.UNDERSTOOD
    if word.has("part") and not word.negated:
        # "He covered his face" says nothing; "his nose was like my uncle's" does.
        described = word.next.among({"be", "like"}) and not word.next.has("colon")
        beside = word.next if word.noun_first else word.previous
        return Fate.NOT_UNDERSTOOD if described or beside.among({"ordinary", "scenery"}) else Fate.UNDERSTOOD
    if word.among({"ordinary", "scenery"}) and (word.previous if word.noun_first else word.next).has("part"):
        return Fate.NOT_UNDERSTOOD  # "cross-eyed"
    return Fate.NOT_UNDERSTOOD if word.among(QUALITY | FEATURE) else Fate.UNDERSTOOD


def _runs(words: list[Word], fate: Fate) -> list[tuple[int, int]]:
    """Join neighboring words of one fate, with the small words between them and the noun they describe."""
    runs: list[list[Word]] = []
    is_open = False
    for word in words:
        if word.fate is fate:
            if is_open:
                runs[-1][1] = word
            else:
                runs.append([word, word])
            is_open = True
        elif word.among(BREAK) or not word.among(_BRIDGING):
            is_open = False
    return [(_opening(first).start, _closing(last).end) for first, last in runs]


def _opening(first: Word) -> Word:
    noun = first.previous_past({"be", "not"})
    if noun.among(FEATURE) and first.among(MODIFIER | {"unknown"}):
        return noun
    negation = first.previous_past({"a", "have", "wear", "be", "adjective"})
    return negation if negation.has("not") else first


def _closing(last: Word) -> Word:
    if last.noun_first and last.next.has("side"):
        return last.next
    if last.negated and last.next.has("colon"):
        return last.next.next
    return (
        last.next if last.among(MODIFIER | {"unknown"}) and last.next.among(FEATURE) and not last.noun_first else last
    )
