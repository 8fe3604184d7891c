"""Words and fixed phrases, found by spaCy's English tokenizer and phrase matcher."""

import re
from functools import lru_cache
from typing import Any, cast

from extractors.prose.lexicon import Lexicon

# spaCy's own affix patterns list every alphabet's letters, and take longer to compile than a page takes to index.
_MARKS = r"""!?,:;"'`´“”‘’„«»()\[\]{}<>*_#&…—–"""
_PREFIX = re.compile(rf"\.\.+|[{_MARKS}%=§$€£¥]|\+(?!\d)").match
_SUFFIX = re.compile(rf"""(?:\.\.+|['’][sS]|[{_MARKS}]|(?<=\d)[+%$€£]|(?<=[^A-Z.])\.|(?<=[A-Z]{{2}})\.)$""").search
# Hyphenated words stay whole, as the lexicon spells them.
_INFIXES = re.compile(r"--|[–—→/()\[\];]|(?<=\b[Ee]x)-|(?<=[^\W\d]),|\.\.\.?|…").finditer
_URL = re.compile(r"\w{2,8}://").match
_CACHED_WORDS = 200_000


class Tokenizer:
    def __init__(self, lexicon: Lexicon) -> None:
        # spaCy takes most of a second to import, which a question or a page without claims must not pay.
        from spacy import tokenizer
        from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
        from spacy.matcher import PhraseMatcher
        from spacy.strings import get_string_id
        from spacy.vocab import Vocab

        getters: dict[Any, Any] = {get_string_id("LOWER"): str.lower}  # any other would cost a call for each new word
        vocab = Vocab(lex_attr_getters=getters)
        exceptions = {
            text: parts for text, parts in TOKENIZER_EXCEPTIONS.items() if text[0].isalpha() or text[0] in "'’"
        }
        self._split = cast("Any", tokenizer).Tokenizer(
            vocab, exceptions, _PREFIX, _SUFFIX, _INFIXES, url_match=_URL, max_cache_size=_CACHED_WORDS
        )
        self._columns = [vocab.strings[name] for name in ("IDX", "LENGTH")]  # names are slow to look up
        self._phrases = PhraseMatcher(vocab, attr="LOWER")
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
