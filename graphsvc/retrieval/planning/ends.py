"""Which types of page a move can lead from and to, by the declared schema and by the edges in use."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from extractors.schema import DEFAULT_TYPE, UNTYPED, Relation, Schema, load_schema
from graphsvc.index.graph import Graph
from graphsvc.retrieval.walk_steps import Move, types_in_use

Types = frozenset[str]
_UNUSED_ENDS = 0.1
_UNUSED_RELATION = 0.25
_UNTYPED_PAGE = 0.3
_UNSUITED = 0.6


class Reach(NamedTuple):
    types: Types
    cost: float  # how far the step strains the schema
    attested: bool  # some edge leads from such a page
    unprecedented: bool = False  # neither the declared types nor any edge has such a page at this end


Signatures = dict[tuple[str, str, str], int]  # how many edges of a relation join two types
Reaches = dict[tuple[Move, Types], Reach | None]


class Ends:
    """It knows of types and counts only, so that no plan is chosen for having answers."""

    def __init__(self, schema: Schema, signatures: Signatures, used_types: Types, reaches: Reaches) -> None:
        self.schema = schema
        self.used_types = used_types
        self.all_types = self.used_types.union(schema.types)
        self._used: defaultdict[Move, defaultdict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
        for (relation, source, target), edges in signatures.items():
            self._used[Move(relation, True)][source][target] = edges
            self._used[Move(relation, False)][target][source] = edges
        self.used_relations = tuple(sorted({move.relation for move in self._used} - {UNTYPED}))
        self.successions = [name for name, relation in schema.relations.items() if relation.succession]
        self.records, self.events = schema.records, schema.events
        self.persons, self.agents, self.places = (
            frozenset(name for name, declared in schema.types.items() if word in declared.asks)
            for word in ("somebody", "who", "where")
        )
        self._reaches = reaches
        self._unspoken: dict[tuple[Types, Types], list[tuple[Move, Types, float]]] = {}

    def relation(self, name: str) -> Relation:
        return self.schema.relations.get(name) or Relation()

    def is_own(self, name: str) -> bool:
        """Whether a relation is this vault's own, so that its name is much of what is known of its wording."""
        return name not in _built_in().relations

    def can_end(self, move: Move) -> bool:
        return move.relation not in self.schema.relations or self.schema.relations[move.relation].can_end

    def reach(self, move: Move, types: Types) -> Reach | None:
        try:
            return self._reaches[move, types]
        except KeyError:
            return self._reaches.setdefault((move, types), self._reach(move, types))

    def leads_anywhere(self, move: Move) -> bool:
        """Whether the schema allows any type at the far end, whatever the edges so far have had there."""
        return not self.is_own(move.relation) and not _declared_ends(self.relation(move.relation), move)[1]

    def far_types(self, move: Move) -> Types:
        """All that the move may lead to."""
        reach = self.reach(move, self.all_types)
        return reach.types if reach else self.all_types

    def unspoken(self, types: Types, goal: Types) -> list[tuple[Move, Types, float]]:
        """The moves that may be meant where no relation is named, each with its cost: the usual one costs least."""
        if (types, goal) not in self._unspoken:
            counted = []
            for name in sorted({*self.used_relations, *self.schema.relations} - {UNTYPED}):
                declared = self.relation(name)
                for move in (Move(name, True), Move(name, False)):
                    used = self._edges(move)
                    edges = sum(count for near in types for far, count in used.get(near, {}).items() if far in goal)
                    near, far = _declared_ends(declared, move)
                    if edges or (types.intersection(near) and goal.intersection(far)):
                        reach = self.reach(move, types)
                        counted.append((move, goal & reach.types if reach else goal, edges + 0.3))
            most = max((edges for _, _, edges in counted), default=1)
            self._unspoken[types, goal] = [
                (move, far, min(0.5, 0.12 * math.log(most / edges))) for move, far, edges in counted
            ]
        return self._unspoken[types, goal]

    def _edges(self, move: Move) -> Mapping[str, dict[str, int]]:
        """By the type at the near end, then at the far end."""
        return self._used.get(move) or {}

    def _reach(self, move: Move, types: Types) -> Reach | None:
        used = self._edges(move)
        seen = frozenset(far for near in types for far in used.get(near, ()))
        declared = self.schema.relations.get(move.relation)
        near, far = _declared_ends(declared, move) if declared else ((), ())
        if seen:
            return Reach(seen.union(far), 0, True)
        if declared is None or (used and not near and self.is_own(move.relation)):
            return None
        cost = _UNUSED_ENDS if used else _UNUSED_RELATION
        if not near:
            cost += _UNSUITED * types.issubset(declared.prose_excludes)
            usual = frozenset(each for ends in used.values() for each in ends)
            return Reach(
                frozenset(far) or usual | types, cost + _UNUSED_ENDS, False, types.isdisjoint(declared.loose_types)
            )
        if types.isdisjoint(near):
            if DEFAULT_TYPE not in types:
                return None
            cost += _UNTYPED_PAGE
        return Reach(frozenset(far) or self.all_types, cost, False, types.isdisjoint(near))


@cache
def _built_in() -> Schema:
    return load_schema()


def ends_of(graph: Graph) -> Ends:
    def survey() -> Ends:
        rows = graph.rows("type, source_type, target_type, edges", "SELECT * FROM signatures WHERE edges > 0", ())
        signatures = {(relation, source, target): edges for relation, source, target, edges in rows}
        types = types_in_use(graph)
        # Most writes change only the counts, and where a move leads does not depend on those.
        return Ends(graph.schema, signatures, types, graph.cached("reaches", (frozenset(signatures), types), dict))

    return graph.cached("ends", graph.generation, survey)


def _declared_ends(relation: Relation, move: Move) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return (relation.sources, relation.targets) if move.forward else (relation.targets, relation.sources)
