"""Pages that a plan only just misses, for the reading list: they are never answers."""

from itertools import chain

from extractors.schema import UNTYPED
from graphsvc.index.graph import Graph
from graphsvc.index.when import When
from graphsvc.retrieval.planning.ends import Types, ends_of
from graphsvc.retrieval.planning.plan import Branch, Plan
from graphsvc.retrieval.walk import Visit, Walker
from graphsvc.retrieval.walk_steps import Hop, Move, read_steps

_MAX_EDGES = 40  # for each step
_MAX_MISSES = 5
_LINKS = Move(UNTYPED, True), Move(UNTYPED, False)


def near_misses(graph: Graph, plan: Plan) -> list[int]:
    """What the plan reaches if one step may be a plain link, or of another time: a page's wording can be misread."""
    if plan.then or plan.undecided or not plan.start or not plan.steps:
        return []
    avoid = {graph.node(slug).id for slug in plan.avoid}
    reached, missed = _loosely(graph, plan.branches[0], plan.when, avoid)
    for branch in plan.also:
        if branch.start:
            allowed = set(chain(*_loosely(graph, branch, plan.when, avoid)))
            reached, missed = [], [node for node in reached + missed if node in allowed]
    return [node for node in dict.fromkeys(missed) if node not in reached][:_MAX_MISSES]


def _loosely(graph: Graph, branch: Branch, when: str, avoid: set[int]) -> tuple[list[int], list[int]]:
    """The first pages that a walk reaches, and those that it reaches with one step loosened."""

    def take(visits: list[Visit], hop: Hop) -> list[Visit]:
        return Walker(graph, avoid, _MAX_EDGES).walk(visits, [hop]) if visits else []

    ends = ends_of(graph)
    exact = [Visit.at(graph.node(slug)) for slug in branch.start]
    types: Types = frozenset(visit.type for visit in exact)
    missed: list[Visit] = []
    for hop in read_steps(graph, branch.steps, when):
        reaches = filter(None, (ends.reach(move, types) for move in hop.moves))
        types = frozenset([hop.type] if hop.type else [kind for reach in reaches for kind in reach.types])
        untimed = hop.moves if hop.when.value not in ("now", "ever") else ()
        loose = take(exact, Hop((*untimed, *_LINKS), When("ever")))
        missed = take(missed, hop) + [visit for visit in loose if visit.type in types]
        exact = take(exact, hop)
    return [visit.id for visit in exact], [visit.id for visit in missed]
