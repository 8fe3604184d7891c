"""When the ties that a walk crosses began and ended. An event has its own date, and lends it to a tie that has none."""

from collections.abc import Sequence

from graphsvc.index.graph import Graph, NodeRow, Triple
from graphsvc.records import Period
from graphsvc.retrieval.ranges import limits_of, overlaps

Arrival = tuple[int, Triple | None]  # a page, and the edge that led to it


def spans_of(graph: Graph, arrivals: Sequence[Arrival]) -> list[list[Period]]:
    events = graph.schema.events
    nodes = graph.nodes({end for node, tie in arrivals for end in ((tie[0], tie[2]) if tie else (node,))})
    edges = graph.edges({tie for node, tie in arrivals if tie and nodes[node].type not in events})

    def spans(node: int, tie: Triple | None) -> list[Period]:
        if nodes[node].type in events:
            return _day_of(graph, nodes[node])
        if not tie:
            return [Period(nodes[node].date)]
        near, periods = nodes[tie[0] if tie[2] == node else tie[2]], edges[tie].periods
        return (periods == [Period()] and near.type in events and _day_of(graph, near)) or periods

    return [spans(*arrival) for arrival in arrivals]


def fits(spans: list[Period], dated: str | None, ended: str | None) -> bool:
    """Whether a tie began in the one period and ended in the other."""
    is_deadline = dated and not limits_of(dated)[0]  # what had ended by then had also begun
    return _within([span.since or (span.until if is_deadline else None) for span in spans], dated) and _within(
        [span.until for span in spans], ended
    )


def _within(days: list[str | None], period: str | None) -> bool:
    """A date that is less precise than the period counts if it holds the period."""
    return not period or overlaps([(day, day) for day in days if day], period)


def _day_of(graph: Graph, event: NodeRow) -> list[Period]:
    """A decision with no date has that of the meeting where it was made."""
    select = "SELECT min(date) FROM edges CROSS JOIN nodes ON id = target WHERE source = ? AND edges.type = ?"
    places = (name for name, relation in graph.schema.relations.items() if relation.places_entries)
    day = event.date or next(filter(None, (graph.db.execute(select, (event.id, name)).get for name in places)), None)
    return [Period(day, day)] if day else []
