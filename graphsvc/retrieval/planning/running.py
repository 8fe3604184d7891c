"""Running a plan, exactly as it stands."""

from typing import NamedTuple

from graphsvc.index.graph import Graph, Triple
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.walk import Visit, Walker
from graphsvc.retrieval.walk_steps import read_steps


class Outcome(NamedTuple):
    paths: dict[int, list[Triple]]  # of each answer, in order
    named: list[int]


def run_plan(graph: Graph, plan: Plan) -> Outcome:
    starts = [graph.node(slug) for slug in plan.start]
    walker = Walker(graph, [graph.node(slug).id for slug in plan.avoid])
    visits = walker.walk(map(Visit.at, starts), read_steps(graph, plan.steps, plan.when, "plan.steps"))
    return Outcome({visit.id: visit.path() for visit in visits}, [node.id for node in starts])
