"""Where a sentence's words, marks and fixed phrases start and end."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, compress, count, pairwise

from extractors.prose.inflect import english, entries
from extractors.prose.lexicon import Lexicon

_SPELLING = english()["tokens"]
_ABBREVIATION = "|".join(map(re.escape, entries(_SPELLING["abbreviations"])))
_CLITIC = "(?i:{})(?![\\w'’-])".format("|".join(entries(_SPELLING["clitics"])).replace("'", "['’]"))
_INNER = r"""!?:"'`´“”‘’„«»{}<>*_#&."""  # marks that stay in a word only between its letters: `R&D`, `Node.js`
_LETTER = rf"[^\s{_INNER},;()\[\]/–—→…+%$€£-]"
_JOINT = rf"(?:[{_INNER}+%$€£]{{1,3}}(?<!\.\.)|(?<=\d),)"
_TOKEN = re.compile(
    rf"""\s*+(?:
        [A-Za-z]++(?=[ ,]|$)  # most are this plain
      | [,()] | {_CLITIC} | --+ | \.\.+ | [=§¥]
      | \w{{2,8}}://\S*[^\s{_INNER},;()\[\]]
      | (?:{_ABBREVIATION})\.(?![\w.])
      | [Ee]x(?=-) | (?<=\b[Ee]x)-
      | (?:{_LETTER}|-|\+(?=\d))
        (?>(?:(?!{_CLITIC})(?:{_LETTER} | -(?!-) | (?<!\d)[+%$€£] | {_JOINT}(?={_LETTER})))*)
        (?:(?<=[A-Z])(?<![A-Z]{{2}})\.(?![\w.]))?  # an initial keeps its full stop
      | \S
    )""",
    re.VERBOSE,
)


class Tokenizer:
    """Hyphenated words stay whole, as the lexicon spells them."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases: dict[tuple[str, str], list[list[str]]] = defaultdict(list)  # by their first two tokens
        phrases = [list(map(str.lstrip, _TOKEN.findall(text))) for text in lexicon.words if not text.isalpha()]
        for phrase in sorted(phrases, key=len, reverse=True):
            if len(phrase) > 1:
                self._phrases[phrase[0], phrase[1]].append(phrase)

    def tokens(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each token with its end, and the end of the longest phrase that starts with it."""
        spaced = _TOKEN.findall(text.removesuffix(".").rstrip())  # or "Series A." would end in an initial
        tokens, ends = list(map(str.lstrip, spaced)), list(accumulate(map(len, spaced)))
        lowered, phrase_ends = list(map(str.lower, tokens)), ends.copy()
        last, size = -1, 0  # where the phrase before starts, and its length
        for at in compress(count(), map(self._phrases.__contains__, pairwise(lowered))):
            for phrase in self._phrases[lowered[at], lowered[at + 1]]:
                if lowered[at : at + len(phrase)] == phrase:
                    if at < last + size and len(phrase) > size:
                        phrase_ends[last] = ends[last]  # "dropped in" gives way to "in favour of"
                    phrase_ends[at] = ends[at + len(phrase) - 1]
                    last, size = at, len(phrase)
                    break
        return zip(tokens, ends, phrase_ends, strict=True)


@lru_cache(maxsize=8)
def tokenizer_for(lexicon: Lexicon) -> Tokenizer:
    return Tokenizer(lexicon)
