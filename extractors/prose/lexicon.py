"""Every word and fixed phrase that the grammar knows: those of English, and the schema's in all their forms."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from extractors.prose.inflect import VerbForm, english, entries, plural, verb_forms
from extractors.prose.tags import PREPOSITIONS, TAGS
from extractors.schema import NodeType, Relation, Schema

ROLE_PREPOSITIONS = frozenset(("of", "at", "for", "to", "in", "on", "with", "within", "behind"))
_INVERSE_ROLE_PREPOSITIONS = frozenset(("of", "for"))
_VERB_MARKS = frozenset(
    (
        "doubting",
        "remote",
        "failing",
        "beginning",
        "stopping",
        "achieving",
        "continuing",
        "seeming",
        "entitling",
        "arriving",
        "convening",
        "meeting",
        "passing",
        "entering",
        "resting",
    )
)
_PARTICLES = ("off", "over")


class Change(Enum):
    NONE = auto()
    STARTS = auto()
    ENDS = auto()


class Cue(msgspec.Struct, frozen=True, cache_hash=True):
    """One way in which a word states a relation between its holder (subject, role-holder) and another."""

    relation: str
    kind: str  # "verb", "state" (declared with "be"), "role", "title", "noun" or "tie" (a bare preposition)
    prepositions: frozenset[str]
    inverse: bool = False  # the holder is the relation's target
    loose: bool = False
    change: Change = Change.NONE
    takes_object: bool = False  # declared with `*`
    elliptical: bool = False


@dataclass(slots=True)
class Word:
    """A spelling, with everything it may be. `tag` is its kind where it is not a verb."""

    text: str
    tag: str = ""
    verb_tag: str = ""
    lemma: str = ""
    form: int = 0
    is_plural: bool = False
    verb_cues: list[Cue] = field(default_factory=list)
    noun_cues: list[Cue] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=set)  # that it is a noun for


class Lexicon:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.words: dict[str, Word] = {}
        self.settings: dict[str, list[Cue]] = defaultdict(list)  # by the relation that they are the setting of
        for name, relation in schema.relations.items():
            for other, prepositions in relation.setting_of.items():
                self.settings[other].append(Cue(name, "state", frozenset(prepositions), loose=True))
        self._add_english()
        for name, declared in schema.types.items():
            for noun in (name, *declared.nouns):
                self._noun(noun, "k").types.add(name)
        for head, cue in _settle([pair for each in schema.relations.items() for pair in self._cues(*each)]):
            self._add_cue(head, cue)
        for relation in schema.relations.values():
            self._add_presence(relation)
        self._pass_to_longer_phrases()
        self.words |= {short: self.words[word] for short, word in english()["spellings"].items()}

    def pronouns(self, node_type: str) -> set[str]:
        declared = self.schema.types.get(node_type)
        return set(declared.pronouns if declared and declared.pronouns else ["it"])

    def _word(self, text: str) -> Word:
        return self.words.setdefault(text, Word(text))

    def _noun(self, text: str, tag: str) -> Word:
        word = self._word(text)
        if word.tag in ("", "k", "x"):
            word.tag = tag
        return word

    def _verbs(self, phrase: str, tag: str = "V") -> Iterator[Word]:
        for text, form in verb_forms(phrase).items():
            word = self._word(text)
            if form == VerbForm.BASE and word.form & VerbForm.PAST and word.lemma != phrase:
                word.marks.add("homograph")  # "found" is the past of "find" except after "to"
            word.form |= form
            word.verb_tag = word.verb_tag or tag
            word.lemma = word.lemma or phrase
            yield word

    def _add_english(self) -> None:
        for kind, listing in english()["kinds"].items():
            for text in entries(listing):
                word = self._word(text)
                word.tag = TAGS.get(kind, "E")
                word.marks.add(kind)
        for kind, listing in english()["verbs"].items():
            for phrase in entries(listing):
                list(self._verbs(phrase, TAGS[kind]))
        for mark, listing in english()["marks"].items():
            for text in entries(listing):
                for word in self._verbs(text) if mark in _VERB_MARKS else [self._word(text)]:
                    word.marks.add(mark)
                    if text.endswith("ly") and not word.tag:
                        word.tag = "a"
        for kind, tag in (("transparent", "k"), ("plain", "x"), ("honorifics", "x")):
            for text in entries(english()["nouns"][kind]):
                self._noun(text, tag).marks.add(kind)

    def _cues(self, name: str, relation: Relation) -> Iterator[tuple[str, Cue]]:
        for inverse, prefix in ((False, ""), (True, "inverse_")):
            firm, loose = getattr(relation, f"{prefix}phrases"), getattr(relation, f"{prefix}loose_phrases")
            changes = dict.fromkeys(getattr(relation, f"{prefix}starts"), Change.STARTS)
            changes |= dict.fromkeys(getattr(relation, f"{prefix}ends"), Change.ENDS)
            for phrase in dict.fromkeys((*firm, *loose, *changes)):
                head, prepositions = self._split(phrase)
                kind = "state" if head.startswith("be ") else "verb"
                change = changes.get(phrase, Change.NONE)
                shape = ("*" in phrase, phrase in relation.elliptical)
                yield (
                    head.removeprefix("be "),
                    Cue(name, kind, prepositions, inverse, phrase not in firm, change, *shape),
                )
            prepositions = _INVERSE_ROLE_PREPOSITIONS if inverse else ROLE_PREPOSITIONS
            firm = getattr(relation, f"{prefix}roles")
            for role in (*firm, *getattr(relation, f"{prefix}loose_roles")):
                yield role.lower(), Cue(name, "role", prepositions, inverse, role not in firm)
        changes = dict.fromkeys((*relation.nouns, *relation.loose_nouns), Change.NONE)
        changes |= dict.fromkeys(relation.starting_nouns, Change.STARTS)
        for phrase, change in (changes | dict.fromkeys(relation.ending_nouns, Change.ENDS)).items():
            head, prepositions = self._split(phrase)
            is_loose, is_elliptical = phrase not in relation.nouns, phrase in relation.elliptical
            yield head, Cue(name, "noun", prepositions, loose=is_loose, change=change, elliptical=is_elliptical)
        for preposition in relation.name_prepositions:
            yield preposition, Cue(name, "tie", frozenset(), loose=True)
        if "of" in relation.name_prepositions:
            yield from ((mark, Cue(name, "tie", frozenset(), inverse=True, loose=True)) for mark in ("'s", "’s"))
        for is_loose, listed in ((False, relation.title_prepositions), (True, relation.loose_title_prepositions)):
            for title in entries(english()["nouns"]["titles"]) if listed else ():
                yield title, Cue(name, "title", frozenset(listed), loose=is_loose)

    def _split(self, phrase: str) -> tuple[str, frozenset[str]]:
        """`work * at` is the head `work` and the preposition `at`, which other words may part."""
        words = phrase.lower().replace("*", " ").split()
        if "/" in words[-1]:
            return " ".join(words[:-1]), frozenset(words[-1].split("/"))
        for size in (3, 2, 1):
            last = self.words.get(" ".join(words[-size:]))
            if len(words) > size and last and last.tag and last.tag in PREPOSITIONS and last.text not in _PARTICLES:
                return " ".join(words[:-size]), frozenset([last.text])
        return " ".join(words), frozenset()

    def _add_cue(self, head: str, cue: Cue) -> None:
        if cue.kind == "state":
            self._state(head).verb_cues.append(cue)
        elif cue.kind == "tie":
            self._word(head).noun_cues.append(cue)
        elif cue.kind == "verb":
            forms = [word for word in self.words.values() if word.tag == "b"] if head == "be" else self._verbs(head)
            for word in forms:
                word.verb_cues.append(cue)
        else:
            for text in (head, plural(head)):
                word = self._noun(text, "N" if cue.kind == "noun" else "R")
                word.noun_cues.append(cue)
                word.is_plural = text != head

    def _pass_to_longer_phrases(self) -> None:
        """The phrase "take on" would hide "take" and its preposition "on", so it takes over that cue."""
        for word in self.words.values():
            head, _, last = word.text.rpartition(" ")
            for cue in self.words[head].verb_cues if word.verb_tag and head in self.words else ():
                if last in cue.prepositions and cue.kind == "verb":
                    word.verb_cues.append(replace(cue, prepositions=frozenset(), takes_object=False))

    def _state(self, text: str) -> Word:
        """What follows "be" in a phrase behaves as a participle does, whether it is one or not."""
        word = self._word(text)
        word.verb_tag = word.verb_tag or "V"
        word.form |= VerbForm.PARTICIPLE
        first = self.words.get(text.split()[0])
        if text.split()[0].endswith("ed") or (first and first.form & VerbForm.PAST):
            word.form |= VerbForm.PAST
        return word

    def _add_presence(self, relation: Relation) -> None:
        for mark, phrases in (("presence", relation.presence), ("absence", relation.absence)):
            for phrase in map(str.lower, phrases):
                words = [self._state(phrase[3:])] if phrase.startswith("be ") else self._verbs(phrase)
                for word in words:
                    word.marks.update((mark, f"{mark} as a state") if phrase.startswith("be ") else (mark,))


def _settle(cues: list[tuple[str, Cue]]) -> Iterator[tuple[str, Cue]]:
    """Wording that several relations claim firmly is loose for all of them."""
    claimants = defaultdict(set)
    for head, cue in cues:
        if not cue.loose:
            claimants[head, cue.kind, cue.prepositions].add(cue.relation)
    for head, cue in cues:
        yield head, replace(cue, loose=True) if len(claimants[head, cue.kind, cue.prepositions]) > 1 else cue


@lru_cache(maxsize=8)
def lexicon_for(schema: Schema) -> Lexicon:
    """Schemas that say the same share one lexicon, and all that is compiled from it."""
    return _compiled(msgspec.json.encode((schema.types, schema.relations)))


@lru_cache(maxsize=8)
def _compiled(declared: bytes) -> Lexicon:
    return Lexicon(Schema(*msgspec.json.decode(declared, type=tuple[dict[str, NodeType], dict[str, Relation]])))
