"""The reading list for a question: answers, then the pages along their paths, then the fusion of the arms."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from extractors.model import Role
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search import links
from graphsvc.retrieval.search.decay import CommitTimes, decay_factors, decay_settings
from graphsvc.retrieval.search.describing import describe
from graphsvc.retrieval.search.filters import matching
from graphsvc.retrieval.search.fusion import DEPTH, Fusion
from graphsvc.retrieval.search.options import Filters, SearchOptions
from graphsvc.retrieval.search.results import Result
from graphsvc.retrieval.search.succession import successors_first
from graphsvc.retrieval.vectors import Vectors

_MOST_NAMED = 4
_BOOST_SEEDS = 3
_BOOST = 1.5


class Leads(NamedTuple):
    """What planning found, as node ids in order."""

    answers: Sequence[int] = ()
    along: Sequence[int] = ()
    named: Sequence[int] = ()
    about_past: bool = False


def look_ahead(
    graph: Graph, question: str, options: SearchOptions, vectors: Vectors | None, *, elsewhere: bool
) -> None:
    """Do the part of `reading_list` that need not wait for planning, or start it `elsewhere`: on another core."""
    if vectors and "vector" in options.arms and question.strip() and options.filters in (None, Filters()):
        vectors.expect(graph, question, max(DEPTH, options.limit), elsewhere=elsewhere)


def reading_list(
    graph: Graph,
    question: str,
    options: SearchOptions,
    leads: Leads,
    vectors: Vectors | None,
    commit_times: CommitTimes | None = None,
) -> tuple[list[Result], list[str]]:
    """The results, and warnings about whatever was left out."""
    if "graph" not in options.arms:
        leads = Leads(about_past=leads.about_past)
    passing = matching(graph, options.filters)
    fusion = Fusion(graph, question, options.limit, passing)
    warnings = _rank(graph, question, options, leads, vectors, fusion, passing)
    scores = fusion.scores()
    if options.link_boost:
        boosted = links.linked_with(graph, list(scores)[:_BOOST_SEEDS], scores)
        scores = _scaled(scores, {node: _BOOST / (1 + (_BOOST - 1) * scores[node]) for node in boosted})  # stays < 1
    if (decay := decay_settings(graph.config.decay, options.decay)).enabled:
        scores = _scaled(scores, decay_factors(graph, map(fusion.nodes.__getitem__, scores), decay, commit_times))
    listed = _in_order(graph, leads, scores, options.limit, passing)
    results, cuts = describe(graph, listed, fusion, options)
    return results, [*(vectors.warnings if vectors else ()), *warnings, *cuts]


def _rank(
    graph: Graph,
    question: str,
    options: SearchOptions,
    leads: Leads,
    vectors: Vectors | None,
    fusion: Fusion,
    passing: Collection[int] | None,
) -> list[str]:
    warnings = []
    if "text" in options.arms:
        fusion.add_text()
    if "vector" in options.arms and vectors and question.strip():
        fusion.add_vector(vectors)
    elif "vector" in options.arms and not vectors and "text" not in options.arms:
        warnings.append("Search by meaning was left out: vectors are turned off. Run without --no-vectors.")
    if leads.answers or leads.named:
        fusion.add("graph", _by_graph(graph, leads, fusion, options.limit, passing))
    if graph.config.rerank.enabled if options.rerank is None else options.rerank:
        if vectors:
            _rerank(fusion, question, vectors, graph.config.rerank.depth)
        else:
            warnings.append("The results are not reranked: models are turned off. Run without --no-vectors.")
    return warnings


def _by_graph(graph: Graph, leads: Leads, fusion: Fusion, limit: int, passing: Collection[int] | None) -> list[int]:
    """What planning found, then the neighbours of the named pages: first those that the other arms found too."""
    named, found = leads.named[:_MOST_NAMED], fusion.scores()
    content = (node for node in found if fusion.nodes[node].role == Role.CONTENT)
    ranked = [*leads.answers, *leads.along, *leads.named, *links.linked_with(graph, named, content)]
    if len(found) < limit:
        ranked += [other for node in named for other in links.around(graph, node, max(DEPTH, limit))]
    return _first(ranked, max(DEPTH, limit), passing)


def _rerank(fusion: Fusion, question: str, vectors: Vectors, depth: int) -> None:
    shown = fusion.passages.to_show(islice(fusion.scores(), depth), fusion.near)
    passages = [f"{fusion.nodes[node].title}: {best.text}" for node, best in shown.items()]
    if relevances := vectors.relevance(question, passages):
        relevance = dict(zip(shown, relevances, strict=True))
        fusion.add("rerank", sorted(shown, key=lambda node: -relevance[node]))


def _scaled(scores: Mapping[int, float], factors: Mapping[int, float]) -> dict[int, float]:
    """Ties keep their order."""
    scaled = [(node, score * factors.get(node, 1)) for node, score in scores.items()]
    return dict(sorted(scaled, key=lambda each: -each[1]))


def _in_order(
    graph: Graph, leads: Leads, fused: dict[int, float], limit: int, passing: Collection[int] | None
) -> dict[int, float]:
    answers = {node: 2 + 1 / rank for rank, node in enumerate(_first(leads.answers, None, passing), 1)}
    along = _first((node for node in leads.along if node not in answers), limit, passing)
    others = {node: 1 + 1 / rank for rank, node in enumerate(along, 1)}
    others |= {node: score for node, score in fused.items() if node not in answers and node not in others}
    if not leads.about_past:
        room = max(limit - len(answers), 0)
        others = successors_first(
            graph, others, room, lambda node: node not in answers and (passing is None or node in passing)
        )
        answers = successors_first(graph, answers, limit, answers.__contains__)
    return dict(islice((answers | others).items(), limit))


def _first(ids: Iterable[int], count: int | None, passing: Collection[int] | None) -> list[int]:
    return list(islice((node for node in dict.fromkeys(ids) if passing is None or node in passing), count))
