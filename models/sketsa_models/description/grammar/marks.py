"""Scars, moles and tattoos: pair each with its place on the face and the person's own side."""

from dataclasses import dataclass, field

from sketsa_models.description.grammar.features import part_of
from sketsa_models.description.grammar.word import BREAK, DETERMINER, MODIFIER, QUALITY, Fate, Word
from sketsa_models.description.schema import MAX_MARKS

_OPPOSITE = {"left": "right", "right": "left"}
_SPREAD = ("freckles", "acne")
_SITE = frozenset({"part", "body", "detail", "scenery"})
_INSIDE_PLACE = DETERMINER | MODIFIER | {"side", "of", "both"}


@dataclass
class Mark:
    kind: str
    place: str | None
    side: str | None
    words: list[Word] = field(default_factory=list)


def read_marks(words: list[Word]) -> list[Mark]:
    marks: list[Mark] = []
    taken: set[Word] = set()
    for word in words:
        if not word.has("mark") or not word.of_suspect:
            continue
        sites = _sites_before(word, taken) or _sites_after(word)
        taken.update(sites)
        if not all(site.of_suspect for site in sites):  # "a scar on my cheek"
            word.of_suspect = False
            continue
        if word.unseen or word.negated:
            _report_as(Fate.DETAIL if word.negated else Fate.UNDERSTOOD, [word, *sites])
            if word.corrects >= 0 and word.negated:
                marks = [mark for mark in marks if mark.kind != word.key("mark")]
            continue
        for mark in _marks_at(word, sites):
            _add(mark, marks)
    return marks


def _add(mark: Mark, marks: list[Mark]) -> None:
    """Add a mark, or fold it into an earlier mention of the same one."""
    noun = mark.words[0]
    for earlier in reversed(marks):
        corrected = noun.corrects > earlier.words[0].start and earlier is marks[-1]
        vague = None in (mark.place, earlier.place)
        same_spot = (vague or mark.place == earlier.place) and (
            None in (mark.side, earlier.side) or mark.side == earlier.side
        )
        same_kind = mark.kind == earlier.kind
        if (same_kind and same_spot) or (corrected and (same_kind or same_spot)):
            earlier.kind, earlier.place, earlier.side = (
                mark.kind,
                mark.place or earlier.place,
                mark.side or earlier.side,
            )
            earlier.words = (
                mark.words if corrected or earlier.words[0].sentence != noun.sentence and mark.place else earlier.words
            )
            return
    if len(marks) < MAX_MARKS:
        marks.append(mark)
    else:
        _report_as(Fate.NOT_UNDERSTOOD, mark.words)


def _sites_before(mark: Word, taken: set[Word]) -> list[Word]:
    """The place in "neck tattoo", "on his chin he had a mole" and "pipi kirinya ada tompel"."""
    follows = mark.next_past(MODIFIER | {"unknown", "be", "scenery"}).has("at")
    for word in mark.before(10):
        if word.among(_SITE):
            lead = word.previous_past(_INSIDE_PLACE | ({"part"} if word.noun_first else set()))
            fronted = lead.has("at") and lead.previous_past({"side", "of", "the", "at"}).among(BREAK | {"and", "have"})
            if word in taken or (follows and not (fronted and word.clause == mark.clause and not word.has("part"))):
                return []
            if word.clause != mark.clause:
                return [word] if fronted else []
            described = word.previous.among(QUALITY) and not word.noun_first
            return [word] if word.among({"part", "body"}) and (fronted or not described) else []
        if word.among({"stop", "and", "mark", "thing", "but"}):
            return []
    return []


def _sites_after(mark: Word) -> list[Word]:
    sites: list[Word] = []
    for word in mark.after():
        if word.has("mark"):
            if sites or not word.previous.among({"and", "or", "mark"}) or word.previous.previous is not mark:
                break
        elif word.has("stop") and not _goes_on(word, bool(sites)):
            break
        elif word.among(_SITE) and not word.negated:
            lead = word.previous_past(_INSIDE_PLACE)
            if word.corrects > mark.start and sites and word.among({"part", "body"}) and _is_place(word, lead, mark):
                sites = [word]
            elif not sites and _is_place(word, lead, mark):
                sites = [word]
            elif sites and _is_vague(sites[0]) and word.has("part") and _is_place(word, lead, mark):
                sites = [word]  # "on his face, by the left eye"
            elif sites and _adds_place(word, lead, sites[-1]):
                sites.append(word)
            elif word.has("part") and not lead.has("at"):
                break
    return sites


def _goes_on(stop: Word, placed: bool) -> bool:
    opening = stop.next_past({"stop"})
    return opening.has("correction") or opening.has("side") or (not placed and opening.among({"it", "at", "asks"}))


def _is_place(site: Word, lead: Word, mark: Word) -> bool:
    if site.among({"detail", "scenery"}) and not site.has("body"):
        return False  # a tattoo of a car
    if any(word.has("side") for word in (site.previous, site.next)) or lead.among({"at", "to"}):
        return True
    undescribed = not site.previous.among(QUALITY) and not site.next.among(QUALITY | {"be"})
    return undescribed and (
        site.clause == mark.clause
        and not lead.among({"and", "have"})
        or lead.previous is mark
        and lead.has("comma")
        and site.next.among(BREAK)
    )


def _is_vague(site: Word) -> bool:
    return site.key("part") in ("face", "head", "skin")


def _adds_place(site: Word, lead: Word, earlier: Word) -> bool:
    """True of the second place in "on his nose and cheeks" and "one on the chin and another on the neck"."""
    if site.possessed and site.next.among(QUALITY) or site.next_past({"side"}).among(QUALITY | {"be", "have", "mark"}):
        return False
    if site.previous.among(QUALITY) and not site.noun_first or not site.among({"part", "body"}):
        return False
    joint = lead.previous_past({"it", "second", "a", "figure"}) if lead.has("at") else lead
    if (
        lead.has("at")
        and site.next_past({"side", "comma", "pronoun", "be", "have", "a"} | MODIFIER).has("mark")
        and not site.next_past({"side"}).has("comma")
    ):
        return False
    return joint.has("and") and joint.previous_past({"side", "comma"}) is earlier


def _marks_at(noun: Word, sites: list[Word]) -> list[Mark]:
    kind = noun.key("mark")
    _report_as(Fate.UNDERSTOOD, [noun])
    if not sites and kind == "tattoo":  # most tattoos are not on the face
        _report_as(Fate.DETAIL, [noun])
        return []
    where = noun.next.next_past(DETERMINER | {"side"}) if noun.next.has("at") else noun.previous
    if not sites and where.among({"unknown", "scenery", "detail"}):  # it has a place, but not one that is known
        _report_as(Fate.NOT_UNDERSTOOD, [noun])
        return []
    marks = []
    for site in sites or [noun]:
        part = part_of(site)
        if site.has("body") or (
            part and not part.place and not _is_vague(site) and site.key("part") not in ("ears", "hair")
        ):
            _report_as(Fate.DETAIL, [site] if marks else [noun, site])
            continue
        if site.key("part") in ("ears", "hair", "head"):
            _report_as(Fate.DETAIL, [noun, site])
            continue
        sides = _side_words(noun, site, len(sites) > 1)
        _report_as(Fate.UNDERSTOOD, [site, *sides])
        place = part.place if part and part.place else None
        both = site.previous_past(DETERMINER).has("both") and kind not in _SPREAD
        for side in ("left", "right") if both else (_own_side(sides),):
            marks.append(Mark(kind, place, side, [noun, site, *sides]))
    return marks


def _side_words(noun: Word, site: Word, only_beside: bool) -> list[Word]:
    """Every left and right that is said of this mark, in order."""
    sides = []
    for word in site.before(6):
        if word.has("side") and (not word.noun_first or not word.previous.among(_SITE)):
            sides.append(word)
        elif not word.among(_INSIDE_PLACE | {"or"}):
            break
    sides.reverse()
    for word in site.after(14):
        if word.has("mark") and word is not noun or word.has("stop") and not _goes_on(word, True) or word.has("body"):
            break
        if word.has("and") and (only_beside or sides):
            break
        if word.has("side") and not word.negated:
            described = word.previous if word.noun_first else word.next
            if described.has("body") or (
                described.has("part") and described is not site and sides and word.corrects < 0
            ):
                break
            if (
                described.has("part")
                and described.clause != site.clause
                and word.corrects < 0
                and not described.previous_past(_INSIDE_PLACE).has("at")
            ):
                break
            sides.append(word)
    if not sides:
        sides = [word for word in site.before(14) if word.has("side") and word.start > noun.start and not only_beside][
            ::-1
        ]
    return [side for side in sides if not side.negated]


def _own_side(sides: list[Word]) -> str | None:
    corrected = [side for side in sides if side.corrects > sides[0].start] or sides
    if any(side.unseen or side.next.has("or") for side in corrected):
        return None
    own = {side.key("side") for side in corrected if not _is_viewers(side)}
    seen = {_OPPOSITE[side.key("side")] for side in corrected if _is_viewers(side)}
    stated = own or seen
    return stated.pop() if len(stated) == 1 else None


def _is_viewers(side: Word) -> bool:
    """True of "on my left" and "the left as I faced him"."""
    if side.previous.has("his") or side.possessed or side.next.has("pronoun") and side.noun_first:
        return False
    if (side.next if side.noun_first else side.previous).has("my"):
        return True
    nearby = [*side.clause_so_far(), *side.rest_of_clause()]
    closing = nearby and side.next_past(_SITE | {"of", "the"})
    return any(word.has("viewer") for word in nearby) or bool(
        closing and closing.has("comma") and closing.next.has("viewer")
    )


def _report_as(fate: Fate, words: list[Word]) -> None:
    for word in words:
        if word.fate is not Fate.DETAIL:
            word.fate = fate
