"""Turn a witness's statement into attributes, and account for every word of it."""

from collections.abc import Sequence

from sketsa_models.description import schema
from sketsa_models.description.grammar.ages import read_ages
from sketsa_models.description.grammar.attachment import attach
from sketsa_models.description.grammar.claim import Claim
from sketsa_models.description.grammar.corrections import read_corrections
from sketsa_models.description.grammar.decoys import set_aside_decoys
from sketsa_models.description.grammar.doubt import read_doubts, read_questions
from sketsa_models.description.grammar.forms import read_forms
from sketsa_models.description.grammar.leftovers import leftovers
from sketsa_models.description.grammar.marks import Mark, read_marks
from sketsa_models.description.grammar.negation import read_negations
from sketsa_models.description.grammar.senses import choose_senses
from sketsa_models.description.grammar.settling import Verdict, settle
from sketsa_models.description.grammar.several import offenders_are_several
from sketsa_models.description.grammar.shorthand import read_shorthand
from sketsa_models.description.grammar.suspect import find_suspect, refuse_two_descriptions
from sketsa_models.description.grammar.tagging import tag
from sketsa_models.description.grammar.tokens import tokenize
from sketsa_models.description.grammar.word import Fate, Word
from sketsa_models.description.reading import Conflict, Finding, Reading, Span
from sketsa_models.errors import EmptyText, TextTooLong

MAX_CHARACTERS = 20_000
_SEVERAL_TOOK_PART = "More than one person seems to have taken part. Check that everything read is about the same one."


def read(text: str) -> Reading:
    """Read a description of one suspect. Raises EmptyText, TextTooLong or SeveralSuspects."""
    if len(text) > MAX_CHARACTERS:
        raise TextTooLong(f"The description has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise EmptyText("The description is empty.")

    words, language = tag(tokenize(text))
    read_forms(words)
    read_shorthand(words)
    words = choose_senses(read_ages(words))
    for step in (read_questions, read_negations, read_doubts, read_corrections, set_aside_decoys):
        step(words)
    people = find_suspect(words)
    marks, disputed_marks = read_marks(words)
    verdicts = settle(attach(words))
    refuse_two_descriptions(verdicts, people)
    spans = {fate: [_span(text, *offsets) for offsets in runs] for fate, runs in leftovers(words).items()}

    agreed = [verdict for verdict in verdicts if verdict.values]
    attributes = {verdict.attribute: _value(verdict.attribute, verdict.values) for verdict in agreed}
    mark_findings = [_mark_finding(text, mark) for mark in marks]
    findings = [finding for verdict in agreed for finding in _findings(text, verdict)] + mark_findings
    conflicts = [_conflict(text, verdict.attribute, verdict.claims) for verdict in verdicts if not verdict.values]
    conflicts += [_conflict(text, "marks", sources) for sources in disputed_marks]
    if offenders_are_several(people):
        conflicts.append(Conflict([], _SEVERAL_TOOK_PART))
    return Reading(
        text=text,
        language=language,
        attributes=schema.validate(attributes | {"marks": [finding.value for finding in mark_findings]}),
        findings=sorted(findings, key=lambda finding: finding.span.start),
        not_understood=spans[Fate.NOT_UNDERSTOOD],
        conflicts=conflicts,
        other_details=spans[Fate.DETAIL],
        about_others=spans[Fate.ABOUT_OTHERS],
    )


def _span(text: str, start: int, end: int) -> Span:
    return Span(start, end, text[start:end])


def _value(attribute: str, values: list[str]) -> object:
    if attribute == "age":
        return [int(years) for years in values]
    return values[0] if len(values) == 1 else values


def _findings(text: str, verdict: Verdict) -> list[Finding]:
    """One finding for each value, from the first words that gave it."""
    if verdict.attribute == "age":
        sources = [(_value("age", verdict.values), verdict.claims[0])]
    else:
        sources = [
            (value, next((claim for claim in verdict.claims if value in claim.values), verdict.claims[0]))
            for value in verdict.values
        ]
    return [
        Finding(verdict.attribute, value, _span(text, claim.start, claim.end), claim.word.uncertain or len(sources) > 1)
        for value, claim in sources
    ]


def _mark_finding(text: str, mark: Mark) -> Finding:
    span = _span(text, min(word.start for word in mark.words), max(word.end for word in mark.words))
    value = {"kind": mark.kind, "place": mark.place, "side": mark.side}
    return Finding("marks", value, span, any(word.uncertain for word in mark.words))


def _conflict(text: str, attribute: str, sources: Sequence[Claim | Word]) -> Conflict:
    subject = "a mark" if attribute == "marks" else attribute.replace("_", " ")
    message = f"The statements about {subject} disagree, so it is left unstated."
    return Conflict([attribute], message, [_span(text, source.start, source.end) for source in sources])
