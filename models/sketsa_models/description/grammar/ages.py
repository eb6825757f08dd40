"""Tell ages from heights, times and house numbers, and turn each into one word."""

from sketsa_models.description.grammar.amounts import ASIDE, Amount, amounts_at
from sketsa_models.description.grammar.word import BREAK, DESCRIPTIVE, FEATURE, PERSON, SOMEONE, Fate, Word, link
from sketsa_models.description.schema import MAX_AGE

_ADULT = 18
_OLDEST_CHILD = 14
_LEAD_IN = ASIDE | {"be", "of", "his", "a", "the", "between", "and", "like", "who", "not", "at", "over", "under"}
_IN_DESCRIPTION = BREAK | FEATURE | SOMEONE | {"alone", "always", "detail", "or", "initial", "say"}


def read_ages(words: list[Word]) -> list[Word]:
    """Each amount becomes an age, a `measure` of the body, or a `figure` that is neither."""
    kept: list[Word] = []
    remaining = iter(words)
    for word in remaining:
        kept.append(word)
        if amounts := amounts_at(word):
            _classify(word, amounts)
            last = amounts[-1].last
            word.end = last.end
            if last is not word:
                next(used for used in remaining if used is last)
    return link(kept)


def _classify(word: Word, amounts: list[Amount]) -> None:
    lead, following = word.previous_past(_LEAD_IN), amounts[-1].last.next
    if lead.among({"my", "pronoun", "suspect", "other"}) and lead.previous.has("aged"):  # "umur pelaku 30"
        lead = lead.previous
    labelled = lead.has("aged") or following.has("aged")
    in_years = any(amount.in_years for amount in amounts)
    on_its_own = lead.among(BREAK | PERSON | {"pronoun"}) and following.among(BREAK | {"or", "and"})
    sized = lead.among({"measure", "unit"}) or lead.key("dimension") in ("height", "weight", "length")
    feet_and_inches = amounts[0].last.next is amounts[-1].first and amounts[0].value < 8  # "five-six"
    if following.has("unit") or ((sized or feet_and_inches) and not in_years):
        word.become("measure")
        if (hundred := word.previous_past({"and"})).has("hundred"):
            hundred.become("measure")
    elif following.has("ago") or (not labelled and _is_duration(word, amounts[-1], lead)):
        word.become("figure")
    elif amounts[-1].value > MAX_AGE:
        word.become("measure" if on_its_own else "figure")
    elif labelled or in_years or _is_bare_age(amounts[0], lead, following):
        marked = labelled or in_years or amounts[0].decade or word.previous.has("about")
        _make_age(word, amounts, doubtful=not (marked or lead.among(SOMEONE)))
    else:
        if not word.has("it"):  # "one"
            word.become("figure")
        if on_its_own and amounts[0].value > _OLDEST_CHILD:
            word.fate = Fate.NOT_UNDERSTOOD


def _make_age(word: Word, amounts: list[Amount], doubtful: bool) -> None:
    bound, following = word.previous_past(ASIDE | {"the", "aged", "of"}), amounts[-1].last.next
    low, high = _years(word, amounts)
    if bound.has("under") and amounts[-1].value <= _OLDEST_CHILD + 1:
        low, high = 0, max(amounts[-1].value - 1, 0)
    elif bound.among({"over", "under"}):  # "over 40" has no other end, and none is made up
        word.become("unknown")
        word.start = bound.start
        return
    elif following.has("bound") and following.next.among(BREAK):
        word.become("unknown")
        following.become("unknown")
        return
    word.roles = {"age": [""], "always": [f"age={min(low, MAX_AGE)}|{min(high, MAX_AGE)}"]} | (
        {"doubtful": [""]} if doubtful else {}
    )
    if word.previous.has("about"):
        word.start = word.previous.start


def _is_duration(word: Word, amount: Amount, lead: Word) -> bool:
    """True of "for 20 years", "worked there 12 years", "sudah 10 tahun tinggal" and "a 10-year-old car"."""
    following = amount.last.next
    if amount.last.has("old"):
        inside_it = word.previous.previous.has("at") and following.has("unknown")
        return word.previous.has("a") and (inside_it or following.among({"detail", "scenery"}))
    if word.previous_past(ASIDE).has("during"):
        return True
    if not amount.in_years:
        return False
    verb = lead.previous if lead.has("pronoun") else lead
    # Indonesian has no word for "old" to tell an adult's age from a long time.
    after_verb = verb.among({"ordinary", "know"}) and not (amount.last.noun_first and amount.value >= _ADULT)
    return after_verb or (following.has("ordinary") and not lead.among(SOMEONE))


def _is_bare_age(amount: Amount, lead: Word, following: Word) -> bool:
    """A number with no "years" is an age where a description of someone leads up to it and no noun follows."""
    before = amount.first.previous
    if amount.decade:
        return before.has("his") or (amount.value < 100 and lead.among(_IN_DESCRIPTION) and not _answers_other(lead))
    if _is_reference(before, lead) or following.among({"scenery", "detail", "figure", "of", "group"}):
        return False
    if following.among({"unknown", "ordinary"}) and not lead.among(SOMEONE):
        return False
    if amount.value <= _OLDEST_CHILD:  # "he was 10", but not "suspect 2"
        linked = lead is not before and following.among(BREAK | {"and", "have"})
        return amount.value > 2 and lead.among(SOMEONE) and linked
    if lead.among(BREAK) and lead.previous.among({"scenery", "figure"}):  # "Market Street, 40"
        return amount.first.previous_past(ASIDE) is not lead or following.next.among(DESCRIPTIVE | PERSON)
    return amount.value < 100 and lead.among(_IN_DESCRIPTION) and not _answers_other(lead)


def _is_reference(before: Word, lead: Word) -> bool:
    """True before the numbers in "LP/B/37", "house no. 32", "at 11" and "the 42"."""
    if before.has("slash"):
        return not (lead.among(PERSON) or lead.previous.among(PERSON))
    label = before.previous if before.has("stop") else before
    if label.has("no"):
        return label.previous.among({"scenery", "unknown", "detail"})
    return before.among({"at", "the", "a"}) and not before.among({"between", "over", "under"})


def _answers_other(lead: Word) -> bool:
    """Whether the number answers a question that was not about age."""
    question = lead if lead.has("question") else lead.previous
    if not lead.has("stop") or not question.has("question"):
        return False
    return not any(word.has("aged") for word in question.clause_so_far())


def _years(word: Word, amounts: list[Amount]) -> tuple[int, int]:
    ranges = [amount.years() for amount in amounts]
    low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
    leading = word.previous_past({"filler", "aged", "colon", "be", "of"})
    trailing = amounts[-1].last.next_past({"comma", "filler"})
    about = leading.has("about") or (trailing.has("about") and trailing.next.among(BREAK))
    if low < high or not (about or amounts[0].rough or amounts[0].decade):
        return low, high
    if low >= _ADULT:
        return low - 5, high + 5
    # Five years either way would make an adult of a child.
    return max(low - 2, 0), high + 2 if high > _OLDEST_CHILD else min(high + 2, _OLDEST_CHILD)
