"""The normal forms under which names are compared."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]+")
_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Drop case and accents."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'")


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """The key that links are matched on: case, accents, and space against hyphen do not matter. Punctuation does."""
    return _SEPARATORS.sub(" ", fold(name)).strip()


def name_words(name: str) -> str:
    """The looser key that questions are matched on: the words alone."""
    return " ".join(_WORD.findall(fold(name)))


def stands_for_folder(stem: str) -> bool:
    """Whether a file of this name is the page of the folder that holds it."""
    return stem.lower() in ("index", "readme", "_index")


@lru_cache(maxsize=1 << 12)
def field_key(label: str) -> str:
    """`Decided by`, `decided-by` and `DECIDED_BY` are all `decided_by`."""
    return "_".join(_WORD.findall(fold(label)))
