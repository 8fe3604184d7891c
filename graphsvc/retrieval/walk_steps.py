"""The steps of a walk, as callers write them."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from graphsvc.errors import InvalidInput, LimitExceeded
from graphsvc.index.graph import Graph, Triple
from graphsvc.index.when import When
from graphsvc.retrieval.ranges import check_periods, time_of

MAX_STEPS = 8
_MAX_MOVES = 16
_MOVE = re.compile(r"(<>|<|>)(\w*)")


class Step(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A step with its own time, to pages of one type, or by ties that began (`dated`) or `ended` in a period."""

    step: str
    when: str | None = None
    type: str | None = None
    dated: str | None = None
    ended: str | None = None


class Move(NamedTuple):
    """One way across an edge. An empty relation is any."""

    relation: str
    forward: bool

    def __str__(self) -> str:
        return (">" if self.forward else "<") + self.relation

    @property
    def reversed(self) -> "Move":
        return _reversed(self)

    def edge(self, near: int, relation: str, far: int) -> Triple:
        return (near, relation, far) if self.forward else (far, relation, near)


@lru_cache(maxsize=1024)
def _reversed(move: Move) -> Move:
    return Move(move.relation, not move.forward)


class Repeat(StrEnum):
    ONCE = ""
    ANY = "+"  # every page that one or more such steps reach
    TO_END = "!"  # the pages from which the step leads no further, which may be where it began


class Hop(NamedTuple):
    """A step that has been read and checked."""

    moves: tuple[Move, ...]
    when: When
    repeat: Repeat = Repeat.ONCE
    type: str | None = None
    dated: str | None = None
    ended: str | None = None


def read_steps(graph: Graph, steps: Sequence[str | Step], when: str, field: str = "steps") -> list[Hop]:
    if len(steps) > MAX_STEPS:
        raise LimitExceeded(f"{field}: a walk has at most {MAX_STEPS} steps, not {len(steps)}. Repeat one with +.")
    default = time_of(when)
    return [
        _read_step(graph, Step(step) if isinstance(step, str) else step, default, f"{field}[{position}]")
        for position, step in enumerate(steps)
    ]


def check_relation(graph: Graph, relation: str, field: str) -> None:
    if relation not in graph.schema.relations and relation not in (used := _relations_in_use(graph)):
        raise _unknown(field, "relation", relation, {*used, *graph.schema.relations})


def check_type(graph: Graph, name: str, field: str) -> None:
    if name not in graph.schema.types and name not in (used := types_in_use(graph)):
        raise _unknown(field, "type", name, {*used, *graph.schema.types})


def types_in_use(graph: Graph) -> frozenset[str]:
    """Skips through the index, so the cost follows the number of types and not of pages."""
    select = (
        "WITH RECURSIVE used(type) AS (SELECT min(type) FROM nodes UNION ALL"
        " SELECT (SELECT min(type) FROM nodes WHERE nodes.type > used.type) FROM used WHERE type IS NOT NULL)"
        " SELECT type FROM used WHERE type IS NOT NULL"
    )
    return graph.cached("types", graph.names_generation, lambda: _types(graph, select))


def _relations_in_use(graph: Graph) -> frozenset[str]:
    return graph.cached("relations", graph.generation, lambda: _types(graph, "SELECT DISTINCT type FROM signatures"))


def _types(graph: Graph, select: str) -> frozenset[str]:
    return frozenset(name for (name,) in graph.rows("type", select, ()))


def _read_step(graph: Graph, step: Step, default: When, field: str) -> Hop:
    moves, repeat = _parse(step.step, field)
    for move in moves:
        if move.relation:
            check_relation(graph, move.relation, field)
    if step.type is not None:
        check_type(graph, step.type, f"{field}.type")
    check_periods(field, dated=step.dated, ended=step.ended)
    return Hop(moves, default if step.when is None else time_of(step.when), repeat, step.type, step.dated, step.ended)


def _parse(step: str, field: str) -> tuple[tuple[Move, ...], Repeat]:
    text = step.strip()
    repeat = Repeat(text[-1]) if text.endswith((Repeat.ANY, Repeat.TO_END)) else Repeat.ONCE
    parts = text.removesuffix(repeat).split("|")
    if len(parts) > _MAX_MOVES:
        raise LimitExceeded(f"{field}: a step has at most {_MAX_MOVES} alternatives. Use <> for any relation.")
    moves: list[Move] = []
    for part in parts:
        if not (match := _MOVE.fullmatch(part.strip())):
            raise InvalidInput(
                f"{field}: {step[:60]!r} is not a step. Write >relation to go along an edge, <relation to go"
                " against it, or <> for any edge either way. Add + to repeat it."
            )
        arrows, relation = match.groups()
        moves += [Move(relation, arrow == ">") for arrow in arrows]
    return tuple(dict.fromkeys(moves)), repeat


def _unknown(field: str, kind: str, name: str, known: Collection[str]) -> InvalidInput:
    close = get_close_matches(name[:60], sorted(known), 1)
    remedy = f"Did you mean {close[0]!r}?" if close else "The schema lists those that there are."
    return InvalidInput(f"{field}: there is no {kind} {name[:60]!r}. {remedy}")
