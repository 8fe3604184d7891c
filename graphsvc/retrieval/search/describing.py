"""From ranked nodes to results."""

from collections.abc import Mapping

from extractors.names import field_key
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.retrieval.search import links
from graphsvc.retrieval.search.fusion import Fusion
from graphsvc.retrieval.search.options import SearchOptions
from graphsvc.retrieval.search.results import Related, Result
from graphsvc.retrieval.search.succession import standing

_CONFIDENCE = "confidence"


def describe(
    graph: Graph, scores: Mapping[int, float], fusion: Fusion, options: SearchOptions
) -> tuple[list[Result], list[str]]:
    """The results, and a warning if their related pages had to be cut short."""
    fusion.load(scores)
    shown = fusion.passages.to_show(scores, fusion.near)
    standings = standing(graph, scores)
    confidences = _confidences(graph, scores)
    names = None if isinstance(options.populate, bool) else [field_key(name) for name in options.populate]
    results, cut = [], {}

    def limited(slug: str, related: list[Related]) -> list[Related]:
        if len(related) > links.MOST_RELATED:
            cut[slug] = True
        return related[: links.MOST_RELATED]

    for node, score in scores.items():
        row, (status, successor, stale_after) = fusion.nodes[node], standings[node]
        results.append(
            Result(
                row.slug,
                row.title,
                row.type,
                snippet=fusion.passages.snippet(shown[node].text),
                score=float(f"{score:.5g}"),
                ranks={arm: ranked[node] for arm, ranked in fusion.ranks.items() if node in ranked},
                line=shown[node].line,
                date=row.date,
                status=status,
                successor=successor.slug if successor else None,
                confidence=confidences.get(node),
                stale_after=stale_after,
                relations=limited(row.slug, links.relations(graph, node, names)) if options.populate else None,
                neighbours=limited(row.slug, links.neighbours(graph, node, options.expand)) if options.expand else None,
            )
        )
    warning = f"Only {links.MOST_RELATED} related pages are listed for {', '.join(cut)}. /v1/edges gives them all."
    return results, [warning] if cut else []


def _confidences(graph: Graph, ids: Mapping[int, float]) -> dict[int, float | str]:
    """A number, or a word such as `high`."""
    rows = graph.db.execute(
        "SELECT node, facets.value, magnitude FROM json_each(?) AS chosen"
        " CROSS JOIN facets ON node = chosen.value AND facets.key = ?",
        (json_list(ids), _CONFIDENCE),
    )
    return {node: number if isinstance(number, float) else word for node, word, number in rows}
