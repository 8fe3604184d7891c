"""The schema as this vault uses it: types, relations, counts, and questions to try."""

from collections import defaultdict

from msgspec import Struct

from extractors.schema import NodeType, Relation
from graphsvc.index.graph import Graph
from graphsvc.index.restated import is_restated
from graphsvc.retrieval.planning.examples import example_questions
from graphsvc.service.core import Service


class TypeOverview(Struct):
    name: str
    description: str
    declared: bool
    count: int


class Signature(Struct):
    """How many edges of a relation run from pages of one type to pages of another."""

    source: str
    target: str
    count: int


class RelationOverview(Struct):
    """`sources` and `targets` are the declared end types, where none means any. `signatures` are those in use."""

    name: str
    description: str
    declared: bool
    sources: list[str]
    targets: list[str]
    can_end: bool
    succession: bool
    count: int
    signatures: list[Signature]


class Overview(Struct):
    """Types and relations come most used first. Each example question has an answer in this vault."""

    types: list[TypeOverview]
    relations: list[RelationOverview]
    examples: list[str]


def overview(service: Service) -> Overview:
    with service.reading() as graph:
        return graph.cached("overview", graph.generation, lambda: _survey(graph))


def _survey(graph: Graph) -> Overview:
    return Overview(_types(graph), _relations(graph), example_questions(graph))


def _types(graph: Graph) -> list[TypeOverview]:
    declared = graph.schema.types
    rows = graph.db.execute(f"SELECT type, count(*) FROM nodes WHERE NOT {is_restated(graph.schema)} GROUP BY type")
    counts = dict.fromkeys(declared, 0) | dict(rows)
    types = [
        TypeOverview(name, declared.get(name, NodeType()).description, name in declared, count)
        for name, count in counts.items()
    ]
    return sorted(types, key=lambda each: (-each.count, each.name))


def _relations(graph: Graph) -> list[RelationOverview]:
    declared = graph.schema.relations
    used: defaultdict[str, list[Signature]] = defaultdict(list, {name: [] for name in declared})
    for name, source, target, count in graph.db.execute(
        "SELECT * FROM signatures WHERE edges > 0 ORDER BY edges DESC, source_type, target_type"
    ):
        used[name].append(Signature(source, target, count))
    relations = []
    for name, signatures in used.items():
        relation = declared.get(name, Relation())
        relations.append(
            RelationOverview(
                name,
                relation.description,
                name in declared,
                list(relation.sources),
                list(relation.targets),
                relation.can_end,
                relation.succession,
                sum(each.count for each in signatures),
                signatures,
            )
        )
    return sorted(relations, key=lambda each: (-each.count, each.name))
