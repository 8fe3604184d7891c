"""The forms that a declared verb or noun takes in a sentence."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any


class VerbForm:
    """Bits of a plain integer: `enum.Flag` is several times slower, and these are tested on every word."""

    BASE = 1
    PRESENT = 2
    PAST = 4
    PARTICIPLE = 8
    GERUND = 16


_SHORT_ENDING = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$|[aeu]l$")


@cache
def english() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))


def entries(listing: str) -> list[str]:
    """The entries of a list in `english.toml`."""
    return re.split(r",\s+", listing.strip())


@lru_cache(maxsize=64)  # one verb opens many phrases of a relation
def verb_forms(phrase: str) -> dict[str, int]:
    """`take over` gives `takes over`, `took over`, `taken over` and `taking over`."""
    verb, space, rest = phrase.partition(" ")
    prefix, hyphen, verb = verb.rpartition("-")
    # Whether a last consonant doubles depends on stress and dialect, so both spellings are accepted.
    stems = [verb, verb + verb[-1]] if _SHORT_ENDING.search(verb) else [verb]
    spelled = [(verb, VerbForm.BASE), (_with_s(verb), VerbForm.PRESENT)]
    spelled += [(re.sub(r"(?<=[^e])e$", "", stem) + "ing", VerbForm.GERUND) for stem in stems]
    if irregular := english()["irregular"].get(verb):
        spelled += [(entries(irregular)[0], VerbForm.PAST), (entries(irregular)[-1], VerbForm.PARTICIPLE)]
    else:
        pasts = [re.sub(r"(?<=[^aeiou])y$", "i", stem.removesuffix("e")) + "ed" for stem in stems]
        spelled += [(past, VerbForm.PAST | VerbForm.PARTICIPLE) for past in pasts]
    forms: dict[str, int] = {}
    for spelling, form in spelled:
        text = prefix + hyphen + spelling + space + rest
        forms[text] = forms.get(text, 0) | form
    return forms


def plural(phrase: str) -> str:
    start, space, noun = phrase.rpartition(" ")
    return start + space + str(english()["plurals"].get(noun) or _with_s(noun))


def _with_s(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")) or word in ("go", "do", "undo"):
        return word + "es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"
