"""Scoring a graph's edges against a suite's labels."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import Literal

from msgspec import Struct

from extractors.schema import Schema
from graphsvc.evaluation.metrics import set_scores
from graphsvc.evaluation.suite import ALL, Label, Suite, Triple
from graphsvc.records import Edge

TRAPS_HIT = "traps_hit"
EDGE_METRICS = ("precision", "recall", "f1", TRAPS_HIT, "ended", "since", "until")
MissKind = Literal["trap", "wrong", "missing", "time"]


class EdgeRow(Struct):
    """One relation, or all of them. `scores` lacks whatever the labels cannot measure."""

    gold: int
    found: int
    traps: int
    scores: dict[str, float]


class EdgeMiss(Struct):
    kind: MissKind
    source: str
    type: str
    target: str
    note: str
    found: list[Edge]  # the edge itself or, for a missing one, what the graph has between the pair instead


class EdgeReport(Struct):
    rows: dict[str, EdgeRow]
    misses: list[EdgeMiss]


def score_edges(suite: Suite, edges: Iterable[Edge], schema: Schema) -> EdgeReport:
    graph = {Triple(edge.source, edge.type, edge.target): edge for edge in edges}
    ignored = {label.triple for label in suite.ignored}
    gold = {label.triple: label for label in suite.edges if label.triple not in ignored}
    traps = {label.triple: label for label in suite.traps}
    types = {triple.type for triple in gold}
    neutral = ignored | (_implied(gold, schema) - gold.keys())
    found = {triple for triple in graph if triple.type in types and triple not in neutral}
    # A suite that marks no edge as ended has not been labelled for it.
    labels_endings = any(label.ended is not None for label in gold.values())
    times = {triple: _time_checks(gold[triple], graph[triple], labels_endings) for triple in found & gold.keys()}

    def row(relation: str) -> EdgeRow:
        own_gold, own_found, own_traps, own_right = (
            {triple for triple in triples if relation in (ALL, triple.type)} for triples in (gold, found, traps, times)
        )
        scores = set_scores(own_found, own_gold) if own_gold else {}
        if own_traps:
            scores[TRAPS_HIT] = fmean(triple in graph for triple in own_traps)
        for name in ("ended", "since", "until"):
            if checks := [times[triple][name] for triple in own_right if name in times[triple]]:
                scores[name] = fmean(checks)
        return EdgeRow(len(own_gold), len(own_found), len(own_traps), scores)

    misses = [
        *(_miss("trap", triple, traps[triple].why, [graph[triple]]) for triple in sorted(traps.keys() & graph.keys())),
        *(_miss("wrong", triple, "", [graph[triple]]) for triple in sorted(found - gold.keys() - traps.keys())),
        *_missing(gold.keys() - found, graph),
        *(
            _miss("time", triple, f"expected {describe_time(gold[triple]) or 'not ended'}", [graph[triple]])
            for triple in sorted(times)
            if not all(times[triple].values())
        ),
    ]
    relations = sorted(types | {triple.type for triple in traps})
    return EdgeReport({relation: row(relation) for relation in [*relations, ALL]}, misses)


def describe_time(edge: Edge | Label) -> str:
    parts = [edge.since and f"since {edge.since}", edge.until and f"until {edge.until}", edge.ended and "ended"]
    return ", ".join(part for part in parts if part)


def _implied(gold: Iterable[Triple], schema: Schema) -> set[Triple]:
    return {
        triple._replace(type=implied)
        for triple in gold
        if triple.type in schema.relations
        for implied in schema.relations[triple.type].implies
    }


def _time_checks(label: Label, edge: Edge, labels_endings: bool) -> dict[str, bool]:
    """A date is right if it agrees with the label and is at least as precise."""
    checks = {"ended": edge.ended == bool(label.ended)} if labels_endings else {}
    for name, expected, actual in (("since", label.since, edge.since), ("until", label.until, edge.until)):
        if expected:
            checks[name] = (actual or "").startswith(expected)
    return checks


def _missing(triples: Iterable[Triple], graph: dict[Triple, Edge]) -> list[EdgeMiss]:
    between = defaultdict(list)
    for triple in sorted(graph):
        between[frozenset((triple.source, triple.target))].append(graph[triple])
    return [_miss("missing", each, "", between[frozenset((each.source, each.target))]) for each in sorted(triples)]


def _miss(kind: MissKind, triple: Triple, note: str, found: list[Edge]) -> EdgeMiss:
    return EdgeMiss(kind, triple.source, triple.type, triple.target, note, found)
