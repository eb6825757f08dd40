"""Choose between the senses of ambiguous words by their neighbors, and drop the words that carry none."""

from sketsa_models.description.grammar.features import attribute_of, is_accessory, part_of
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
    Word,
    link,
)

_EMPTY = frozenset({"filler", "hedge", "about", "also", "between", "ish"})
_ONLY_FOR_AGES = frozenset({"stage", "tens", "years", "ago", "during", "over", "under", "aged"})


def choose_senses(words: list[Word]) -> list[Word]:
    for word in words:
        if word.has("hedge"):
            _hedge(word)
        if word.has("also"):
            for neighbor in (*word.clause_so_far(), *word.rest_of_clause()):
                neighbor.roles = {**neighbor.roles, "added": [""]}
    words = link([word for word in words if not _is_empty(word)])
    for word in words:
        _choose(word)
    return link([word for word in words if not word.has("filler")])


def _is_empty(word: Word) -> bool:
    return word.among(_EMPTY) and word.roles.keys() <= _EMPTY | _ONLY_FOR_AGES | {"added"}


def _hedge(hedge: Word) -> None:
    """A hedge covers the rest of its clause or, with nothing after it, what it follows: "blue, I think"."""
    covered = list(hedge.rest_of_clause())
    if not any(word.among(DESCRIPTIVE) for word in covered):
        covered = list((hedge.previous if hedge.previous.has("comma") else hedge).clause_so_far())
    for word in covered:
        word.uncertain = True


def _choose(word: Word) -> None:
    following = word.next
    if word.has("dimension") and word.among(QUALITY):
        word.lose(*(QUALITY if _names_dimension(word) else ("dimension",)))
    if word.has("auxiliary") and following.among({"ordinary", "unknown", "wear", "know", "offends", "at", "off"}):
        word.become("filler")
    if word.has("degree") and following.among(MODIFIER) and not following.next_past(MODIFIER).among(NOUN - PERSON):
        word.become("filler")
    if word.has("adjective") and word.has("detail"):  # "piercing blue eyes", "a piercing"
        word.lose("detail" if following.among(MODIFIER | {"part"}) else "adjective")
    if word.has("ordinary") and word.among(QUALITY):  # "the corners went down", "he went down the road"
        word.lose(*(("ordinary",) if word.previous_past({"who", "be"}).has("part") else QUALITY))
    if word.has("same_part"):
        _name_part(word)
    if word.has("covered") and is_accessory(
        following.next_past({"by", "have", "a", "his"} | MODIFIER)
        if following.among({"by", "have", "a", "his"})
        else following
    ):
        _cover(word)
    if word.has("thing") and _is_something_else(word):
        word.become("unknown")
    if word.has("or_not") and not following.among(BREAK):
        word.become("not")
    if word.has("partly"):
        _limit(word)
    if word.has("his") and word.has("pronoun") and not following.among(MODIFIER | NOUN | {"side", "unknown"}):
        word.lose("his")
    if word.has("like") and not _compares(word):
        word.become("filler")
    if word.has("side") and not _is_side(word):
        word.become("ordinary" if word.previous.among({"pronoun", "self", "and"} | PERSON) else "filler")
    if word.has("part") and not _has_needed_part(word):
        word.become("scenery")
    if word.has("unknown") and _is_unknown_noun(word):
        word.roles = {"unknown": [""], "noun": [""]}
    if word.has("ordinary") and (word.previous.among(DETERMINER) or word.possessed) and not following.among(NOUN):
        word.roles = {"ordinary": [""], "noun": [""]}
    if word.among(PERSON | {"self", "speaker"}) and following.has("colon") and _is_speaker(word):
        word.become("filler")
        following.become("filler")


def _name_part(word: Word) -> None:
    """In "I have curly hair, but hers was straight", "hers" is her hair."""
    if part := next((earlier.key("part") for earlier in word.before() if earlier.has("part")), ""):
        word.roles = {**word.roles, "part": [part]}


def _cover(word: Word) -> None:
    """A face "covered by a mask" is a mask worn, and one "not covered by a mask" is none."""
    word.become("not" if word.has("always") else "wear")
    if word.next.has("by"):
        word.next.become("filler")


def _is_something_else(thing: Word) -> bool:
    """True of "the hood of a car" and "a glasses case"."""
    if thing.noun_first:
        return False
    if thing.next.has("of") and is_accessory(thing):
        return thing.previous_past(DETERMINER).has("at") and not thing.next.next.has("his")
    if thing.next.has("at") and attribute_of(thing.key("thing")).startswith("hair"):  # "a fringe on the hem"
        return thing.next.next.among({"the", "a"}) and thing.next.next.next.among({"unknown", "detail"})
    return thing.next.among(OBJECT) and thing.previous_past(MODIFIER).has("a")


def _limit(where: Word) -> None:
    """What holds only "at the sides" gives way to what is said of the whole."""
    where.become("adjective")
    for word in where.clause_so_far():
        if word.among({"have", "and"}) or (word.has("part") and word.next.among(QUALITY)):
            return
        word.weak = True


def _names_dimension(word: Word) -> bool:
    """Indonesian "panjang" is both long and length: "panjang hidung sedang", "tingginya 170"."""
    following = word.next_past({"be"})
    if word.possessed and "medium" in word.previous.roles.get("quality", ()):
        return True
    if following.has("measure") or "medium" in following.roles.get("quality", ()) or word.next.has("colon"):
        return True
    if not (word.previous.among(BREAK) and following.has("part") and not following.prefixed):
        return False
    stated = following.next_past({"be"})
    return "medium" in stated.roles.get("quality", ()) or (stated.among(QUALITY) and word.key("dimension") != "height")


def _compares(like: Word) -> bool:
    """True of "white as paper" and "mirip adik saya"; false of "he had, like, a beard"."""
    target = like.next_past({"a", "the"})
    if target.among({"my", "other", "self", "unknown", "ordinary"} | OBJECT):
        return True
    origin = target.key("always") or target.next.key("alone")
    return (
        target.among(PERSON)
        and attribute_of(origin) != "appearance"
        and any(word.among(DESCRIPTIVE | OBJECT | {"ordinary"}) for word in like.clause_so_far())
    )


def _is_side(word: Word) -> bool:
    neighbors = (word.previous, word.next)
    return any(
        neighbor.among(FEATURE | BREAK | DETERMINER | {"body", "at", "or", "not", "side"}) for neighbor in neighbors
    ) and (
        not word.previous.among({"pronoun", "self", "and"} | PERSON)
        or word.previous.has("his")
        or word.next.has("part")
    )


def _has_needed_part(word: Word) -> bool:
    """A bridge is part of a face only near a nose."""
    part = part_of(word)
    if part is None or not part.needs:
        return True
    return any(neighbor.key("part") in part.needs for neighbor in (*word.before(10), *word.after(6)))


def _is_unknown_noun(word: Word) -> bool:
    if word.possessed or word.next.has("colon"):
        return True
    if word.noun_first:
        return word.previous.among({"wear", "at", "a"})
    return word.previous_past(MODIFIER).among(DETERMINER) and not word.next.among(MODIFIER | NOUN)


def _is_speaker(word: Word) -> bool:
    """True of the labels in "Officer: Any beard? Witness: No."."""
    if not word.previous.has("stop"):
        return False
    if word.has("speaker"):
        return True
    closing = next((later for later in word.after() if later.has("stop")), word)
    return closing.has("question") or word.previous.has("question") or word.previous.previous.has("question")
