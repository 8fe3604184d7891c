"""Word classes and word forms, from `english.toml`."""

import re
import tomllib
from enum import StrEnum
from functools import lru_cache
from itertools import takewhile
from operator import eq
from pathlib import Path
from string import ascii_lowercase

_DATA = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))


class Mark(StrEnum):
    """What a word or phrase does to a question, apart from naming a page or a relation."""

    NOW = "now"
    PAST = "past"
    EVER = "ever"
    LATEST = "latest"
    EARLIEST = "earliest"
    TRANSITIVE = "transitive"
    FINAL = "final"
    OTHER = "other"
    SAME = "same"
    TOGETHER = "together"
    BOTH = "both"
    EITHER = "either"
    NOT = "not"
    EXCEPT = "except"
    COUNT = "count"
    CONNECTION = "connection"
    UNREAL = "unreal"
    PADDING = "padding"
    DATE = "date"


def _listed(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",")]


def _class(name: str) -> frozenset[str]:
    return frozenset(_listed(_DATA["classes"][name]))


_REGULAR_PAST = re.compile(r".+[^e]ed|.{2,}[rt]eed")  # "agreed", but not "need" or "succeed"
_IRREGULAR: dict[str, str] = {form: verb for verb, forms in _DATA["irregular"].items() for form in _listed(forms)}


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """Drop inflection only: `founded` and `founds` meet, while `founder` and `foundation` stay apart."""
    written, word = word, _IRREGULAR.get(word, word)
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-2]
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 4 and word.endswith("ing") and set(word[:-3]) & set("aeiouy"):
        word = word[:-3]
    elif _REGULAR_PAST.fullmatch(word):
        word = word[:-1] if word.endswith("eed") else word[:-2]
    word = _trim(word)
    # "Theme" is not "them", nor "Ines" "in".
    return word + "e" if word != written and (word in PREPOSITIONS or word in OBJECTS) else word


def verb_of(noun: str) -> str | None:
    """The stem of what an agent noun does: `reviewer` gives that of `review`."""
    return _trim(noun[:-2]) if len(noun) > 4 and noun.endswith(("er", "or")) else None


@lru_cache(maxsize=1 << 12)
def is_past(word: str) -> bool:
    """Whether this is a past tense or a past participle."""
    return _REGULAR_PAST.fullmatch(word) is not None or (word in _IRREGULAR and not word.endswith("s"))


def is_gerund(word: str) -> bool:
    return word.endswith(("ing", "ings"))


def is_inflected(word: str) -> bool:
    return is_past(word) or word.endswith(("s", "ing"))


def slips_of(word: str) -> set[str]:
    """The word, and all that are one letter more, fewer, other or swapped."""
    letters = set(ascii_lowercase + word)
    splits = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    changed = {start + letter + end for start, rest in splits for end in (rest, rest[1:]) for letter in (*letters, "")}
    return changed | {start + rest[1] + rest[0] + rest[2:] for start, rest in splits[:-2]}


def is_slip(typed: str, meant: str) -> bool:
    """Whether `meant` is one of the slips of `typed`, without making them all."""
    if abs(len(typed) - len(meant)) > 1:
        return False
    same = shared_letters(typed, meant)
    one, other = typed[same:], meant[same:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one[1::-1] + one[2:] == other


def shared_letters(one: str, other: str) -> int:
    """How many two words begin with alike."""
    return sum(takewhile(bool, map(eq, one, other)))


def _trim(word: str) -> str:
    if len(word) > 2 and word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "i"
    if len(word) > 2 and word.endswith("e"):
        word = word[:-1]
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


ARTICLES = _class("articles")
INDEFINITES = _class("indefinites")
BE = _class("be")
DO = _class("do")
HAVE = _class("have")
PAST_AUXILIARIES = _class("past_auxiliaries")
PREPOSITIONS = _class("prepositions")
PARTICLES = _class("particles")
CONJUNCTIONS = _class("conjunctions")
RELATIVES = _class("relatives")
INTERROGATIVES = _class("interrogatives")
SUBJECTS = _class("subjects")
OBJECTS = _class("objects")
POSSESSIVES = _class("possessives")
SPEAKERS = _class("speakers")
KNOWING = _class("knowing")
SOMEBODY = _class("somebody")
THINGS = _class("things")
AUXILIARIES = BE | DO | HAVE | _class("modals")
BREAKS = CONJUNCTIONS | RELATIVES
FUNCTION_WORDS = frozenset[str]().union(
    *(ARTICLES, AUXILIARIES, PREPOSITIONS, PARTICLES, CONJUNCTIONS, RELATIVES, INTERROGATIVES),
    *(SUBJECTS, OBJECTS, POSSESSIVES, SPEAKERS, SOMEBODY, THINGS),
)
LIGHT_VERBS = frozenset(map(stem, _class("light_verbs")))
CAUSING = _class("causing")
HOLDING = frozenset(map(stem, _class("holding")))
RECEIVING = frozenset(map(stem, _class("receiving")))
MISSING = frozenset(map(stem, _class("missing")))
COLOUR = frozenset(map(stem, _class("colour")))
SETTLING = frozenset(map(stem, _class("settling")))
OBLIGING = _class("obliging")
STOPPING = frozenset(map(stem, _class("stopping")))
STARTING = frozenset(map(stem, _class("starting")))
TITLES = _class("titles")
LEADING = frozenset(map(stem, _class("leading")))
RANKS = LEADING.union(map(stem, _class("ranks")))
# Where a phrase is in two lists, the earlier list has it.
MARKS = {
    tuple(phrase.split()): Mark(name) for name, listed in reversed(_DATA["marks"].items()) for phrase in _listed(listed)
}
NEUTRAL_VERBS = _listed(_DATA["classes"]["neutral_verbs"])
FELLOWS = {role: _listed(nouns) for role, nouns in _DATA["fellows"].items()}
TWICE = {role: _listed(nouns) for role, nouns in _DATA["twice"].items()}
NICKNAMES = {name: _listed(forms) for name, forms in _DATA["nicknames"].items()}
ALIKE = [{word: stem(word) for word in _listed(group)} for group in _DATA["alike"]["groups"]]
