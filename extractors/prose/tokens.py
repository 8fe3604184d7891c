"""Words and fixed phrases, found by spaCy's English tokenizer and phrase matcher."""

import re
from functools import lru_cache
from typing import Any, cast

from extractors.prose.lexicon import Lexicon

# Hyphenated words stay whole, as the lexicon spells them.
_INFIXES = re.compile(r"--|[–—→/()\[\];]|(?<=\b[Ee]x)-|(?<=[^\W\d]),|\.\.\.?|…")
_CACHED_WORDS = 200_000


class Tokenizer:
    def __init__(self, lexicon: Lexicon) -> None:
        # spaCy takes a second to import, which a question or a page without claims must not pay.
        from spacy.lang.en import English
        from spacy.matcher import PhraseMatcher

        self._split = cast("Any", English().tokenizer)
        self._columns = [self._split.vocab.strings[name] for name in ("IDX", "LENGTH")]  # names are slow to look up
        self._split.infix_finditer = _INFIXES.finditer
        self._split.max_cache_size = _CACHED_WORDS
        self._phrases = PhraseMatcher(self._split.vocab, attr="LOWER")
        docs = [self._split(text) for text in lexicon.words if not text.isalpha()]
        self._phrases.add("phrase", [doc for doc in docs if len(doc) > 1])

    def spans(self, text: str) -> list[tuple[int, int, int]]:
        """For each token: its start, its end, and the end of the longest phrase that starts with it."""
        doc = self._split(text.removesuffix("."))  # or "Series A." would end in an initial
        tokens = [(start, start + size, start + size) for start, size in doc.to_array(self._columns).tolist()]
        for _, first, last in self._phrases(doc):
            start, end, phrase_end = tokens[first]
            tokens[first] = (start, end, max(phrase_end, tokens[last - 1][1]))
        return tokens


@lru_cache(maxsize=8)
def tokenizer_for(lexicon: Lexicon) -> Tokenizer:
    return Tokenizer(lexicon)
