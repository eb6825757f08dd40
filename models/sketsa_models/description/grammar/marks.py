"""Scars, moles and tattoos: those on the face become marks, and the rest are details."""

from dataclasses import dataclass

from sketsa_models.description.grammar.features import part_of
from sketsa_models.description.grammar.mark_places import is_vague, sites_of
from sketsa_models.description.grammar.mark_sides import own_side, side_words
from sketsa_models.description.grammar.word import DETERMINER, Fate, Word
from sketsa_models.description.schema import MARK_SIDES, MAX_MARKS

_SPREAD = ("freckles", "acne")


@dataclass
class Mark:
    kind: str
    place: str | None
    side: str | None
    words: list[Word]  # its noun first


def read_marks(words: list[Word]) -> tuple[list[Mark], list[list[Word]]]:
    """The marks, and the words of each mark that is both stated and denied."""
    marks: list[Mark] = []
    denials: list[Word] = []
    taken: set[Word] = set()
    for word in words:
        if not word.has("mark") or not word.of_suspect:
            continue
        sites = sites_of(word, taken)
        taken.update(sites)
        if not all(site.of_suspect for site in sites):  # "a scar on my cheek"
            word.of_suspect = False
        elif word.unseen:
            _report_as(Fate.UNDERSTOOD, [word, *sites])
        elif _is_one_of_two(word) and not word.negated:
            _report_as(Fate.NOT_UNDERSTOOD, [word, *sites])
        elif word.negated:
            _report_as(Fate.DETAIL, [word, *sites])
            if word.corrects >= 0:
                marks = [mark for mark in marks if mark.kind != word.key("mark")]
            elif not sites and not word.previous.among({"ordinary", "adjective"}):  # not "no other scars"
                denials.append(word)
        else:
            for mark in _marks_at(word, sites):
                _add(mark, marks)
    return _without_denied(marks, denials)


def _is_one_of_two(noun: Word) -> bool:
    """True in "a mole or a birthmark": a mark has one kind, and drawing both would be wrong."""
    before, after = noun.previous_past({"a"}), noun.next
    return (before.has("or") and before.previous.has("mark")) or (
        after.has("or") and after.next_past({"a"}).has("mark")
    )


def _without_denied(marks: list[Mark], denials: list[Word]) -> tuple[list[Mark], list[list[Word]]]:
    denial_of = {denial.key("mark"): denial for denial in denials}
    kept, disputed = [], []
    for mark in marks:
        denial = denial_of.get(mark.kind)
        # Within one sentence it is an exception: "no tattoos apart from one on the neck".
        if denial and denial.sentence != mark.words[0].sentence and mark.words[0].corrects < denial.start:
            denial.fate = Fate.UNDERSTOOD
            disputed.append([denial, mark.words[0]])
        else:
            kept.append(mark)
    return kept, disputed


def _marks_at(noun: Word, sites: list[Word]) -> list[Mark]:
    kind = noun.key("mark")
    if not sites:
        where = noun.next.next_past(DETERMINER | {"side"}) if noun.next.has("at") else noun.previous
        if kind == "tattoo":  # most tattoos are not on the face
            _report_as(Fate.DETAIL, [noun])
            return []
        has_unknown_place = where.among({"unknown", "scenery", "detail"}) or noun.next.has("beside")
        if has_unknown_place:
            _report_as(Fate.NOT_UNDERSTOOD, [noun])
            return []
    marks: list[Mark] = []
    for site in sites or [noun]:
        part = part_of(site)
        place = part.place if part and part.place else None
        if site is not noun and place is None and not is_vague(site):
            _report_as(Fate.DETAIL, [site] if marks else [noun, site])
            continue
        sides = side_words(noun, site, one_of_several=len(sites) > 1)
        _report_as(Fate.UNDERSTOOD, [noun, site, *sides])
        on_both = site.previous_past(DETERMINER).has("both") and kind not in _SPREAD
        marks += [
            Mark(kind, place, side, [noun, site, *sides]) for side in (MARK_SIDES if on_both else [own_side(sides)])
        ]
    return marks


def _add(mark: Mark, marks: list[Mark]) -> None:
    """Add a mark, or fold it into an earlier mention of the same one."""
    for earlier in reversed(marks):
        corrected = earlier is marks[-1] and mark.words[0].corrects > earlier.words[0].start
        same_kind = mark.kind == earlier.kind
        same_spot = _agree(mark.place, earlier.place) and _agree(mark.side, earlier.side)
        if (same_kind and same_spot) or (corrected and (same_kind or same_spot)):
            if corrected or (mark.place and not earlier.place):
                earlier.words = mark.words
            earlier.kind, earlier.place, earlier.side = (
                mark.kind,
                mark.place or earlier.place,
                mark.side or earlier.side,
            )
            return
    if len(marks) < MAX_MARKS:
        marks.append(mark)
    else:
        _report_as(Fate.NOT_UNDERSTOOD, mark.words)


def _agree(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one == other


def _report_as(fate: Fate, words: list[Word]) -> None:
    for word in words:
        if word.fate is not Fate.DETAIL:
            word.fate = fate
