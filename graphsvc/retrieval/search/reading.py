"""The reading list for a question."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from graphsvc.index.fulltext import read_passages
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search.filters import matching
from graphsvc.retrieval.search.fusion import DEPTH, best_first, fuse, ranks_of
from graphsvc.retrieval.search.options import SearchOptions
from graphsvc.retrieval.search.results import Result
from graphsvc.retrieval.search.succession import successors_first
from graphsvc.retrieval.search.text import TextSearch
from graphsvc.retrieval.vectors import Vectors

CommitTimes = Callable[[Collection[str]], Mapping[str, float]]


class Leads(NamedTuple):
    answers: Sequence[int] = ()
    along: Sequence[int] = ()
    named: Sequence[int] = ()
    about_past: bool = False


def reading_list(
    graph: Graph,
    question: str,
    options: SearchOptions,
    leads: Leads,
    vectors: Vectors | None,
    commit_times: CommitTimes | None = None,
) -> tuple[list[Result], list[str]]:
    passing = matching(graph, options.filters)
    ranks = {"text": ranks_of(TextSearch(graph, question).best(max(DEPTH, options.limit), passing))}
    led = dict.fromkeys([*leads.answers, *leads.along], 2.0) if "graph" in options.arms else {}
    scores = led | successors_first(graph, best_first(graph, fuse(ranks)), options.limit, passing)
    nodes = graph.nodes(list(scores)[: options.limit])
    snippets = {id: "".join(each.text[:200] for each in read_passages(graph.db, id)[:1]) for id in nodes}
    return [Result(n.slug, n.title, n.type, snippets[id], scores[id], {}) for id, n in nodes.items()], []
