"""The names that a page has introduced, by its title or by linking them, and their short forms."""

import re
from collections import defaultdict

from extractors.blocks import Block
from extractors.model import Form, Ref
from extractors.prose.lexicon import Lexicon

_QUALIFIER = re.compile(r" \(|, | [-–—] ")
_FIRST_WORD = re.compile(r"\w+")
_MAX_NAMESAKES = 16


class KnownNames:
    """A short name stands for the page's own subject if it can, and else for the one link that it fits."""

    def __init__(self, blocks: list[Block], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._page = page = blocks[0].subject
        linked = [(block.text[link.start : link.end], link.ref) for block in blocks for link in block.links]
        linked += [(ref.stem, ref) for _, ref in linked if ref.form is Form.WIKILINK]
        own = {name for title in (page.title, *page.aliases) for name in (title, _QUALIFIER.split(title)[0])}
        # Most capitalised words are no part of any name, so the meanings of a word are worked out when it is met.
        self._linked = _by_outer_words({pair for pair in linked if pair[0][:1].isupper()})
        self._own = _by_outer_words({(name, page.ref) for name in own})
        self._meanings: dict[str, list[tuple[str, Ref]]] = {}

    def at(self, text: str, start: int) -> tuple[int, Ref] | None:
        """Where the longest known name at `start` ends, and what it means."""
        first = _first_word(text, start)
        if not (first and (first in self._linked or first in self._own)):
            return None
        if first not in self._meanings:
            self._meanings[first] = self._starting_with(first)
        for name, ref in self._meanings[first]:
            end = start + len(name)
            if text.startswith(name, start) and not text[end : end + 1].isalnum():
                return end, ref
        return None

    def _starting_with(self, first: str) -> list[tuple[str, Ref]]:
        page, linked, own = self._page, self._linked.get(first, []), self._own.get(first, [])
        refs = _unique([(short, ref) for name, ref in linked for short in self._short_forms(name)])
        if not page.type_known or self._lexicon.pronouns(page.type) != {"it"}:  # things do not go by their first word
            refs |= {short: ref for name, ref in own for short in self._short_forms(name)}
        refs |= _unique(linked) | dict(own)
        names = sorted((name for name in refs if _first_word(name) == first), key=lambda name: (-len(name), name))
        return [(name, refs[name]) for name in names[:_MAX_NAMESAKES]]

    def meaning(self, name: str) -> Ref:
        """What an unknown name means. With a middle name more or less, it is still the page's subject."""
        words, own = name.split(), self._page.title.split()
        is_own = len(words) > 1 and words[:1] + words[-1:] == own[:1] + own[-1:]
        if is_own and self._lexicon.pronouns(self._page.type) >= {"he", "she"}:
            return self._page.ref
        return Ref(Form.NAME, " ".join(words))

    def _short_forms(self, name: str) -> list[str]:
        words = name.split()
        if not 2 <= len(words) <= 4 or not (words[0][0].isupper() and words[-1][0].isupper()):
            return []
        return [word for word in (words[0], words[-1]) if len(word) > 2 and word.lower() not in self._lexicon.words]


def _first_word(text: str, start: int = 0) -> str:
    found = _FIRST_WORD.match(text, start)
    return found.group() if found else ""


def _by_outer_words(names: set[tuple[str, Ref]]) -> dict[str, list[tuple[str, Ref]]]:
    """Each name under its first word and under its last."""
    by_word = defaultdict(list)
    for name, ref in names:
        for word in {_first_word(name), _first_word(name, name.rfind(" ") + 1)}:
            by_word[word].append((name, ref))
    return by_word


def _unique(pairs: list[tuple[str, Ref]]) -> dict[str, Ref]:
    meanings = defaultdict(set)
    for name, ref in pairs:
        meanings[name].add(ref)
    return {name: refs.pop() for name, refs in meanings.items() if len(refs) == 1}
