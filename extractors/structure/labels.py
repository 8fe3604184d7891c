"""Which relation a key, label, heading or column names."""

import re
from collections import defaultdict
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from extractors.model import Node, Stance
from extractors.names import field_key
from extractors.schema import DEFAULT_TYPE, UNTYPED, Schema
from extractors.structure.notes import doubt_in
from extractors.structure.wording import WORDING

LONGEST_LABEL = 80
_ASIDE = re.compile(r"\(([^()]*)\)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")


class Meaning(Struct, frozen=True):
    """A relation between a label's subject and each of its values."""

    relation: str
    inverse: bool = False  # the values are the sources
    typed: bool = False  # counts only if both ends are known to fit
    explicit: bool = False  # the label is the relation's own name
    stance: Stance = Stance.ASSERTED
    ended: bool = False
    only: tuple[str, ...] = ()  # the type that the label names its values by, as `Team` does
    note: str = ""  # what the label says in brackets, which holds for each value


@lru_cache(maxsize=1 << 12)
def label_key(label: str) -> str:
    """`worksAt`, `Works at` and `Works at (now)` are all `works_at`."""
    key = field_key(_CAMEL.sub(" ", _ASIDE.sub("", label[:LONGEST_LABEL])))
    return key.replace("co_found", "cofound")


def meanings(label: str, subject: Node | None, schema: Schema) -> tuple[Meaning, ...]:
    """What a label may mean for this subject. With no subject, the types of both ends are left to the index."""
    if len(label) > LONGEST_LABEL:
        return ()
    if subject is None:
        return _meanings(label, None, False, schema)
    # A page that is named for a day is not a person, whatever else it may be.
    is_telling = subject.type in schema.types and (subject.type != DEFAULT_TYPE or _DAY.search(subject.title))
    return _meanings(label, subject.type, subject.type_known or bool(is_telling), schema)


def qualified(senses: tuple[Meaning, ...], group: str) -> tuple[Meaning, ...]:
    """What a list still means under a sub-heading such as Current or Former."""
    words = label_key(group[:LONGEST_LABEL]).split("_") if senses else []
    if not all(word in WORDING.neutral or word in WORDING.ending for word in words):
        return ()
    return tuple(replace(sense, ended=sense.ended or not WORDING.ending.isdisjoint(words)) for sense in senses)


def grouped(senses: tuple[Meaning, ...], group: str, schema: Schema, *, is_role: bool = False) -> tuple[Meaning, ...]:
    """People may be listed by role ("Design: Ila"), and those at a meeting by any group that is not the absent."""
    if narrowed := qualified(senses, group):
        return narrowed
    is_open = is_role or senses[0].relation in WORDING.denying
    are_people = value_types(senses[0], schema) == ("person",)
    is_past = not WORDING.ending.isdisjoint(label_key(group).split("_"))
    if not (is_open and are_people) or group.count(" ") > 2 or doubt_in(group) or " not " in f" {group.lower()} ":
        return ()
    return tuple(replace(sense, ended=sense.ended or is_past) for sense in senses)


@lru_cache(maxsize=1 << 12)
def relations_of_role(title: str, schema: Schema) -> tuple[str, ...]:
    """The relations that the noun at the end of a title such as `angel investor` stands for."""
    words = label_key(title).split("_")[-3:]
    for start in range(len(words)):
        noun = "_".join(words[start:])
        if found := tuple(name for name, each in schema.relations.items() if noun in map(label_key, each.roles)):
            return found
    return ()


def subject_types(meaning: Meaning, schema: Schema) -> tuple[str, ...]:
    relation = schema.relations.get(meaning.relation)
    return () if relation is None else relation.targets if meaning.inverse else relation.sources


def value_types(meaning: Meaning, schema: Schema) -> tuple[str, ...]:
    return subject_types(replace(meaning, inverse=not meaning.inverse), schema)


@lru_cache(maxsize=1 << 12)
def _meanings(label: str, kind: str | None, known: bool, schema: Schema) -> tuple[Meaning, ...]:
    found = _spelled(label, schema)
    fitting = tuple(each for each in found if kind in (subject_types(each, schema) or (kind,)))
    if fitting and (kind != DEFAULT_TYPE or known):
        # With the subject's type settled, one sure meaning needs no help from the value's type.
        return fitting if len(fitting) == 1 else tuple(_by_priority(fitting))
    sure = [each for each in found if not each.typed]
    if known:
        is_open = kind == DEFAULT_TYPE or kind not in schema.types
        sure = [each for each in sure if each.explicit or (is_open and each.inverse)]
    if len(sure) == 1:
        return (*sure, *(each for each in found if each.typed and kind is None))
    return tuple(replace(each, typed=True) for each in found) if kind is None else ()


def _by_priority(fitting: tuple[Meaning, ...]) -> list[Meaning]:
    several = sum(not each.typed for each in fitting) > 1
    return [replace(each, typed=True) if several else each for each in fitting]


def _spelled(label: str, schema: Schema) -> list[Meaning]:
    """The meanings of a label, less the words in front of it that only say whether the tie still holds."""
    table, words = _table(schema), label_key(label).split("_")
    while words and words[0].isdigit():
        del words[0]
    ended, note = False, "".join(f"; {aside}" for aside in _ASIDE.findall(label))
    for position, word in enumerate(words):
        ended = ended or word in WORDING.ending
        key = "_".join(words[position:])
        found, plural = table.get(key, []), table.get(key + "s", [])
        if all(each.typed for each in found) and (not found or not all(each.typed for each in plural)):
            found = plural  # a column headed Attendee is as sure as a list headed Attendees
        if found:
            ended = ended or key in WORDING.past_keys
            return [replace(each, ended=ended, note=note, explicit=each.explicit and not position) for each in found]
        if word not in WORDING.neutral and word not in WORDING.ending:
            break
    return []


@lru_cache(maxsize=16)
def _table(schema: Schema) -> dict[str, list[Meaning]]:
    table: dict[str, dict[tuple[str, bool], Meaning]] = defaultdict(dict)

    def add(labels: tuple[str, ...], meaning: Meaning) -> None:
        for label in labels:
            named = schema.type_named(label)
            only = (named,) if meaning.typed and named and named in value_types(meaning, schema) else ()
            table[label_key(label)].setdefault((meaning.relation, meaning.inverse), replace(meaning, only=only))

    for name, relation in schema.relations.items():
        if name == UNTYPED:
            continue
        add((name,), Meaning(name, explicit=True))
        add(relation.keys, Meaning(name))
        add(relation.inverse_keys, Meaning(name, inverse=True))
        add(WORDING.denying.get(name, ()), Meaning(name, inverse=True, stance=Stance.DENIED))
        add(WORDING.withholding.get(name, ()), Meaning(name, inverse=True, stance=Stance.WITHHELD))
        add(WORDING.typed_keys.get(name, ()), Meaning(name, typed=True))
        add(WORDING.typed_inverse_keys.get(name, ()), Meaning(name, inverse=True, typed=True))
        if relation.sources and relation.targets:  # "CEO: Ila" on a company's page
            add(_with_plurals(relation.roles), Meaning(name, inverse=True, typed=True))
            add(_with_plurals(relation.inverse_roles), Meaning(name, typed=True))
    return {label: list(found.values()) for label, found in table.items()}


def _with_plurals(nouns: tuple[str, ...]) -> tuple[str, ...]:
    return (*nouns, *(noun + "s" for noun in nouns))
