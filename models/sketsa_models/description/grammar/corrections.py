"""Statements that the witness takes back, puts right, or makes about the past."""

from sketsa_models.description.grammar.word import ASSERTING, BREAK, DESCRIPTIVE, PERSON, Fate, Word


def read_corrections(words: list[Word]) -> None:
    for word in words:
        if word.among({"former", "past"}):
            _read_former(word)
        if word.has("erases"):
            _erase_last_phrase(word)
        if word.has("retraction"):
            _retract_former(word)
        if word.has("correction"):
            _read_correction(word)


def _read_former(cue: Word) -> None:
    """What was thought at first gives way to any later word; what used to be so is not so now."""
    trailing = cue.next.among(BREAK) and not cue.previous.among(BREAK)
    for word in cue.clause_so_far() if trailing else cue.after():
        if word.among({"stop", "but", "correction", "now"}) or (cue.has("past") and word.has("comma")):
            return
        word.weak = True
        if cue.has("past") and word.among(ASSERTING) and not word.among(PERSON):
            word.unseen, word.fate = True, Fate.NOT_UNDERSTOOD


def _erase_last_phrase(cue: Word) -> None:
    last = cue.previous_past({"comma", "stop", "correction"})
    for word in (last, *last.clause_so_far()):
        if not word.among(DESCRIPTIVE) or word.has("person"):
            return
        word.unseen = not word.has("part")


def _retract_former(cue: Word) -> None:
    for word in cue.before():
        if word.weak and word.among(ASSERTING) and word.sentence >= cue.sentence - 1:
            word.unseen = True


def _read_correction(cue: Word) -> None:
    said_something = False
    for word in cue.after():
        if word.has("stop") and said_something:
            return
        said_something |= word.among(DESCRIPTIVE | {"person", "side"})
        if not word.has("added"):  # "actually he had a mustache too" replaces nothing
            word.corrects = cue.start
