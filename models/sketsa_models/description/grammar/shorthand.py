"""Police shorthand that only its position explains: a lone M or F, and the hair/eyes pair "BRO/BLU"."""

from sketsa_models.description.grammar.features import features
from sketsa_models.description.grammar.word import BREAK, DESCRIPTIVE, PERSON, Word

_EDGE = BREAK | {"slash"}


def read_shorthand(words: list[Word]) -> None:
    for word in words:
        if word.has("initial") and _is_initial(word):
            word.become("person", word.key("initial"))
        elif word.has("slash") and word.previous.has("quality") and word.next.has("quality"):
            _read_hair_and_eyes(word.previous, word.next)


def _is_initial(letter: Word) -> bool:
    before, after = letter.previous, letter.next
    if before.has("number"):  # "25F", but not the metres in "about 25 m"
        return (
            before.previous.among({"stop"} | PERSON) and after.among(_EDGE | DESCRIPTIVE) and before.end == letter.start
        )
    opens = before.among(_EDGE | {"suspect", "always", "alone"}) or (
        before.has("colon") and not before.previous.has("part")
    )
    return opens and (after.among(_EDGE | {"number", "about", "stage", "aged"}) or after.has("always"))


def _read_hair_and_eyes(hair: Word, eyes: Word) -> None:
    label = hair.previous.previous_past({"colon"}) if hair.previous.has("colon") else hair.previous
    both_named = label.key("part") == "eyes" and label.previous.has("slash")
    coded = (hair.has("code") or eyes.has("code")) and not label.has("part") and not eyes.next.among({"part", "detail"})
    parts = features().parts
    hair_color, eye_color = parts["hair"].means.get(hair.key("quality")), parts["eyes"].means.get(eyes.key("quality"))
    if (both_named or coded) and hair_color and eye_color:
        hair.become("always", hair_color)
        eyes.become("always", eye_color)
