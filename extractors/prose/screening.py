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
_ARTICLES = frozenset(b"the a an both also".split())
_RELATIVES = frozenset(b"which whom where that".split())
_COPULAS = frozenset(b"is are was were been as s include includes".split())
# Prepositions that can state a relation with no other cue than "be", or with none.
_BARE = frozenset(b"at with on in under about of from for without s is are just".split())
_VERBLESS = re.compile(r"(?:x-|(?:is|was|been|ly|ow) (?:at|with) )[A-Z]")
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

    def add(self, cue: Cue) -> None:
        self.leads.update(preposition.split()[-1].encode() for preposition in cue.prepositions)
        if cue.kind not in ("verb", "state"):
            self.is_noun = True
        elif not cue.prepositions:
            self.takes_object = True
            self.leads.add(self.words[-1])
        if self.takes_object or not cue.loose:
            self.leads.add(b"by")
        self.is_firm |= not cue.loose and cue.kind != "title"
        self.is_elliptical |= cue.elliptical and (
            cue.change is not Change.NONE or cue.kind == "state" or cue.inverse or not cue.loose
        )


class Screen:
    def __init__(self, lexicon: Lexicon) -> None:
        self._by_first_word: dict[bytes, list[_Needs]] = defaultdict(list)
        for word in lexicon.words.values():
            if (word.verb_cues or word.noun_cues) and word.tag not in tuple("bops"):
                needs = _Needs(_words(word.text))
                for cue in word.verb_cues + word.noun_cues:
                    needs.add(cue)
                self._by_first_word[needs.words[0]].append(needs)
        witnessing = [word for word in lexicon.words.values() if word.marks & {"presence", "absence"}]
        self._witnessing = _COPULAS | {max(_words(word.text), key=len) for word in witnessing}
        self._nouns = frozenset(word.text.encode() for word in lexicon.words.values() if word.types)
        self._common = frozenset(part for text in (*lexicon.words, *MONTHS) for part in _words(text))

    def admits(self, sentence: Sentence) -> bool:
        words = _words(sentence.text)
        lowered = _words(sentence.text.lower())
        index = self._by_first_word
        cues = [
            (at, needs)
            for at, word in enumerate(lowered)
            if word in index
            for needs in index[word]
            if len(needs.words) == 1 or lowered[at : at + len(needs.words)] == needs.words
        ]
        links = [len(_words(sentence.text[: link.start - sentence.start])) for link in sentence.links]
        if not _BARE.isdisjoint(_leads(lowered, links)) or _VERBLESS.search(sentence.text):
            return True
        if not cues:
            return False
        own = _own_words(sentence.block.subject.title)
        named = [at for at, word in enumerate(words) if word[0] > 127 or 65 <= word[0] <= 90]
        others = links + [
            at
            for at in named
            if lowered[at] not in self._common
            and words[at] not in own
            and (at or cues[0][0] <= _NEAR - 2 or 1 in named)
        ]
        if not others:
            return self._may_refer(sentence, lowered, cues)
        first = min(others)
        pronouns = [at for at in range(first, len(lowered)) if lowered[at] in _PRONOUNS or lowered[at] in self._nouns]
        objects = others + pronouns + [at for at in named if at > first and words[at] in own]
        is_gapped = bool(links) and not _RELATIVES.isdisjoint(lowered[first:])
        return any(
            (is_gapped and at > first) or _is_near(at, needs, lowered, links, others, objects) for at, needs in cues
        )

    def _may_refer(self, sentence: Sentence, lowered: list[bytes], cues: list[tuple[int, _Needs]]) -> bool:
        """With no name but the page's own, the other end can only be one that was linked just before, or be unsaid."""
        previous = sentence.previous
        if not (previous and (previous.links or (previous.previous and previous.previous.links))):
            return sentence.block.date is not None and any(needs.is_elliptical for _, needs in cues)
        return any(needs.is_firm or needs.is_elliptical for _, needs in cues) or b"there" in lowered

    def may_witness(self, sentence: Sentence) -> bool:
        """Whether it may say who was at an event."""
        return bool(sentence.links) or not sentence.previous or not self._witnessing.isdisjoint(_words(sentence.text))


def _is_near(
    at: int, needs: _Needs, lowered: list[bytes], links: list[int], others: list[int], objects: list[int]
) -> bool:
    if not needs.leads.isdisjoint(_leads(lowered, [each for each in objects if each > at])):
        return True
    if b"at" in needs.leads and b"there" in lowered[at : at + 3]:
        return True
    if needs.takes_object and any(0 < each - at <= _NEAR + 2 for each in (others if needs.is_firm else links)):
        return True
    if needs.is_elliptical and (links or any(0 < at - each <= _NEAR for each in others)):
        return True
    if not needs.is_noun:
        return False
    if any(abs(each - at) <= 2 * _NEAR for each in links) or at + len(needs.words) in others:
        return True
    is_linked_by_verb = not _COPULAS.isdisjoint(lowered[max(0, at - _NEAR) : at + _NEAR]) or b"led" in lowered[:at]
    return is_linked_by_verb and any(abs(each - at) <= _NEAR + 2 for each in others)


def _leads(lowered: list[bytes], names: list[int]) -> list[bytes]:
    """The word before each name, articles aside."""
    return [
        lowered[at - 2 if at > 1 and lowered[at - 1] in _ARTICLES else at - 1] for at in names if 0 < at <= len(lowered)
    ]


@lru_cache(maxsize=64)
def _own_words(title: str) -> frozenset[bytes]:
    return frozenset(_words(title))


@lru_cache(maxsize=8)
def screen_for(lexicon: Lexicon) -> Screen:
    return Screen(lexicon)
