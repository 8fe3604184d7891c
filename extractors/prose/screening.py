"""A cheap look at a sentence's words that spares most sentences the parser. A claim needs a cue near a name."""

import re
import string
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, count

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
# What states a relation with no cue but "be", a preposition or a possessive. Each of these patterns opens with a
# fixed character, which `re` finds far quicker than it tries alternatives, and only then looks behind.
_BE = "is are am was were been be s m re not still also longer Now now While while"
_AFTER_BE = "|".join([*(rf"(?<=\b{word} )" for word in _BE.split()), r"(?<=\w{4}ly )"])
_VERBLESS = re.compile(
    r" (?=[a-z]{2,7}+ (?:[A-Z]|the |just |only ))(?:"  # a small word before a name, which is one of:
    rf"(?=(?:at|with|on|in|under|about|of) (?:the )?[A-Z])(?:{_AFTER_BE})"  # "is at Tolvex"
    r"|without (?:the )?[A-Z]"
    r"|(?:is|are|was|been) (?:just |only )?(?:the )?(?:Lnk0|[A-Z]\w+['’]s\b)"  # "is Ila's"
    r"|(?:(?<=[eo]r )|(?<=ist |ian ))(?:at|with|for) (?:the )?Lnk0"  # "a decorator at Tolvex"
    r"|(?:at|with|for|on) (?:the )?Lnk0[^.]{0,20}?\d\d)"  # "at Tolvex since 2020"
)
_EX = re.compile(r"x-[A-Z]")
_LINK_OWNED = re.compile(
    r"Lnk0(?:(?<=['’]s Lnk0)| (?:is|are|was|were) (?:\w{3,8} )?(?:hers|ours|theirs|in \w{3,5} care))"
)
_NAME_OF_LINK = re.compile(r"[A-Z]\w{0,20}+ (?:of|from|at|for|on) (?:the )?Lnk0")
_INTRODUCED = re.compile(r"(?:re|is) [\w -]{3,20}: Lnk0")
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
        witnessing = [word for word in lexicon.words.values() if word.marks & {"presence", "absence"}]
        self._witnessing = _COPULAS | {max(_words(word.text), key=len) for word in witnessing}
        events = {kind for each in lexicon.schema.relations.values() if each.presence for kind in each.targets}
        gathering = [word for word in lexicon.words.values() if "meeting" in word.marks or word.types & events]
        self._naming = _COPULAS | _BEFORE_PARTY | {_words(word.text)[-1] for word in gathering}
        self._referring = _PRONOUNS | {word.text.encode() for word in lexicon.words.values() if word.types}
        transparent = [word for word in lexicon.words.values() if "transparent" in word.marks]
        self._transparent = frozenset(_words(word.text)[0] for word in transparent)
        self._common = frozenset(_words(" ".join([*lexicon.words, *MONTHS])))
        self._openers = frozenset(word.decode().capitalize() for word in self._common)

    def admits(self, sentence: Sentence) -> bool:
        text = sentence.text
        if sentence.links or not text[1:].islower():
            text = _masked(sentence)
            if _is_verbless(text, bool(sentence.links)):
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
        cues = self._cues(lowered)
        return bool(cues) and self._has_ends(sentence, text, lowered, cues)

    def _cues(self, lowered: list[bytes]) -> list[tuple[int, _Needs]]:
        cues = []
        for at in compress(count(), map(self._by_key.__contains__, lowered)):
            for offset, needs in self._by_key[lowered[at]]:
                phrase = needs.words
                if len(phrase) == 1:
                    cues.append((at, needs))
                elif phrase[offset - 1] not in lowered:  # any other of its words settles most
                    continue
                elif lowered[at - offset : at - offset + len(phrase)] == phrase:
                    cues.append((at - offset, needs))
                elif needs.may_part and all(word in lowered for word in phrase):
                    cues.append((lowered.index(phrase[0]), needs))
        return cues

    def _has_ends(self, sentence: Sentence, text: str, lowered: list[bytes], cues: list[tuple[int, _Needs]]) -> bool:
        words, own = _words(text), _own_words(sentence.block.subject.title)
        named = [at for at, word in enumerate(words) if word != lowered[at] or word[0] > 127]
        links = [at for at in named if words[at] == _LINK] if sentence.links else []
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
        for link in links:
            if not _RELATIVES.isdisjoint(lowered[link + 1 : link + 2 * _NEAR]) and any(at > link for at, _ in cues):
                return True
        for at, needs in cues:
            if first < 0 and needs.is_elliptical and (at == 0 or lowered[at - 1] in _BEFORE_VERB):
                return True
            if _is_near(at, needs, lowered, links, others, objects):
                return True
        return False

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


def _is_verbless(text: str, has_links: bool) -> bool:
    if _VERBLESS.search(f" {text}") or ("x-" in text and _EX.search(text)):
        return True
    return has_links and bool(
        _LINK_OWNED.search(text) or _NAME_OF_LINK.search(text) or (":" in text and _INTRODUCED.search(text))
    )


def _masked(sentence: Sentence) -> str:
    """The text with each link as one word."""
    text = sentence.text
    for link in reversed(sentence.links):
        text = f"{text[: link.start - sentence.start]}Lnk0{text[link.end - sentence.start :]}"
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
