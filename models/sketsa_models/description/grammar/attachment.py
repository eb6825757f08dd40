"""Attach each quality to the noun it describes, and turn the pair into claims."""

from sketsa_models.description.grammar.claim import Claim, claims_of
from sketsa_models.description.grammar.features import OTHER, attribute_of, meaning_for, part_of
from sketsa_models.description.grammar.heads import Head, head_after, head_before
from sketsa_models.description.grammar.word import (
    BREAK,
    DETERMINER,
    FEATURE,
    MODIFIER,
    NOUN,
    OBJECT,
    PERSON,
    QUALITY,
    Fate,
    Word,
)

_SOMEONE = PERSON | {"pronoun", "self"}
_PERSONAL = _SOMEONE | QUALITY | {"part", "measure", "unit", "adjective"}
_Said = dict[Word, dict[str, Claim]]  # each noun's first claim about each attribute, so far


def attach(words: list[Word]) -> list[Claim]:
    claims: list[Claim] = []
    said: _Said = {}
    for word in words:
        if not word.of_suspect:
            continue
        new = _claims_of_noun(word) if word.among(NOUN | {"pronoun"}) else []
        if word.among(QUALITY) and not word.among(NOUN):
            new += _claims_of_quality(word, said)
        for claim in new:
            if not claim.denied:
                said.setdefault(claim.noun, {}).setdefault(claim.attribute, claim)
        claims += new
    return claims


def _claims_of_noun(noun: Word) -> list[Claim]:
    claims = []
    if (sex := noun.key("person") or noun.key("pronoun") or noun.key("second")) in ("male", "female"):
        claims += claims_of(f"sex={sex}", noun, noun, weak=noun.has("pronoun") and noun.corrects < 0)
    if meaning := noun.key("thing") or noun.key("always"):
        claims += claims_of(meaning, noun, noun, weak=noun.has("person"))
    elif noun.negated and (part := part_of(noun)) and part.absent and not noun.next.among(MODIFIER):
        claims += claims_of(part.absent, noun, noun)
        for claim in claims:
            claim.denied = False
    return claims


def _claims_of_quality(quality: Word, said: _Said) -> list[Claim]:
    head = _choose_head(quality, said)
    noun = head.noun if head else quality
    if head and noun.of_suspect and (meanings := _meanings(noun, quality)):
        if noun.unseen and head.apart and not quality.has("always"):  # "I couldn't see his hair, it was dark"
            return []
        weak = head.distant and quality.corrects < 0
        return [
            claim
            for target, target_meanings in ((noun, meanings), *_sharing(noun, quality))
            for meaning in target_meanings
            for claim in claims_of(meaning, quality, target, weak)
        ]
    if quality.has("always"):
        return claims_of(quality.key("always"), quality, quality, weak=quality.has("doubtful") and quality.corrects < 0)
    if quality.has("alone") and _stands_alone(quality, head):
        return claims_of(quality.key("alone"), quality, quality)
    if "medium" in quality.roles.get("quality", ()) and any(
        word.negated and _is_build(word) for word in quality.before(4)
    ):  # "not fat, average"
        return claims_of("build=medium", quality, quality)
    if head and noun.among({"detail", "body", "thing", "mark", "wear"}) and not (head.apart and head.distant):
        quality.fate = Fate.DETAIL
        if noun.has("thing") and not head.apart:
            noun.fate = Fate.DETAIL
    elif head and noun.among({"scenery", "ordinary"}) and not head.apart:
        quality.fate = Fate.UNDERSTOOD
    elif _dimensions(quality, noun)[0] in ("height", "weight"):
        quality.fate = Fate.DETAIL
    return []


def _choose_head(quality: Word, said: _Said) -> Head | None:
    located = quality.next.next_past(DETERMINER)
    if (
        quality.next.has("at")
        and _meanings(located, quality)
        and not quality.previous_past(MODIFIER | {"be"}).among(FEATURE)
    ):
        return Head(located)  # "pale in the face", "kerutan di dahi"
    if quality.next.has("dimension") and quality.next.next.has("and") and quality.next.next.next.key("part") == "build":
        return Head(quality.next.next.next)  # "medium height and build"
    before = head_before(quality)
    if before and before.apart and _prefers_person(quality, before, said):
        before = None
    fits_before = bool(before and _meanings(before.noun, quality))
    after = head_after(quality)
    if after and after.noun.among(FEATURE) and after.noun.next.among(PERSON) and quality.next is not after.noun:
        after = Head(after.noun.next, after.apart)  # "a short dark-haired man"
    if after is None:
        return before
    if quality.noun_first or after.noun.noun_first:
        leads = before is None or before.noun.among(_SOMEONE) or quality.previous.among(DETERMINER)
        inverted = quality.next is after.noun and leads
        return (
            after
            if inverted
            and not after.noun.prefixed
            and not after.noun.next.among(QUALITY)
            and _meanings(after.noun, quality)
            else before
        )
    if before and fits_before and _awaits_quality(before.noun, quality, after, said):
        return before
    if not after.apart:
        return after
    if _joins_list(quality, after.noun):
        ambiguous = (
            before
            and fits_before
            and not before.distant
            and quality.previous.has("comma")
            and quality.next.has("comma")
        )
        return None if ambiguous else after
    return before


def _awaits_quality(noun: Word, quality: Word, rival: Head, said: _Said) -> bool:
    """True of a noun whose qualities follow it: "hair black eyes blue", "hair was short, blue eyes"."""
    if not noun.has("part") or noun.sentence != quality.sentence:
        return False
    bare = all(claim.word.start > noun.start for claim in said.get(noun, {}).values())
    if not (noun.next.has("be") or noun.next.has("of") and rival.apart or bare and noun.next.among(MODIFIER)):
        return False
    if rival.apart:
        return True
    if quality.previous_past(MODIFIER | {"be"}) is not noun:
        return False
    return (
        quality.previous_past({"be"}) is noun
        and not rival.noun.has("unknown")
        or rival.noun.next.among(QUALITY | {"be"})
        or rival.noun.has("unknown")
    )


def _joins_list(quality: Word, noun: Word) -> bool:
    """Whether a quality that a comma parts from the noun still describes it: "with short, dark hair"."""
    introduced = quality.previous_past(MODIFIER | {"comma", "and"}).among(DETERMINER | {"have", "wear"})
    if noun.among(OBJECT | PERSON | {"thing", "noun"}) and not part_of(noun):
        return introduced
    meanings = _meanings(noun, quality)
    if not meanings:
        return introduced and quality.has("quality")
    for word in quality.after():
        if word is noun:
            break
        if word.among(QUALITY):
            others = _meanings(noun, word)
            if not others and word.among({"alone", "always"}) and not introduced:
                return False
            if others and attribute_of(others[0]) == attribute_of(meanings[0]) and quality.next.has("comma"):
                return False
    return (
        introduced
        or quality.previous.has("stop")
        or quality.key("alone") in ("", meanings[0])
        or quality.next.has("and")
    )


def _prefers_person(quality: Word, head: Head, said: _Said) -> bool:
    """In "full lips, thin" and "brown hair, short and stocky", the last words are about the whole person."""
    own = quality.key("alone")
    meanings = _meanings(head.noun, quality)
    if not own or not meanings or own == meanings[0] or quality.corrects >= 0:
        return False
    if (
        quality.previous_past({"be", "not"}).among({"it", "or"})
        or quality.uncertain
        and quality.previous.previous.among(QUALITY)
    ):
        return False
    beside_build = _is_build(quality.next_past({"and", "comma"}))
    return attribute_of(meanings[0]) in said.get(head.noun, {}) or (own == OTHER and beside_build)


def _stands_alone(quality: Word, head: Head | None) -> bool:
    """Whether a quality that fits no feature nearby describes the person."""
    if quality.previous.has("at") or quality.previous_past(MODIFIER | {"and"}).has("wear"):
        return False
    if _is_color(quality) and quality.previous.has("comma") and not quality.previous.previous.among(_PERSONAL):
        return False  # "a tea, black"
    if head is None:
        return not quality.previous_past({"be"}).has("it") or not quality.has("quality")
    noun = head.noun
    if quality.previous.has("be") and noun.start < quality.start and _follows_relative_clause(quality):
        return True
    if noun.among(_SOMEONE) or noun.key("part") == "build":
        return noun.of_suspect or head.apart
    if noun.start > quality.start:
        return noun.has("part") and quality.next is not noun and (quality.has("bodily") or not quality.has("quality"))
    if head.apart:
        if (
            quality.previous_past({"be", "not"}).has("it")
            or quality.previous.has("and")
            and noun.among(OBJECT)
            and quality.previous.previous.has("quality")
        ):
            return not quality.has("quality")
        return not (noun.among(OBJECT | {"thing"}) and _is_color(quality) and not head.distant)
    # With no punctuation, as in "rambut pendek kurus", the noun has had its own quality already.
    return (
        quality.previous.among(QUALITY)
        and not _is_color(quality)
        and noun.among(FEATURE | {"detail"})
        or (noun.among({"ordinary", "figure"}) and not noun.has("noun") and not quality.has("quality"))
    )


def _follows_relative_clause(quality: Word) -> bool:
    """True of the last word in "the man who took my phone was thin"."""
    return any(word.has("who") and word.previous.among(PERSON) for word in quality.clause_so_far())


def _is_build(word: Word) -> bool:
    return attribute_of(word.key("alone") or word.key("always")) == "build" and not word.next.among(NOUN)


def _is_color(quality: Word) -> bool:
    return quality.has("quality") and attribute_of(quality.key("alone")) in ("appearance", "skin")


def _meanings(noun: Word, quality: Word) -> list[str]:
    meanings = (meaning_for(noun, quality, dimension) for dimension in _dimensions(quality, noun))
    return [meaning for meaning in dict.fromkeys(meanings) if meaning]


def _dimensions(quality: Word, noun: Word) -> list[str]:
    """The dimensions named with the quality: "of average length and width", "letak alis sedang"."""
    following = quality.next
    if following.has("dimension") and (
        following.possessed and not following.next.among(QUALITY) or not following.noun_first
    ):
        if following.next.next is noun and following.next.has("and"):
            return [""]
        second = following.next.next if following.next.among({"and", "or"}) else following
        return [word.key("dimension") for word in (following, second) if word.has("dimension")]
    if following.has("at") and following.next.has("dimension"):
        return [following.next.key("dimension")]
    named = []
    for word in quality.clause_so_far():
        if word.has("dimension"):
            named.append(word.key("dimension"))
        elif word.among(QUALITY) or (word.among(NOUN) and word is not noun):
            break
    return named or [""]


def _sharing(noun: Word, quality: Word) -> list[tuple[Word, list[str]]]:
    """The other noun in "brown hair and eyes" and "rambut dan mata hitam"."""
    if noun.start > quality.start:
        joint, partner = noun.next, noun.next.next
        bare = partner.next.among(BREAK | {"and"})
    else:
        joint = noun.previous_past({"his"})
        partner = joint.previous
        bare = not partner.previous.among(QUALITY | {"at", "side"}) and quality.previous_past(MODIFIER | {"be"}) is noun
    if joint.has("and") and partner.has("part") and noun.has("part") and bare and partner.fate is not Fate.DETAIL:
        return [(partner, _meanings(partner, quality))]
    return []
