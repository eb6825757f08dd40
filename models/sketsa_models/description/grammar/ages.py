"""Tell ages from heights, times and house numbers, and turn each age into one word that means [low, high]."""

from dataclasses import dataclass

from sketsa_models.description.grammar.word import BREAK, DESCRIPTIVE, FEATURE, PERSON, Fate, Word, link
from sketsa_models.description.schema import MAX_AGE

_STAGES = {"early": (0, 3), "mid": (4, 6), "late": (7, 9)}
_TEENS = {"": (13, 19), "early": (13, 14), "mid": (15, 16), "late": (17, 19)}
_ADULT = 18
_OLDEST_CHILD = 14
_ASIDE = frozenset({"filler", "hedge", "about", "colon", "also"})
_LEAD_IN = _ASIDE | {"be", "of", "his", "a", "the", "between", "and", "like", "who", "not", "at", "over", "under"}
_JOINING = frozenset({"to", "or", "dash"})


@dataclass
class _Amount:
    """A number with the words that shape it: "late thirties", "40-ish"."""

    first: Word
    last: Word
    value: int
    stages: list[str]
    decade: bool = False
    rough: bool = False
    in_years: bool = False

    def years(self) -> tuple[int, int]:
        if not self.decade or self.value % 10:
            return self.value, self.value
        if self.value == 10:
            ranges = [_TEENS[stage] for stage in self.stages or [""]]
            return ranges[0][0], ranges[-1][1]
        ranges = [_STAGES[stage] for stage in self.stages] or [(0, 9)]
        return self.value + min(ranges)[0], self.value + max(ranges)[1]


def read_ages(words: list[Word]) -> list[Word]:
    kept: list[Word] = []
    last_used = None
    for word in words:
        if last_used:
            last_used = None if word is last_used else last_used
        elif amounts := _range_at(word):
            last_used = amounts[-1].last
            _classify(word, amounts)
            word.end = last_used.end
            last_used = None if word is last_used else last_used
            kept.append(word)
        else:
            kept.append(word)
    return link(kept)


def _range_at(word: Word) -> list[_Amount]:
    if not (low := _amount_at(word)):
        return []
    joint = low.last.next
    between = joint.has("and") and word.previous_past(_ASIDE | {"the", "aged", "of", "his"}).has("between")
    second_guess = joint.has("comma") and joint.next.among({"hedge", "or"})
    adjacent = joint.has("number") and not low.in_years
    if joint.among(_JOINING) or between or second_guess or adjacent or joint.has("hedge"):
        high = _amount_at(joint if adjacent else joint.next_past(_ASIDE | {"his", "or"}))
        if high and low.value <= high.value <= low.value + 25 and not (second_guess and high.last.next.has("scenery")):
            high.decade &= low.decade or low.value % 10 == 0  # "25-30an" ends at 30
            return [low, high]
    return [low]


def _amount_at(first: Word) -> _Amount | None:
    if not first.among({"stage", "number", "decade"}):
        return None
    word, stages = first, []
    while word.has("stage") and len(stages) < len(_STAGES):
        stages.append(word.key("stage"))
        word = word.next_past(_JOINING | {"his", "aged", "hedge"})
    if not word.among({"number", "decade"}):
        return None
    amount = _Amount(first, word, int(word.key("number") or word.key("decade")), stages, decade=word.has("decade"))
    amount.rough = word.has("ish")
    units = word.next
    if word.text[0].isalpha() and amount.value % 10 == 0 and units.has("number") and int(units.key("number")) < 10:
        amount.value, amount.last = amount.value + int(units.key("number")), units
    for word in amount.last.after(5):
        if word.has("tens") and word.start - amount.last.end <= (word.noun_first or word.text.isalpha()):
            amount.decade = True
        elif word.has("ish"):
            amount.rough = True
        elif word.has("years"):
            amount.in_years = True
        elif word.has("stage") and word.noun_first and amount.decade:
            amount.stages.append(word.key("stage"))
        elif word.has("dash") and word.next.among({"tens", "ish", "years"}):
            word.end = word.next.start
        else:
            break
        amount.last = word
    amount.decade |= bool(amount.stages)
    repeated = amount.last.next.next
    if amount.last.next.text == "(" and repeated.text.replace(" ", "").isalpha() and (spelled := _amount_at(repeated)):
        if spelled.value == amount.value:  # "45 (empat puluh lima) tahun"
            amount.last = spelled.last.next if spelled.last.next.text == ")" else spelled.last
            if amount.last.next.has("years"):
                amount.last, amount.in_years = amount.last.next, True
    return amount


def _classify(word: Word, amounts: list[_Amount]) -> None:
    following = amounts[-1].last.next
    lead = word.previous_past(_LEAD_IN)
    if lead.among({"my", "pronoun", "suspect", "other"}) and lead.previous.has("aged"):  # "umur pelaku 30"
        lead = lead.previous
    bound = word.previous_past(_ASIDE | {"the", "aged", "of"})
    labelled = lead.has("aged") or following.has("aged")
    in_years = any(amount.in_years for amount in amounts)
    if following.has("unit") or (not in_years and (lead.among({"measure", "unit"}) or _is_size(lead))):
        word.become("measure")
    elif following.has("ago") or (word.previous_past(_ASIDE).has("during") and not labelled):
        word.become("figure")
    elif in_years and not labelled and _is_duration(amounts[-1], lead):
        word.become("figure")
    elif amounts[-1].value > MAX_AGE:
        word.become("measure" if _stands_alone(lead, following) else "figure")
    elif not (labelled or in_years or _is_bare_age(amounts[0], lead, following)):
        word.become("it" if word.has("it") else "figure")
        if amounts[0].value > _OLDEST_CHILD and _stands_alone(lead, following):
            word.fate = Fate.NOT_UNDERSTOOD
    elif bound.has("under") and amounts[-1].value <= _OLDEST_CHILD + 1:
        word.roles = {"age": [""], "always": [f"age=0|{max(amounts[-1].value - 1, 0)}"]}
    elif following.has("bound") and following.next.among(BREAK):
        word.become("unknown")
        following.become("unknown")
    elif bound.among({"over", "under"}):
        word.become("unknown")
        word.start = bound.start
    else:
        low, high = _years(word, amounts)
        word.roles = {"age": [""], "always": [f"age={low}|{min(high, MAX_AGE)}"]}
        if lead.among(BREAK) and not (labelled or in_years or amounts[0].decade or word.previous.has("about")):
            word.roles = {**word.roles, "doubtful": [""]}
        if word.previous.has("about"):
            word.start = word.previous.start


def _is_duration(amount: _Amount, lead: Word) -> bool:
    """True of "worked there 12 years", "sudah 10 tahun tinggal" and "a 10-year-old car"."""
    following = amount.last.next
    if amount.last.has("old"):
        return amount.first.previous.has("a") and following.among({"detail", "scenery"})
    after_verb = lead.among({"ordinary", "know"}) or (lead.has("pronoun") and lead.previous.among({"ordinary", "know"}))
    if amount.last.noun_first and amount.value >= _ADULT:  # Indonesian has no word for "old" to tell the two apart
        after_verb = False
    return after_verb or (following.has("ordinary") and not lead.among(PERSON | {"pronoun"}))


def _is_size(word: Word) -> bool:
    return word.key("dimension") in ("height", "weight", "length")


def _stands_alone(lead: Word, following: Word) -> bool:
    return lead.among(BREAK | PERSON | {"pronoun"}) and following.among(BREAK | {"or", "and"})


def _is_bare_age(amount: _Amount, lead: Word, following: Word) -> bool:
    """A number with no "years" is an age where a description of someone leads up to it and no noun follows."""
    said_of_someone = lead.among(PERSON | {"pronoun", "self"})
    if amount.decade and amount.first.previous.has("his"):
        return True
    label = amount.first.previous_past({"stop"})
    if label.has("no") and label.previous.among({"scenery", "unknown", "detail"}):  # "house no. 32"
        return False
    if (
        amount.first.previous.among({"at", "the", "a"})
        and not amount.first.previous.has("between")
        and not amount.decade
    ):
        return False
    if following.among({"scenery", "detail", "figure", "of", "group"}) and not amount.decade:
        return False
    if following.among({"unknown", "ordinary"}) and not (amount.decade or said_of_someone):
        return False
    if amount.value <= _OLDEST_CHILD and not amount.decade:
        linked = lead is not amount.first.previous and following.among(BREAK | {"and", "have"})
        return amount.value > 2 and said_of_someone and linked
    if lead.has("stop") and lead.previous.sentence == lead.sentence and _asks_something_else(lead):
        return False
    if lead.among(BREAK) and lead.previous.among({"scenery", "figure"}) and not amount.decade:
        return amount.first.previous_past(_ASIDE) is not lead or following.next.among(DESCRIPTIVE | PERSON)
    return amount.value < 100 and (
        said_of_someone or lead.among(BREAK | FEATURE | {"alone", "always", "detail", "or", "initial", "say"})
    )


def _asks_something_else(stop: Word) -> bool:
    question = stop if stop.has("question") else stop.previous
    return question.has("question") and not any(word.has("aged") for word in question.clause_so_far())


def _years(word: Word, amounts: list[_Amount]) -> tuple[int, int]:
    ranges = [amount.years() for amount in amounts]
    low, high = min(ranges)[0], max(high for _, high in ranges)
    leading = word.previous_past({"filler", "aged", "colon", "be", "of"})
    trailing = amounts[-1].last.next_past({"comma", "filler"})
    rough = amounts[0].rough or amounts[0].decade or leading.among({"about", "hedge"})
    if low < high or not (rough or (trailing.has("about") and trailing.next.among(BREAK))):
        return low, high
    if low >= _ADULT:
        return low - 5, high + 5
    # Five years either way would make an adult of a child.
    return max(low - 2, 0), high + 2 if high > _OLDEST_CHILD else min(high + 2, _OLDEST_CHILD)
