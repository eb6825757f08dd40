"""How each word is meant: denied, not seen, only asked about, taken back, or put right."""

from collections.abc import Iterable

from sketsa_models.description.grammar.features import attribute_of, is_accessory
from sketsa_models.description.grammar.word import (
    BREAK,
    DESCRIPTIVE,
    DETERMINER,
    FEATURE,
    MODIFIER,
    NOUN,
    OBJECT,
    PERSON,
    QUALITY,
    Fate,
    Word,
    link,
)

_LINKING = frozenset({"be", "have", "wear", "a", "the", "his", "it", "pronoun", "self", "think", "of"})
_ITEM = FEATURE | OBJECT
_ASSERTING = QUALITY | {"thing", "mark"}


def read_stance(words: list[Word]) -> list[Word]:
    for word in words:
        if word.has("question"):
            _read_question(word)
    for word in words:
        if word.has("not"):
            _read_negation(word)
        elif word.has("dash") and word.previous.has("colon") and word.next.has("stop"):
            _doubt_backward(word)
        elif (
            word.among({"thing", "mark"})
            and word.next.has("colon")
            and word.next.next.among({"unknown", "and", "stop"})
        ):
            word.unseen = True  # a form's label, with no answer that is understood
        elif word.has("or_not"):
            _set_unseen(word.previous_past({"or"}).clause_so_far())
        elif word.among({"unsure", "whether"}) and not word.negated:
            _doubt(word, word)
    for word in words:
        if word.has("former") or word.has("past"):
            _read_former(word)
        if word.has("retraction"):
            _retract(word)
        if word.has("correction"):
            _read_correction(word)
        if word.among({"off", "offends"}) and not word.negated:
            _take_off(word)
        if word.has("shaved") and not word.negated:
            _shave(word)
    return link(words)


def _read_question(mark: Word) -> None:
    """What an officer asks holds only if the witness says yes."""
    asked = _sentence_before(mark)
    answer = mark.next_past({"stop", "self", "pronoun", "be", "think"})
    denied = answer.has("not") and answer.next_past(_LINKING).among(BREAK)
    opening = asked[-1] if asked else mark
    is_question = opening.among({"be", "if"}) or any(word.has("asks") for word in asked)
    unanswerable = answer.has("unsure") or (answer.has("not") and answer.next_past(_LINKING).has("know"))
    for word in asked:
        if not word.among(_ASSERTING) or word.has("pronoun"):
            continue
        if denied:
            word.negated = True
        elif not answer.has("yes") or any(other.has("or") for other in asked):
            word.uncertain = True
            word.unseen = is_question or (unanswerable and word.among(FEATURE))
    if denied:
        answer.become("yes")


def _sentence_before(stop: Word) -> list[Word]:
    return [word for word in stop.before() if word.sentence == stop.sentence and not word.has("stop")]


def _read_negation(negation: Word) -> None:
    target = next((word for word in negation.after() if word.has("know") or not word.among(_LINKING)), negation.next)
    if negation.previous.has("or") and not target.among(DESCRIPTIVE):  # "glasses or not"
        _set_unseen(negation.previous.clause_so_far())
    elif target.has("know"):
        _doubt(negation, target)
    elif target.among({"unsure", "off"}):  # "I'll never forget", "never took off"
        target.negated = True
    elif _is_label_before(negation, target):
        _negate_backward(negation)
    elif target.among(BREAK | {"not"}):
        _read_bare_negation(negation)
    elif (
        negation.has("no")
        and negation.previous.among(QUALITY)
        and not target.next_past(MODIFIER).among(NOUN)
        and (target.among(QUALITY) and not target.among(FEATURE))
    ):
        negation.become("correction")  # "black no brown"
    else:
        _negate_forward(target)


def _is_label_before(negation: Word, target: Word) -> bool:
    """True of "Glasses: no" and "kumis tidak ada"."""
    label = negation.previous_past({"be", "dash", "pronoun"})
    if not label.among(FEATURE):
        return False
    if target.among(BREAK):
        return not label.previous.among(QUALITY)
    return negation.previous.has("colon") and not target.among(DESCRIPTIVE)


def _read_bare_negation(negation: Word) -> None:
    label = negation.previous.previous
    if (
        negation.previous.has("comma")
        and label.has("thing")
        and label.previous.among(BREAK)
        and negation.next.has("stop")
    ):
        label.negated = True  # "Glasses, no."
    else:
        negation.roles = {"correction": [""], "retraction": [""]}


def _negate_backward(negation: Word) -> None:
    for word in negation.previous_past({"be", "dash", "pronoun"}).next.clause_so_far():
        if not word.among(FEATURE | {"or", "and"}):
            return
        word.negated = word.among({"thing", "mark"}) or word.among(FEATURE)


def _negate_forward(first: Word) -> None:
    word = first
    for _ in range(8):
        last = _negate_phrase(word)
        if last is None:
            return
        if last.next.has("at") and last.next.next.among({"comma", "or"}):  # "didn't have a mask on, or a hat"
            last = last.next
        if last.next.has("comma") and last.next.next.has("or") and not last.among(QUALITY):
            last = last.next
        if not _continues_negation(last):
            return
        word = last.next.next_past(_LINKING | {"or"})


def _negate_phrase(first: Word) -> Word | None:
    """Negate one noun phrase or quality, and return its last word."""
    if first.has("at"):  # "not on the left"
        first = first.next_past(DETERMINER)
    if first.among(MODIFIER) and not first.among(NOUN):
        noun = first.next_past(MODIFIER)
        first.negated = True
        if first.noun_first or not noun.among(NOUN) or noun.noun_first:
            return first
        for word in first.after():
            if word is noun:
                break
            word.negated = True
        # "Not a big beard" denies the size, and leaves open whether there was a beard.
        noun.unseen = noun.has("thing") and first.among(QUALITY)
        noun.negated = noun.among({"thing", "mark"} | OBJECT) and not noun.unseen
        return noun
    if not first.among(NOUN | {"side"}):
        return None
    first.negated = True
    while (
        (first.noun_first or first.previous.has("his"))
        and first.next.among({"quality", "beside", "alone"})
        and first.has("part")
    ):
        first.negated, first.next.negated = False, True  # "tidak berambut panjang"
        first = first.next
    return first


def _continues_negation(last: Word) -> bool:
    joint, following = last.next, last.next.next
    if joint.has("or"):
        return True
    if joint.has("comma") and last.among(_ITEM):  # "no beard, glasses or hat"
        closing = joint.next_past(_ITEM | {"comma"})
        return following.among(_ITEM) and closing.has("or")
    if not last.among(_ITEM):
        return False
    following = following if joint.has("and") else joint
    if following.next.among(QUALITY) and following.noun_first:
        return False
    if _is_facial_hair(last) and _is_facial_hair(following) or (last.has("mark") and following.has("mark")):
        if following is joint:  # "tanpa kumis jenggot"
            joint.negated = True
        return following is not joint
    return joint.has("and") and following.noun_first and following.among({"thing", "mark"}) and not following.prefixed


def _is_facial_hair(word: Word) -> bool:
    return attribute_of(word.key("thing")) == "facial_hair"


def _doubt(first: Word, last: Word) -> None:
    """The witness did not see or does not know; `first` to `last` are the words that say so."""
    scope = []
    for word in last.rest_of_clause():
        own_statement = word.has("and") and word.next.among({"pronoun", "self", "have", "wear"})
        if word.among({"except", "not"}) or own_statement or (word.has("at") and scope):
            break
        if word.noun_first and word.among({"wear", "have"}) and any(seen.has("part") for seen in scope):
            break
        scope.append(word)
    trailing = first.previous_past({"self", "be", "pronoun"}).among(FEATURE | {"dimension"})
    if (
        trailing
        and not any(word.has("if") for word in scope[:1])
        or not any(word.among(DESCRIPTIVE | {"person"}) for word in scope)
    ):
        _doubt_backward(first)
    elif _offers_choice(scope):
        for word in scope:
            word.uncertain = True
    else:
        only_its_look = any(word.has("dimension") for word in scope)  # "didn't see the color of his cap"
        _set_unseen(word for word in scope if not (only_its_look and word.has("thing")))


def _offers_choice(scope: list[Word]) -> bool:
    """True of "not sure if they were blue or green", which still rules out brown."""
    return any(
        word.has("or") and word.previous.among(QUALITY) and word.next.among(QUALITY) for word in scope
    ) and not any("long" in word.roles.get("quality", ()) or word.has("person") for word in scope)


def _doubt_backward(cue: Word) -> None:
    word = cue.previous_past({"self", "be", "pronoun", "it"})
    in_own_clause = word.has("comma")
    if in_own_clause:
        earlier = list(word.clause_so_far())
        if all(other.among(FEATURE | {"or", "and", "if", "his", "the", "dimension"}) for other in earlier) and (
            cue.next_past({"know", "be", "think"}).among(BREAK)
        ):
            _set_unseen(earlier)
        for other in earlier:
            other.uncertain = True
        return
    if word.among(QUALITY) and word.previous.has("or"):  # "panjang atau pendek nggak tahu"
        _set_unseen(word.next.clause_so_far())
    for other in word.next.clause_so_far():
        if not other.among(FEATURE | {"or", "and"}):
            return
        other.unseen = True
        if other.has("part") and not other.previous.among({"or", "and"}):
            return


def _set_unseen(words: Iterable[Word]) -> None:
    for word in words:
        word.unseen = not word.has("pronoun")


def _read_former(cue: Word) -> None:
    """What was thought at first gives way to any later word; what used to be so is not so now."""
    for word in cue.clause_so_far() if cue.next.among(BREAK) and not cue.previous.among(BREAK) else cue.after():
        if word.among({"stop", "but", "correction", "now"}) or (cue.has("past") and word.has("comma")):
            return
        word.weak = True
        if cue.has("past") and word.among(_ASSERTING) and not word.among(PERSON):
            word.unseen, word.fate = True, Fate.NOT_UNDERSTOOD


def _retract(cue: Word) -> None:
    if cue.has("erases"):
        last = cue.previous_past({"comma", "stop", "correction"})
        for word in (last, *last.clause_so_far()):
            if not word.among(DESCRIPTIVE) or word.has("person"):
                break
            word.unseen = not word.has("part")
    for word in cue.before():
        if word.weak and word.among(DESCRIPTIVE) and word.sentence >= cue.sentence - 1:
            word.unseen = True


def _read_correction(cue: Word) -> None:
    said_something = False
    for word in cue.after():
        if word.has("stop") and said_something:
            return
        said_something |= word.among(DESCRIPTIVE | {"person", "side"})
        if not word.has("added"):
            word.corrects = cue.start


def _take_off(cue: Word) -> None:
    """A helmet in the hand, a hood that is down or snatched glasses are details, and not part of the face."""
    following = cue.next_past(DETERMINER | MODIFIER | {"figure", "unknown", "it"})
    preceding = cue.previous_past({"be", "it", "pronoun"} | MODIFIER)
    for word in (preceding,) if cue.has("trailing") else (following,):
        if is_accessory(word):
            word.become("detail")
            cue.fate = Fate.DETAIL


def _shave(cue: Word) -> None:
    """In "kumisnya dicukur bersih" only the mustache is gone."""
    for word in (cue.previous_past({"be", "it", "have", "pronoun"}), cue.next_past(DETERMINER)):
        if _is_facial_hair(word) and (word.start < cue.start or cue.next.among(DETERMINER)):
            word.negated, word.corrects = True, word.start
            cue.become("ordinary")
            return
