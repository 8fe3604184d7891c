"""A cheap look at a sentence's words that spares most sentences the parser. A claim needs a cue near a name."""

import re
import string
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from extractors.dates import MONTHS
from extractors.prose.lexicon import Change, Cue, Lexicon
from extractors.prose.referents import Sentence

_SPACED = bytes.maketrans(string.punctuation.replace("-", "").encode(), b" " * (len(string.punctuation) - 1))
_PRONOUNS = frozenset(b"it them him her us me this there here".split())
_PLACES = frozenset(b"there here".split())
_ARTICLES = frozenset(b"the a an both also".split())
_BEFORE_VERB = frozenset(b"he she i they and but then later finally eventually has had".split())
_RELATIVES = frozenset(b"which whom where that".split())
_COPULAS = frozenset(b"is are was were been as s include includes".split())
_BEFORE_PARTY = frozenset(b"had included by between alongside".split())
_LINK = b"Lnk0"
# What states a relation with no cue but "be", a preposition or a possessive.
_VERBLESS = re.compile(
    r"x-[A-Z]|without (?:the )?[A-Z]|['’]s Lnk0|\b(?:is|are|was|been) (?:just |only )?(?:the )?(?:Lnk0|[A-Z]\w+['’]s\b)"
    r"|\b(?:is|are|am|was|were|been|be|[sm]|re|not|still|also|longer|[Nn]ow|[Ww]hile|\w{4,12}ly)"
    r" (?:at|with|on|in|under|about|of) (?:the )?[A-Z]"
    r"|(?:[A-Z]\w{0,20}) (?:of|from|at|for|on) (?:the )?Lnk0|(?:at|with|for|on) (?:the )?Lnk0[^.]{0,20}?\d\d"
    r"|(?:re|is) [\w -]{3,20}: Lnk0|(?:er|or|ist|ian) (?:at|with|for) (?:the )?Lnk0"
)
_AFTER_SMALL_WORD = re.compile(r"[ -][A-Z]")
_SMALL_WORDS = tuple(str.split("at with on in under about of from for the is are was been just only without 's ’s : x"))
_OWNED = re.compile(r"Lnk0 (?:is|are|was|were) (?:\w{3,8} )?(?:hers|ours|theirs|in \w{3,5} care)")
_SHORT = 40  # so brief a sentence may leave an end unsaid: "Resigned in May."
_NEAR = 4


def _words(text: str) -> list[bytes]:
    """Bytes, because they are cut up several times faster than text."""
    plain = text if text.isascii() else text.replace("’", " ").replace("—", " ").replace("“", " ")
    return plain.encode(errors="replace").translate(_SPACED).split()


@dataclass(slots=True)
class _Needs:
    """What a sentence must hold for one spelling of a cue to matter."""

    words: list[bytes]
    leads: set[bytes] = field(default_factory=set)  # one of these just before a name
    is_noun: bool = False  # or a name beside it
    takes_object: bool = False  # or a link soon after it
    is_firm: bool = False
    is_elliptical: bool = False
    may_part: bool = False  # its object may stand inside it: "took Pump over"

    def add(self, cue: Cue) -> None:
        self.leads.update(preposition.split()[-1].encode() for preposition in cue.prepositions)
        if cue.kind not in ("verb", "state"):
            self.is_noun = True
        elif not cue.prepositions:
            self.takes_object = True
            self.leads.add(self.words[-1])
        self.may_part |= not self.is_noun and (cue.kind == "state" or not cue.prepositions)
        if self.takes_object or not cue.loose:
            self.leads.add(b"by")
        self.is_firm |= not cue.loose and cue.kind != "title"
        self.is_elliptical |= cue.elliptical and (
            cue.change is not Change.NONE or cue.kind == "state" or cue.inverse or cue.takes_object or not cue.loose
        )


class Screen:
    def __init__(self, lexicon: Lexicon) -> None:
        self._by_key: dict[bytes, list[tuple[int, _Needs]]] = defaultdict(list)
        for word in lexicon.words.values():
            if (word.verb_cues or word.noun_cues) and (word.tag not in tuple("bops") or word.lemma == "get"):
                needs = _Needs(_words(word.text))
                for cue in word.verb_cues + word.noun_cues:
                    needs.add(cue)
                key = max(needs.words, key=len)  # the longest word of a phrase is likely its rarest
                self._by_key[key].append((needs.words.index(key), needs))
        self._keys = frozenset(self._by_key)
        witnessing = [word for word in lexicon.words.values() if word.marks & {"presence", "absence"}]
        self._witnessing = _COPULAS | {max(_words(word.text), key=len) for word in witnessing}
        events = {kind for each in lexicon.schema.relations.values() if each.presence for kind in each.targets}
        gathering = [word for word in lexicon.words.values() if "meeting" in word.marks or word.types & events]
        self._naming = _COPULAS | _BEFORE_PARTY | {_words(word.text)[-1] for word in gathering}
        self._referring = _PRONOUNS | {word.text.encode() for word in lexicon.words.values() if word.types}
        transparent = [word for word in lexicon.words.values() if "transparent" in word.marks]
        self._transparent = frozenset(_words(word.text)[0] for word in transparent)
        self._common = frozenset(part for text in (*lexicon.words, *MONTHS) for part in _words(text))
        self._openers = frozenset(word.decode().capitalize() for word in self._common)

    def admits(self, sentence: Sentence) -> bool:
        text = sentence.text
        if sentence.links or not text[1:].islower():
            text = _masked(sentence)
            if _is_verbless(text):
                return True
            lowered = _words(text.lower())
        else:
            # With no capital but its first, it needs that word to be a name, or one that stands for an earlier name.
            looks_back = sentence.follows_link or sentence.block.date
            if not looks_back and text.partition(" ")[0] in self._openers:
                return False
            lowered = _words(text.lower())
            if len(text) >= _SHORT and self._referring.isdisjoint(lowered):
                return False
        keys = self._keys.intersection(lowered)
        if not keys:
            return False
        present = set(lowered)
        cues = []
        for at in [at for at, word in enumerate(lowered) if word in keys]:
            for offset, needs in self._by_key[lowered[at]]:
                if len(needs.words) == 1 or lowered[at - offset : at - offset + len(needs.words)] == needs.words:
                    cues.append((at - offset, needs))
                elif needs.may_part and present.issuperset(needs.words):
                    cues.append((lowered.index(needs.words[0]), needs))
        return bool(cues) and self._has_ends(sentence, _words(text), lowered, cues)

    def _has_ends(
        self, sentence: Sentence, words: list[bytes], lowered: list[bytes], cues: list[tuple[int, _Needs]]
    ) -> bool:
        own = _own_words(sentence.block.subject.title)
        named = [at for at, word in enumerate(words) if word != lowered[at] or word[0] > 127]
        links = [at for at in named if words[at] == _LINK]
        if named[:1] == [0] and links[:1] != [0] and cues[0][0] > 2 and 1 not in named and lowered[1] not in _COPULAS:
            del named[0]  # any word has a capital there
        others = [at for at in named if lowered[at] not in self._common and words[at] not in own]
        if others:
            first = others[0]
        elif sentence.follows_link:
            first = -1  # the other end may be a name from before
        else:
            return sentence.block.date is not None and any(needs.is_elliptical for _, needs in cues)
        objects = others + [
            at for at in range(first + 1, len(words)) if lowered[at] in self._referring or words[at] in own
        ]
        if links:  # "the findings of" a link stand where it would
            objects += [at for at in range(links[-1]) if lowered[at] in self._transparent]
        gap = next((at for at in links if not _RELATIVES.isdisjoint(lowered[at + 1 : at + 2 * _NEAR])), len(words))
        return any(
            at > gap
            or (first < 0 and needs.is_elliptical and (at == 0 or lowered[at - 1] in _BEFORE_VERB))
            or _is_near(at, needs, lowered, links, others, objects)
            for at, needs in cues
        )

    def may_witness(self, sentence: Sentence) -> bool:
        """Whether it may say who was at an event."""
        text = sentence.text
        if not sentence.links and text[1:].islower():  # only its first word can be a name
            if text.partition(" ")[0] in self._openers:
                return False
            words = _words(text.lower())
            return bool(words) and words[0] not in self._common and not self._witnessing.isdisjoint(words[1:3])
        if sentence.block is sentence.context.first_block:
            return True
        words = _words(_masked(sentence))
        if self._witnessing.isdisjoint(words):
            return False
        names = [at for at, word in enumerate(words) if not word.islower() and word.lower() not in self._common]
        return bool(names) and (
            not self._witnessing.isdisjoint(words[names[0] :])
            or any(not self._naming.isdisjoint(words[max(0, at - 2) : at]) for at in names)
        )


def _is_verbless(text: str) -> bool:
    """Looks only around each capital after a small word, which is far quicker than searching the whole sentence."""
    for capital in _AFTER_SMALL_WORD.finditer(text):
        at = capital.start()
        if text.endswith(_SMALL_WORDS, 0, at) and _VERBLESS.search(text, max(0, at - 28), at + 32):
            return True
    return _OWNED.search(text) is not None


def _masked(sentence: Sentence) -> str:
    """The text with each link as one word."""
    text = sentence.text
    for link in reversed(sentence.links):
        text = f"{text[: link.start - sentence.start]}{_LINK.decode()}{text[link.end - sentence.start :]}"
    return text


def _is_near(
    at: int, needs: _Needs, lowered: list[bytes], links: list[int], others: list[int], objects: list[int]
) -> bool:
    if b"by" in needs.leads and b"by" in lowered[at:] and links and links[-1] > at:
        return True
    for each in objects:
        if each > at and lowered[each - 2 if lowered[each - 1] in _ARTICLES else each - 1] in needs.leads:
            return True
    if b"at" in needs.leads and not _PLACES.isdisjoint(lowered[at : at + _NEAR]):
        return True
    if needs.takes_object and any(0 < each - at <= _NEAR + 2 for each in (others if needs.is_firm else links)):
        return True
    if needs.may_part and at + 1 in objects:
        return True
    if needs.is_elliptical and (links or any(0 < at - each <= _NEAR for each in others)):
        return True
    if not needs.is_noun:
        return False
    if any(abs(each - at) <= 2 * _NEAR for each in links) or at + len(needs.words) in others:
        return True
    is_linked_by_verb = not _COPULAS.isdisjoint(lowered[max(0, at - _NEAR) : at + _NEAR]) or b"led" in lowered
    return is_linked_by_verb and any(abs(each - at) <= 2 * _NEAR for each in others)


@lru_cache(maxsize=64)
def _own_words(title: str) -> frozenset[bytes]:
    return frozenset(_words(title))


@lru_cache(maxsize=8)
def screen_for(lexicon: Lexicon) -> Screen:
    return Screen(lexicon)
