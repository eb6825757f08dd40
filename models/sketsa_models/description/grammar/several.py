"""Catch two suspects whom the tracking of people took for one, by how the text tells them apart."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sketsa_models.description.grammar.labels import Label, label_at
from sketsa_models.description.grammar.mentions import sex_of
from sketsa_models.description.grammar.people import Person
from sketsa_models.description.grammar.settling import Verdict
from sketsa_models.description.grammar.word import BREAK, MODIFIER, Word


@dataclass
class Part:
    """What is said from one label up to the next. The first part of a text has no label."""

    label: Label | None = None
    sex: str = ""
    words: list[Word] = field(default_factory=list)


def offenders_are_several(people: list[Person]) -> bool:
    """Whether the text says that more than one person took part, described or not."""
    return any(person.standing in ("group", "second") for person in people) or any(
        _counts_offenders(word) for person in people for word in person.words
    )


def _counts_offenders(word: Word) -> bool:
    """True in "a couple stole it", "robbed by a couple", "they fled" and "copetnya ada dua"."""
    if word.has("couple"):
        lead = word.previous_past({"a", "the", "be", "alone"})
        return word.next_past({"who", "alone"}).has("offends") or lead.among({"by", "suspect", "group", "harmed"})
    if word.has("they"):
        return word.next_past({"they", "be", "have"}).has("offends")
    count = word.next_past({"be", "have"})
    return word.has("suspect") and (count.has("together") or (count.has("few") and count.next.among(BREAK)))


def parts_of(words: list[Word], people: list[Person], several: bool) -> list[Part]:
    owners = {word: person for person in people for word in person.words}
    couple = any(word.has("couple") and _counts_offenders(word) for word in words)
    parts = [Part()]
    for word in words:
        owner = owners[word]
        member = owner.standing in ("unsure", "suspect", "second") and (word.of_suspect or several)
        if not member and not (couple and owner.noun and _is_spouse(owner.noun)):
            continue
        sex = _stated_sex(word)
        if label := Label(word.text) if couple and _is_spouse(word) else label_at(word, several):
            parts.append(Part(label, words=_take_adjectives(parts[-1], word)))
        elif sex and parts[-1].sex not in ("", sex) and word.corrects < 0 and not _is_alternative(word):
            parts.append(Part(Label(sex, further=True), words=_take_adjectives(parts[-1], word)))
        parts[-1].sex = sex or parts[-1].sex
        parts[-1].words.append(word)
    return parts


def _take_adjectives(earlier: Part, noun: Word) -> list[Word]:
    """English describes before it names: "a long-haired man", "the bald one"."""
    taken: list[Word] = []
    for word in noun.before():
        if noun.noun_first or not word.among(MODIFIER | {"part"}) or earlier.words[-1:] != [word]:
            break
        taken.insert(0, earlier.words.pop())
    return taken


def _stated_sex(word: Word) -> str:
    noun = word.previous if word.has("suspect") and not word.has("person") else word  # "the female suspect"
    return sex_of(noun) if noun.has("person") and not (noun.negated or noun.unseen or noun.weak) else ""


def _is_spouse(noun: Word) -> bool:
    return noun.has("spouse") and not (noun.previous.has("my") or noun.next.has("my"))


def _is_alternative(noun: Word) -> bool:
    return noun.uncertain or any(word.among({"or", "like", "posing"}) for word in noun.before(3))


def are_apart(earlier: Part, later: Part, several: bool) -> bool:
    if earlier.label is None or later.label is None:
        # "The rider" may be the man already described, unless there were others.
        return later.label is not None and (later.label.further or several)
    return earlier.label.name != later.label.name


def contradicts_as_two(verdicts: Sequence[Verdict], people: list[Person]) -> bool:
    """True where one description is followed by another that cannot be of the same person."""
    disputed = {
        verdict.attribute: stated
        for verdict in verdicts
        if not verdict.values and len(stated := [claim.word for claim in verdict.claims if not claim.denied]) > 1
    }
    if not disputed:
        return False
    introduced = {word: person for person in people if person.indefinite for word in person.words}
    if any(len({introduced[word] for word in stated if word in introduced}) > 1 for stated in disputed.values()):
        return True
    enough = 1 if offenders_are_several(people) else 2 if disputed.keys() & {"sex", "age"} else 3
    if len(disputed) < enough:
        return False
    first_ends = max(stated[0].start for stated in disputed.values())
    turn = min((stated[-1] for stated in disputed.values()), key=lambda word: word.start)
    between = [word for word in turn.before() if word.start > first_ends]
    # Witnesses who disagree, or one who goes on about "him", give a conflict to report.
    same_person = "sex" not in disputed and any(word.has("pronoun") for word in between)
    return first_ends < turn.start and not same_person and not any(word.among({"say", "source"}) for word in between)
