"""Running a plan, exactly as it stands."""

from typing import NamedTuple

from extractors.model import Role
from graphsvc.errors import InvalidInput, NotFound
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, NodeRow, Triple
from graphsvc.index.restated import is_restated
from graphsvc.records import Evidence
from graphsvc.retrieval.planning.conditions import bearing_out
from graphsvc.retrieval.planning.dating import within_dates
from graphsvc.retrieval.planning.ends import ends_of
from graphsvc.retrieval.planning.plan import Branch, Plan
from graphsvc.retrieval.ranges import time_of
from graphsvc.retrieval.vectors import Vectors
from graphsvc.retrieval.walk import Visit, Walker
from graphsvc.retrieval.walk_steps import Repeat, check_type, read_steps

Paths = dict[int, list[Triple]]


class Outcome(NamedTuple):
    paths: Paths  # of each answer, in order
    quotes: dict[int, Evidence]  # the sentence by which each meets the plan's `having`


def run_plan(graph: Graph, plan: Plan, vectors: Vectors | None) -> Outcome:
    time_of(plan.when)
    if plan.undecided:
        return Outcome({}, {})
    if plan.type is not None:
        check_type(graph, plan.type, "plan.type")
    avoid = {node.id for node in pages_of(graph, plan.avoid, "plan.avoid")}
    walks = _Walks(graph, plan, Walker(graph, avoid))
    paths = walks.first()
    for position, branch in enumerate(plan.plus):
        paths |= {
            node: path for node, path in walks.reach(branch, f"plan.plus[{position}]").items() if node not in paths
        }
    for position, branch in enumerate(plan.also):
        other = walks.reach(branch, f"plan.also[{position}]", paths)
        paths = {node: list(dict.fromkeys(path + other[node])) for node, path in paths.items() if node in other}
    for position, branch in enumerate(plan.without):
        other = walks.reach(branch, f"plan.without[{position}]", paths)
        paths = {node: path for node, path in paths.items() if node not in other}
    if plan.then:
        paths = walks.onwards(paths)
    if plan.type is not None and plan.start:
        nodes = graph.nodes(paths)
        paths = {node: path for node, path in paths.items() if nodes[node].type == plan.type}
    paths = {node: path for node, path in paths.items() if node not in avoid}
    quotes = {}
    if plan.having.strip():
        quotes = bearing_out(graph, paths, plan.having, vectors)
        paths = {node: paths[node] for node in quotes}
    if plan.lacking.strip():
        ruled_out = bearing_out(graph, paths, plan.lacking, vectors, field="lacking")
        paths = {node: path for node, path in paths.items() if node not in ruled_out}
    return Outcome(_best_attested_first(graph, within_dates(graph, plan, paths)), quotes)


def _best_attested_first(graph: Graph, paths: Paths) -> Paths:
    """The nearest come first; then people; then those whose least attested edge the most sentences state."""
    if len(paths) < 2:
        return paths
    select = (
        "SELECT source, edges.type, target, evidence FROM json_each(?) CROSS JOIN edges"
        " ON source = value ->> 0 AND edges.type = value ->> 1 AND target = value ->> 2"
    )
    edges = json_list({edge for path in paths.values() for edge in path})
    rows = graph.rows("source, type, target, json_array_length(evidence)", select, (edges,))
    sentences = {(source, relation, target): count for source, relation, target, count in rows}
    select = "SELECT nodes.id, nodes.type, slug FROM json_each(?) CROSS JOIN nodes ON nodes.id = value"
    persons = ends_of(graph).persons
    ranks = [
        (
            len(paths[node]),
            kind not in persons,
            [-count for count in sorted(map(sentences.__getitem__, paths[node]))],
            slug,
            node,
        )
        for node, kind, slug in graph.rows("id, type, slug", select, (json_list(paths),))
    ]
    return {rank[-1]: paths[rank[-1]] for rank in sorted(ranks)}


def pages_of(graph: Graph, slugs: list[str], field: str) -> list[NodeRow]:
    try:
        return [graph.node(slug) for slug in dict.fromkeys(slugs)]
    except NotFound as error:
        raise NotFound(f"{field}: {error}") from None


class _Walks:
    def __init__(self, graph: Graph, plan: Plan, walker: Walker) -> None:
        self._graph = graph
        self._plan = plan
        self._walker = walker

    def first(self) -> Paths:
        plan = self._plan
        if plan.start:
            return self.reach(Branch(plan.start, plan.steps), "plan")
        if plan.type is None or plan.steps:
            raise InvalidInput("plan.start: give the slugs to start from, or else a `type` and no steps.")
        rows = self._graph.db.execute(
            f"SELECT id FROM nodes WHERE type = ? AND role = '{Role.CONTENT}'"
            f" AND NOT {is_restated(self._graph.schema)} ORDER BY slug",
            (plan.type,),
        )
        return {node: [] for (node,) in rows}

    def reach(self, branch: Branch, field: str, among: Paths | None = None) -> Paths:
        hops = read_steps(self._graph, branch.steps, self._plan.when, f"{field}.steps")
        if branch.start:
            starts = map(Visit.at, pages_of(self._graph, branch.start, f"{field}.start"))
            return {visit.id: visit.path() for visit in self._walker.walk(starts, hops)}
        if among is None or len(hops) != 1 or hops[0].repeat is not Repeat.ONCE:
            raise InvalidInput(f"{field}.start: only one plain step of `also` or `without` may start from any page.")
        back = [hops[0]._replace(moves=tuple(move.reversed for move in hops[0].moves), type=None)]
        found = {node.id: self._walker.walk([Visit.at(node)], back) for node in self._graph.nodes(among).values()}
        return {node: visits[0].path() for node, visits in found.items() if visits}

    def onwards(self, paths: Paths) -> Paths:
        hops = read_steps(self._graph, self._plan.then, self._plan.when, "plan.then")
        visits = self._walker.walk(map(Visit.at, self._graph.nodes(paths).values()), hops)
        return {visit.id: paths[visit.origin.id] + visit.path() for visit in visits}
