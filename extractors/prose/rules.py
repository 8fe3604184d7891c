"""The grammar's rules, read from `rules.toml` and compiled to patterns over tags."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from extractors.errors import InvalidSchema
from extractors.prose.tags import TAGS

CueKind = Literal["verb", "state", "role", "title", "noun", "tie"]
Side = Literal["holder", "other"]
Take = Literal[
    "list",
    "one",
    "name",
    "subject",
    "main subject",
    "matter",
    "antecedent",
    "object",
    "earlier",
    "sibling",
    "nearest",
    "page",
    "this page",
    "companions",
]
Condition = Literal[
    "active",
    "passive",
    "transitive",
    "prepositional",
    "takes object",
    "takes no object",
    "elliptical",
    "definite",
    "singular",
    "firm",
    "articled",
    "subjectless",
    "mutual",
    "spanned",
    "bare",
    "owned",
    "not object",
    "not passive",
    "any holder",
    "piped",
    "changing",
    "not subject",
    "linked",
    "resting",
    "manner",
    "joint",
    "grounds",
    "in charge",
]

WRITTEN = ("list", "one", "name", "companions")  # what stands at the `@`
_REACH = 32  # how many chunks before a phrase a pattern may see
_NAME = re.compile(r"[a-z_]+")
_UNBOUNDED = re.compile(r"[*+]|\{\d*,\}")


class RuleText(Struct, frozen=True, forbid_unknown_fields=True):
    """A rule as written. `rules.toml` explains the fields."""

    name: str
    cues: tuple[CueKind, ...]
    finds: Side
    takes: Take
    matches: tuple[str, ...]
    rejects: tuple[str, ...]
    before: str = ""
    inside: str = ""
    after: str = ""
    when: tuple[Condition, ...] = ()
    loose: tuple[CueKind, ...] = ()
    goes_on: bool = False


class _RuleFile(Struct, forbid_unknown_fields=True):
    patterns: dict[str, str]
    rules: list[RuleText]


@dataclass(frozen=True, slots=True)
class Rule:
    text: RuleText
    when: frozenset[str]
    before: re.Pattern[str] | None
    inside: re.Pattern[str] | None
    after: re.Pattern[str] | None

    def match(self, tags: str, start: int, cue: int) -> int | None:
        """None if the rule does not fit the cue, whose phrase begins at `start`. Else where its `@` stands, if any."""
        found = 0
        if self.after:
            if not (match := self.after.match(tags, cue + 1)):
                return None
            found = match.start(1) if match.lastindex else found
        if self.inside:
            if not (match := self.inside.search(tags, start, cue)):
                return None
            found = match.start(1) if match.lastindex else found
        if self.before:
            if not (match := self.before.search(tags, max(0, start - _REACH), start)):
                return None
            found = match.start(1) if match.lastindex else found
        return found


def compile_rules(source: str) -> list[Rule]:
    try:
        written = msgspec.convert(tomllib.loads(source), _RuleFile)
    except msgspec.ValidationError as error:
        raise InvalidSchema(f"prose rules: {error}") from error
    named = {name: re.escape(tag) for name, tag in TAGS.items()} | {"start": "^"}
    for name, pattern in written.patterns.items():
        named[name] = _expand(pattern, named, name)
    return [_compile(rule, named) for rule in written.rules]


def _compile(rule: RuleText, named: dict[str, str]) -> Rule:
    if not (rule.matches and rule.rejects):
        raise InvalidSchema(f"prose rule {rule.name}: give a sentence that it matches and one that it rejects")
    if (rule.before + rule.inside + rule.after).count("@") != (rule.takes in WRITTEN):
        raise InvalidSchema(f"prose rule {rule.name}: write one @ if it takes a list or a name, and else none")
    patterns = [
        re.compile(_expand(pattern, named, rule.name) + anchor) if pattern else None
        for pattern, anchor in ((rule.before, "$"), (rule.inside, "$"), (rule.after, ""))
    ]
    return Rule(rule, frozenset(rule.when), *patterns)


def _expand(pattern: str, named: dict[str, str], owner: str) -> str:
    if _UNBOUNDED.search(pattern):
        raise InvalidSchema(f"prose rule {owner}: repeats must be bounded, as in {{0,3}}")
    if unknown := set(_NAME.findall(pattern)) - set(named):
        raise InvalidSchema(f"prose rule {owner}: there is no tag or pattern {min(unknown)!r}")
    expanded = _NAME.sub(lambda name: named[name.group()], re.sub(r"\((?!\?)", "(?:", pattern))
    expanded = "".join(expanded.split()).replace("@", "(?P<found>)")
    if re.fullmatch(r"(?:\w\|)+\w", expanded):
        return f"[{expanded.replace('|', '')}]"
    return f"(?:{expanded})"


@cache
def all_rules() -> list[Rule]:
    return compile_rules(Path(__file__).with_name("rules.toml").read_text("utf-8"))


@cache
def rules_for(kind: str, side: Side, conditions: frozenset[str]) -> list[Rule]:
    return [
        rule for rule in all_rules() if kind in rule.text.cues and rule.text.finds == side and rule.when <= conditions
    ]
