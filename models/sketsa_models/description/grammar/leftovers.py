"""Account for the words that gave no attribute: details for the bulletin, others' looks, or not understood."""

from sketsa_models.description.grammar.features import is_accessory
from sketsa_models.description.grammar.word import (
    BREAK,
    DESCRIPTIVE,
    DETERMINER,
    FEATURE,
    MODIFIER,
    Fate,
    Word,
)

_DETAIL = frozenset({"detail", "body", "measure", "unit"})
_BRIDGING = DETERMINER | {"of", "at", "be", "side", "dimension", "to", "or", "like", "not", "figure", "both"}


def leftovers(words: list[Word]) -> dict[Fate, list[tuple[int, int]]]:
    """The offsets of the words that are reported, by where."""
    for word in words:
        if word.fate is Fate.OPEN and word.of_suspect and word.among(_DETAIL) and not word.unseen:
            word.fate = Fate.DETAIL
    for word in words:
        if word.fate is Fate.OPEN:
            word.fate = _fate(word)
    return {fate: _runs(words, fate) for fate in (Fate.NOT_UNDERSTOOD, Fate.DETAIL, Fate.ABOUT_OTHERS)}


def _fate(word: Word) -> Fate:
    if not word.of_suspect:
        # Shown, so that the officer sees what was taken to be about someone else; never put on the bulletin.
        noun = word.previous if word.noun_first else word.next_past(MODIFIER)
        is_looks = word.among(DESCRIPTIVE | {"adjective"}) and not noun.among({"detail", "scenery"})
        return Fate.ABOUT_OTHERS if is_looks else Fate.UNDERSTOOD
    if word.unseen:
        return Fate.UNDERSTOOD
    if word.among({"unknown", "adjective"}):
        return _fate_of_unknown(word)
    if word.key("dimension") in ("height", "weight"):
        sized = Fate.DETAIL in (word.next_past({"be", "of"}).fate, word.previous.fate)
        return Fate.DETAIL if sized else Fate.UNDERSTOOD
    if word.has("part") and not word.negated:
        # "He touched his face" says nothing; "his nose was like my uncle's" does.
        described = word.next.among({"be", "like"}) and not word.next.has("colon")
        beside = word.next if word.noun_first else word.previous
        return _unless_understood(described or beside.among({"ordinary", "scenery"}))
    if word.among({"ordinary", "scenery"}):
        return _unless_understood(_may_describe_part(word))
    return _unless_understood(word.among(DESCRIPTIVE))


def _unless_understood(is_descriptive: bool) -> Fate:
    return Fate.NOT_UNDERSTOOD if is_descriptive else Fate.UNDERSTOOD


def _fate_of_unknown(word: Word) -> Fate:
    """A word that describes clothes or a mark is a detail even if it is not known: "a tattoo of a spider"."""
    noun = word.previous_past(MODIFIER) if word.noun_first else word.next_past(MODIFIER)
    if (link := word.previous_past({"a", "unknown", "adjective"})).has("of"):
        noun = link.previous
    is_detail = noun.among({"mark", "detail"}) or is_accessory(noun)
    if not is_detail or noun.unseen or not noun.of_suspect or noun.fate is Fate.NOT_UNDERSTOOD:
        return Fate.NOT_UNDERSTOOD
    noun.fate = Fate.DETAIL
    return Fate.DETAIL


def _may_describe_part(word: Word) -> bool:
    """True of the everyday words in "cross-eyed" and "eyebrows thick, almost meeting"."""
    if not word.noun_first and word.next.has("part"):
        return True
    noun = word.previous_past(MODIFIER | {"comma", "be", "and"})
    return noun.has("part") and ((noun is word.previous and word.noun_first) or word.next.among(BREAK))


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
    """A denied detail keeps its "no", or the bulletin would say the opposite."""
    noun = first.previous_past({"be", "not"})
    if noun.among(FEATURE) and first.among(MODIFIER | {"unknown"}):
        return noun
    return _negation_before(first) or first


def _closing(last: Word) -> Word:
    if last.negated and not _negation_before(last):  # "Tattoos: none", "Any scars? No."
        return next((word for word in last.after() if word.among({"not", "yes"})), last)
    if last.noun_first:
        return last.next if last.next.has("side") else last
    return last.next if last.among(MODIFIER | {"unknown"}) and last.next.among(FEATURE) else last


def _negation_before(word: Word) -> Word | None:
    earlier = (other for other in word.before() if other.sentence == word.sentence and other.has("not"))
    return next(earlier, None) if word.negated or word.next.negated else None
