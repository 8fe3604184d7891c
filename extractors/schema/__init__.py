"""Types and relations, declared once as data and read by extraction, planning and every interface."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from extractors.errors import InvalidSchema
from extractors.model import Claim, Strength
from extractors.names import field_key

UNTYPED = "mentions"
DEFAULT_TYPE = "note"

_TYPE_KEYS = ("sources", "targets", "loose_types", "prose_excludes", "loose_excludes")
_WORDING_KEY = re.compile(r"(?:phrases|roles|nouns|starts|ends|presence|absence|prepositions)$")
_STARTS_WITH_WORD = re.compile(r"\w[^\s/]*(?:\s|$)")


class NodeType(Struct, frozen=True, forbid_unknown_fields=True):
    description: str = ""
    names: tuple[str, ...] = ()  # other spellings of the type, in frontmatter or as a folder
    asks: tuple[str, ...] = ()  # further words that ask for it in a question
    nouns: tuple[str, ...] = ()  # what prose calls one: "the startup"
    pronouns: tuple[str, ...] = ()  # that may stand for one; "it" if none is given
    entries: bool = False  # items of a log, or under a heading that is one of its names, become nodes of this type


class Relation(Struct, frozen=True, forbid_unknown_fields=True):
    """Every `inverse_` list reads from the target to the source. Empty end types mean any type."""

    description: str = ""
    sources: tuple[str, ...] = field(default=(), name="from")
    targets: tuple[str, ...] = field(default=(), name="to")
    can_end: bool = False
    implies: tuple[str, ...] = ()
    succession: bool = False  # the source takes the target's place, so "current" follows it to the newest
    places_entries: bool = False  # ties an entry to the page that holds it
    keys: tuple[str, ...] = ()  # frontmatter keys, labels, headings and table columns on the source's page
    inverse_keys: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()  # SOURCE "work at" TARGET
    inverse_phrases: tuple[str, ...] = ()  # TARGET "employ" SOURCE
    roles: tuple[str, ...] = ()  # SOURCE is an "employee" of TARGET
    inverse_roles: tuple[str, ...] = ()  # TARGET is the "employer" of SOURCE
    nouns: tuple[str, ...] = ()  # SOURCE's "stake in" TARGET; with no preposition, SOURCE leads TARGET's "round"
    title_prepositions: tuple[str, ...] = ()  # SOURCE is an engineer, or has any other job title, "at" TARGET
    name_prepositions: tuple[str, ...] = ()  # SOURCE "from" TARGET, with nothing more said; always loose
    # Loose wording counts only where the types of both ends are known to fit.
    loose_phrases: tuple[str, ...] = ()
    inverse_loose_phrases: tuple[str, ...] = ()
    loose_roles: tuple[str, ...] = ()
    inverse_loose_roles: tuple[str, ...] = ()
    loose_nouns: tuple[str, ...] = ()
    loose_title_prepositions: tuple[str, ...] = ()
    loose_types: tuple[str, ...] = ()  # what loose wording needs of both ends, where the relation takes any type
    prose_excludes: tuple[str, ...] = ()  # types of which its wording means something else: people "replace" people
    loose_excludes: tuple[str, ...] = ()  # types of source of which its loose wording means something else
    # Verbs of joining and leaving are loose unless they are among the phrases too.
    starts: tuple[str, ...] = ()
    inverse_starts: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    inverse_ends: tuple[str, ...] = ()
    starting_nouns: tuple[str, ...] = ()
    ending_nouns: tuple[str, ...] = ()
    elliptical: tuple[str, ...] = ()  # those of the above that may leave their object unsaid: "she left"
    setting_of: dict[str, tuple[str, ...]] = {}  # where that relation is stated, these prepositions lead to a target
    also_ends: tuple[str, ...] = ()  # ties that a page's subject loses with this one
    not_named: tuple[str, ...] = ()  # words of a name that loose wording does not reach: joining a party is no job
    jointly: bool = False  # whoever it is done "with" does it too
    one_at_a_time: bool = False  # a dated new target ends the one before
    presence: tuple[str, ...] = ()  # on the target's page, whoever did one of these is a source: "spoke"
    absence: tuple[str, ...] = ()  # and whoever is said to have done or been one of these is not: "absent"
    asks: tuple[str, ...] = ()  # wordings that are safe in a question but too loose to extract with
    inverse_asks: tuple[str, ...] = ()

    def admits(self, claim: Claim, source_type: str, target_type: str) -> bool:
        """Whether the claim's wording states this relation between such ends, beyond what `from` and `to` ask."""
        if claim.strength is Strength.STRUCTURED:
            return True
        ends = {source_type, target_type}
        if claim.needs_types and self.loose_types:
            return ends.issubset(self.loose_types)
        return ends.isdisjoint(self.prose_excludes) and not (claim.needs_types and source_type in self.loose_excludes)


class Schema:
    """Hashable by identity, so that whatever is compiled from a schema can be cached on it."""

    def __init__(self, types: dict[str, NodeType], relations: dict[str, Relation]) -> None:
        self.types = types
        self.relations = relations

    def type_named(self, name: str) -> str | None:
        """The declared type that `People` or `adr` stands for."""
        return self._type_names.get(field_key(name))

    def type_of(self, name: str) -> str:
        """The type of a page that gives this as its type, whether it is declared or not."""
        return self.type_named(name) or field_key(name)

    @cached_property
    def records(self) -> frozenset[str]:
        """The types whose pages may be entries of another page, as decisions are."""
        return frozenset(name for name, declared in self.types.items() if declared.entries)

    @cached_property
    def entry_holders(self) -> frozenset[str]:
        """The types that entries are placed in, as a meeting holds its decisions."""
        return frozenset(kind for each in self.relations.values() if each.places_entries for kind in each.targets)

    @cached_property
    def events(self) -> frozenset[str]:
        """The types whose date is when they happened."""
        return self.records | self.entry_holders

    @cached_property
    def _type_names(self) -> dict[str, str]:
        spellings = {field_key(other): name for name, declared in self.types.items() for other in declared.names}
        return spellings | {name: name for name in self.types}


_Declared = TypeVar("_Declared", NodeType, Relation)
_Tables = Mapping[str, Mapping[str, Any]]


def load_schema(types: _Tables | None = None, relations: _Tables | None = None) -> Schema:
    """The default schema, with a vault's own types and relations laid over it key by key."""
    schema = Schema(_declare("types", NodeType, types), _declare("relations", Relation, relations))
    for name, relation in schema.relations.items():
        spelled = {key: tuple(dict.fromkeys(map(schema.type_of, getattr(relation, key)))) for key in _TYPE_KEYS}
        schema.relations[name] = replace(relation, **spelled)
        for key in ("implies", "also_ends", "setting_of"):
            if unknown := [other for other in getattr(relation, key) if other not in schema.relations]:
                raise InvalidSchema(f"relations.{name}.{key}: there is no relation {unknown[0]!r}")
        for key in filter(_WORDING_KEY.search, relation.__struct_fields__):
            if odd := [wording for wording in getattr(relation, key) if not _STARTS_WITH_WORD.match(wording)]:
                raise InvalidSchema(f"relations.{name}.{key}: {odd[0]!r} must start with a word, as 'work at' does")
    return schema


@cache
def _defaults() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("default.toml").read_text("utf-8"))


def _declare(section: str, kind: type[_Declared], overrides: _Tables | None) -> dict[str, _Declared]:
    merged = dict(_defaults()[section])
    for name, table in (overrides or {}).items():
        merged[name] = {**merged.get(name, {}), **table}
    declared = {}
    for name, table in merged.items():
        if name != field_key(name):
            raise InvalidSchema(f"{section}.{name}: write the name in snake_case, as {field_key(name)!r}")
        try:
            declared[name] = msgspec.convert(table, kind)
        except msgspec.ValidationError as error:
            raise InvalidSchema(f"{section}.{name}: {error}") from error
    return declared
