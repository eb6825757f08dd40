"""Follow who is being described, word by word."""

from dataclasses import dataclass, field

from sketsa_models.description.grammar.word import (
    BREAK,
    DESCRIPTIVE,
    DETERMINER,
    FEATURE,
    MODIFIER,
    OBJECT,
    PERSON,
    QUALITY,
    Word,
)

_VERB = frozenset({"ordinary", "offends", "harmed", "bystander", "say", "know", "sought"})
_NOUN_PHRASE = MODIFIER | {"part", "measure", "unit"}


@dataclass(eq=False)
class Person:
    """Someone the text mentions. `standing` is unsure, suspect, second (a further suspect), group or other."""

    standing: str = "unsure"
    sex: str = ""
    child: bool = False
    noun: Word | None = None
    indefinite: bool = False
    offends: bool = False
    acts: bool = False
    paired: bool = False
    words: list[Word] = field(default_factory=list)

    def suits(self, sex: str) -> bool:
        return not (sex and self.sex) or sex == self.sex


def follow_people(words: list[Word]) -> list[Person]:
    """Everyone in the text, each with the words said about them."""
    tracker = _Tracker(max((word.start for word in words if word.has("suspect")), default=-1))
    for word in words:
        tracker.take(word)
    for word, person in tracker.owners.items():
        person.words.append(word)
    return tracker.people


def _sex(word: Word) -> str:
    key = word.key("person") or word.key("pronoun") or word.key("other") or word.key("second")
    return key if key in ("male", "female") else ""


class _Tracker:
    def __init__(self, last_suspect_word: int) -> None:
        self.last_suspect_word = last_suspect_word
        self.people: list[Person] = []
        self.owners: dict[Word, Person] = {}
        self.witness = self._add(Person("other"))
        self.main = self._add(Person())  # who a description with no subject is about
        self.subject = self.main
        self.suspect: Person | None = None
        self.latest_other: Person | None = None
        self.mention: Word | None = None  # the latest one in this sentence
        self.witness_acts = False  # the witness is the subject of this sentence's verbs
        self.in_passing = False  # the subject is only the object of a verb or comparison

    def take(self, word: Word) -> None:
        if word.among({"stop", "know", "pronoun"} | PERSON - {"other"} | FEATURE):
            self.witness_acts = False
        elif word.has("self") and word.previous.among(BREAK) and word.next.has("ordinary"):
            self.witness_acts = True
        if word.has("self"):
            self._take_self(word)
        elif word.among(PERSON) and not word.negated:
            self._take_noun(word)
        elif word.has("pronoun"):
            self._take_pronoun(word)
        elif word.has("wear") and self.witness_acts and word.previous.among({"comma", "and"}):
            self.subject, self.in_passing = self.witness, False  # "I got off the bike, still wearing my helmet"
        elif word.has("single") and self.main.standing == "group":
            self.main = self.subject = self._add(Person(offends=True))
            self.mention = word
        elif self.mention and self.in_passing and (word.possessed or self.mention.previous.has("source")):
            self._leave_source(word)
        elif word.among(_VERB):
            self._take_verb(word)
        self.owners.setdefault(word, self.witness if _is_witness_own(word) else self.subject)
        if word.has("stop"):
            self._end_sentence(word)
        elif word.among(BREAK) and self.subject.standing == "other" and self._leaves_other(word):
            self._return_to_main()

    def _add(self, person: Person) -> Person:
        self.people.append(person)
        return person

    def _return_to_main(self) -> None:
        self.subject, self.in_passing, self.mention = self.main, False, None

    def _end_sentence(self, stop: Word) -> None:
        # A victim's description runs on over sentences only when the suspect's is still to come.
        runs_on = self.subject is not self.witness and not self.in_passing and stop.start < self.last_suspect_word
        if self.subject.standing == "other" and not runs_on:
            self.subject = self.main
        self.in_passing, self.mention = False, None

    def _leaves_other(self, boundary: Word) -> bool:
        following = boundary.next
        if boundary.has("but"):
            return True
        if following.has("pronoun") and _sex(following) == self.subject.sex != self.main.sex and self.subject.sex:
            return False
        if following.has("who") or (boundary.previous is self.mention and following.among({"a", "age"})):
            return False
        return self.in_passing or (self.subject is self.witness and following.possessed)

    def _leave_source(self, word: Word) -> None:
        """In "menurut korban rambutnya ikal", the hair is not the victim's."""
        if word.among(DESCRIPTIVE) and not word.has("age") and not word.prefixed and not word.previous.has("who"):
            self._return_to_main()
        elif word.among(_VERB):
            self._take_verb(word)

    def _take_self(self, word: Word) -> None:
        said = word.next_past({"be", "have", "wear", "a", "not", "my"})
        about_self = said is not word.next or (word.previous.among(BREAK | {"aged"}) and not said.possessed)
        if word.has("my") and word.previous.among(FEATURE | OBJECT | PERSON) and not word.previous.possessed:
            return
        if about_self and said.among(DESCRIPTIVE | {"person", "detail"}) and not word.previous.among({"source", "say"}):
            self.subject, self.mention, self.in_passing = self.witness, word, False

    def _take_verb(self, verb: Word) -> None:
        subject = self.subject
        subject.acts = True
        told = self.mention is not None and self.owners.get(self.mention) is subject
        by_witness = verb.previous_past({"be", "have", "not", "ordinary"}).has("self")
        if (
            verb.among({"harmed", "bystander"})
            and not by_witness
            and subject.standing == "unsure"
            and not subject.offends
        ):
            if subject.noun is None and not told:
                self._disown_sentence(verb)
            elif self._introduced_in(subject, verb.sentence):
                self._set_aside(subject)
        elif verb.has("harmed") and subject.standing == "other" and not self.in_passing and self.main.noun is None:
            self.owners.update({word: subject for word in verb.before() if word.sentence == verb.sentence})
        elif verb.has("offends") and told and not by_witness and not self.in_passing:
            subject.offends = True
        if verb.among({"say", "know", "sought", "harmed"}) and self.subject.standing == "other":
            if not verb.has("harmed") or self.subject is self.witness:
                self._return_to_main()

    def _introduced_in(self, person: Person, sentence: int) -> bool:
        return person.noun is not None and person.noun.sentence == sentence

    def _set_aside(self, person: Person) -> None:
        person.standing, self.latest_other = "other", person
        if self.main is person:
            earlier = (other for other in reversed(self.people[-8:]) if other.standing != "other")
            self.main = self.suspect or next(earlier, None) or self._add(Person())

    def _disown_sentence(self, verb: Word) -> None:
        """In "Siti (45) dijambret", what came before the verb was about the victim."""
        earlier = [word for word in verb.before() if word.sentence == verb.sentence]
        if any(word.has("unknown") for word in earlier):
            self.subject = self.latest_other = self._add(Person("other"))
            self.owners.update(dict.fromkeys(earlier, self.subject))

    def _take_pronoun(self, word: Word) -> None:
        sex, subject, other = _sex(word), self.subject, self.latest_other
        if (word.next.has("suspect") and word.has("his")) or word.previous.has("offends"):
            self.owners[word] = self.witness  # "her attacker", "he pushed her"
            if sex and not (other and other.sex == sex):
                self.latest_other = self._add(Person("other", sex))
            return
        if word.previous.has("at") and word.next.has("age") and self.mention:  # "a victim in her 60s"
            person = subject
        elif subject.standing == "other" and subject is not self.witness and self._still_about_other(word):
            person = subject
        elif sex and other and other.sex == sex and self.main.sex != sex and self._is_earlier_other(word):
            person = other
        elif self.main.standing == "group" and (sex or word.noun_first):
            person = self.main = self._add(Person(offends=True))
        elif self.main.suits(sex):
            person = self.main
        else:
            known = (known for known in reversed(self.people[-8:]) if known.sex == sex)
            person = next(known, None) or (other if other and not other.sex else self._add(Person()))
        person.sex = person.sex or sex
        is_object = (
            not word.has("his") and word.previous.among(_VERB | {"at", "to"}) and word.next.among(BREAK | {"at"})
        )
        self.owners[word] = person
        if person.standing != "other" or not is_object:
            self.in_passing = (
                person.standing == "other" and (self.in_passing or person is not subject) and word.has("his")
            )
            self.subject, self.mention = person, word

    def _still_about_other(self, pronoun: Word) -> bool:
        sex, other = _sex(pronoun), self.subject
        if not other.suits(sex) or pronoun.previous.among(_VERB - {"harmed"}) and not pronoun.has("his"):
            return False
        if self.in_passing:
            nobody_else = pronoun.has("his") and self.main.noun is None and not self.main.sex
            return bool(sex) and (other.sex == sex or nobody_else) and self.main.sex != sex
        if self.mention is None:  # a new sentence
            return self.suspect is None or (bool(sex) and self.main.sex not in ("", sex))
        aside = pronoun.previous.has("comma") and pronoun.previous.previous_past({"unknown"}) is self.mention
        return aside or pronoun.has("his") or other.sex == sex or pronoun.start < self.last_suspect_word

    def _is_earlier_other(self, pronoun: Word) -> bool:
        other = self.latest_other
        if other is None or other.noun is None:
            return bool(self.main.sex)
        return bool(self.main.sex) or pronoun.start < self.last_suspect_word or other.noun.has("person")

    def _take_noun(self, word: Word) -> None:
        opening = word.previous if word.noun_first else word.previous_past(_NOUN_PHRASE)
        if opening.among({"comma", "and"}) and opening.previous.among(QUALITY):  # "a tall, thin man"
            further = opening.previous_past(_NOUN_PHRASE | {"comma", "and"})
            opening = further if further.among(DETERMINER) else opening
        lead = opening.previous if opening.among(DETERMINER) else opening
        standing = self._standing(word, opening, lead)
        if self._renames_subject(word, standing, opening, lead):
            person = self.subject
            if standing == "other":
                self._set_aside(person)
            elif standing != "unsure":
                person.standing = standing
        elif standing == "suspect" and self.suspect:
            person = self.suspect
        else:
            person = self._named_before(word, opening) or self._add(Person(standing, indefinite=opening.has("a")))
            person.offends |= lead.among({"sought", "by"}) or (lead.has("harmed") and word.noun_first)
            if lead.has("and") and self.mention and self.mention.has("person") and not self.subject.acts:
                person.paired = self.subject.paired = standing == "unsure" and self.subject.standing != "other"
            self.in_passing = person.standing == "other" and not lead.among(BREAK - {"because"} | {"and"})
        self._introduce(person, word, opening)

    def _introduce(self, person: Person, noun: Word, opening: Word) -> None:
        if person.noun is None or (noun.has("person") and not person.noun.has("person")):
            person.noun = noun
        person.sex = _sex(noun) if noun.corrects >= 0 and _sex(noun) else person.sex or _sex(noun)
        person.child |= noun.has("child")
        if person.standing == "suspect":
            self.suspect = self.suspect or person
        if person.standing == "other":
            self.latest_other = person
        elif self.suspect is None or person.standing != "unsure" or self.main.suits(person.sex):
            self.main = person
        self.subject, self.mention = person, noun
        for earlier in noun.before():
            if earlier is opening:
                break
            self.owners[earlier] = person
        owned = noun.previous
        if noun.noun_first and owned.among(FEATURE | OBJECT) and not owned.possessed and not owned.prefixed:
            self.owners[owned] = person  # "jilbab korban"

    def _standing(self, word: Word, opening: Word, lead: Word) -> str:
        owner = word.next if word.noun_first else opening
        if word.has("second") and not _opens_description(word, lead):
            return "unsure" if word.has("it") else "other"
        if lead.has("offends") and lead.previous.has("who") and lead.previous.previous.among(BREAK) and word.noun_first:
            return "suspect" if word.has("person") else "other"  # "yang nodong ibu-ibu"
        is_object = lead.among({"offends", "like"}) or (lead.has("have") and self.mention is not None)
        if word.has("group") and (is_object or self.main.sex) and not word.previous.has("be"):
            return "other"
        for standing in ("second", "suspect", "group"):
            if word.has(standing):
                return standing
        disguise = lead.has("posing")
        if (word.has("other") and not disguise) or (
            owner.has("my") and not word.possessed and not owner.next.among(_VERB | {"not"})
        ):
            return "other"
        return "other" if is_object or lead.has("source") or (disguise and _sex(word)) else "unsure"

    def _renames_subject(self, word: Word, standing: str, opening: Word, lead: Word) -> bool:
        """True of the second noun in "the robber was a woman", "the clerk, a man of 45" and "male suspect"."""
        subject, mention = self.subject, self.mention
        if lead.among({"like", "posing"}) and standing == "other":
            return False
        if standing == "unsure" and (lead.among({"or", "correction"}) or word.corrects >= 0):
            return subject.standing != "other"
        if mention is None:
            predicate = lead.has("be") or (lead.among(BREAK) and not opening.among(DETERMINER) and not word.possessed)
            return standing == "unsure" and predicate and subject.standing != "group"
        if standing == "unsure" and subject.standing != "group":
            if subject.standing == "other" and (
                word.possessed or opening.has("the") or self.in_passing and lead.has("comma") and not opening.has("a")
            ):
                return False
            if (
                subject.standing == "other"
                and lead.has("comma")
                and lead.previous_past({"age", "comma", "unknown"}) is not mention
            ):
                return False
            if lead.has("posing"):
                return True
            linked = lead.among({"be", "comma", "who", "but"} | DESCRIPTIVE) or lead is mention
            return linked and not (opening.has("the") and subject.acts)
        beside = lead is mention or (lead.has("comma") and lead.previous is mention and not self.in_passing)
        if standing == "other":
            return (
                subject.standing in ("unsure", "second")
                and mention.has("person" if subject.standing == "unsure" else "second")
                and beside
            )
        if subject.standing == "suspect" and standing in ("second", "group"):
            return lead is mention and standing == "group"
        return subject.standing == "unsure" and self.suspect is None and (beside or lead.among({"be", "who"}))

    def _named_before(self, word: Word, opening: Word) -> Person | None:
        """The victim again, in "Korban seorang wanita. Wanita itu..."."""
        other = self.latest_other
        if (
            other
            and other.noun
            and other.noun.text == word.text
            and not opening.has("a")
            and self.main.sex != other.sex
        ):
            return other
        return None


def _opens_description(word: Word, lead: Word) -> bool:
    """True of "the other was bald"; false of "a mole on the other"."""
    return lead.among(BREAK | {"and", "have", "know"}) and not (
        word.has("it") and word.next.among(FEATURE | OBJECT) and not word.noun_first
    )


def _is_witness_own(word: Word) -> bool:
    """True of each word in "my brown bag" and "jilbab hitam saya"."""
    if not word.among(DESCRIPTIVE | OBJECT):
        return False
    if not word.noun_first:
        owner = word.previous_past(MODIFIER | {"side"})
        return (owner.has("my") and not owner.noun_first) or (owner.has("his") and owner.previous.has("offends"))
    owner = word.next_past(MODIFIER | {"side"}) if word.among(FEATURE | OBJECT) else word
    if word.possessed or word.prefixed or not (owner.has("my") and owner.noun_first):
        return False
    return not owner.next.among({"know", "unsure", "not", "say", "think"})
