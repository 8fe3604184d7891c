"""Limits of time on answers. An event has its own date; any other answer has that of the tie that led to it."""

from graphsvc.errors import InvalidInput
from graphsvc.index.graph import Graph, Triple
from graphsvc.index.when import is_date
from graphsvc.records import Period
from graphsvc.retrieval.planning.ends import ends_of
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.ranges import END, check_period, overlaps


def within_dates(graph: Graph, plan: Plan, paths: dict[int, list[Triple]]) -> dict[int, list[Triple]]:
    if not (plan.dated or plan.ended or plan.before or plan.after or plan.pick):
        return paths
    for field, period in (("dated", plan.dated), ("ended", plan.ended)):
        if period:
            check_period(period, f"plan.{field}")
    spans = _spans(graph, paths)
    kept = dict(spans)
    if plan.dated:
        kept = {node: each for node, each in kept.items() if _within([span.since for span in each], plan.dated)}
    if plan.ended:
        kept = {node: each for node, each in kept.items() if _within([span.until for span in each], plan.ended)}
    for field, bound in (("before", plan.before), ("after", plan.after)):
        if bound:
            page = None if is_date(bound) else graph.find(bound)
            if not page and not is_date(bound):
                raise InvalidInput(f"plan.{field}: {bound[:80]!r} is neither a date nor the slug of a page.")
            own = spans.get(page.id, [Period(page.date)]) if page else [Period(bound, bound)]
            fits = _is_before if field == "before" else _is_after
            kept = {
                node: each
                for node, each in kept.items()
                if not (page and node == page.id) and any(fits(span, own[0]) for span in each)
            }
    if plan.pick:
        dates = {node: _order(each, latest=plan.pick == "latest") for node, each in kept.items()}
        if known := [each for each in dates.values() if each]:
            chosen = max(known) if plan.pick == "latest" else min(known)
            kept = {node: each for node, each in kept.items() if dates[node] == chosen}
    return {node: paths[node] for node in kept}


def _spans(graph: Graph, paths: dict[int, list[Triple]]) -> dict[int, list[Period]]:
    events, nodes = ends_of(graph).events, graph.nodes(paths)
    ties = {
        node: next((edge for edge in reversed(path) if node in (edge[0], edge[2])), None)
        for node, path in paths.items()
    }
    edges = graph.edges(tie for node, tie in ties.items() if tie and nodes[node].type not in events)
    spans = {}
    for node, tie in ties.items():
        if nodes[node].type in events:
            day = nodes[node].date or _date_of_place(graph, node)
            spans[node] = [Period(day, day)] if day else []
        else:
            spans[node] = edges[tie].periods if tie else [Period(nodes[node].date)]
    return spans


def _date_of_place(graph: Graph, node: int) -> str | None:
    """A decision with no date has that of the meeting where it was made."""
    for name, relation in graph.schema.relations.items():
        select = "SELECT min(date) FROM edges CROSS JOIN nodes ON id = target WHERE source = ? AND edges.type = ?"
        if relation.places_entries and (day := graph.db.execute(select, (node, name)).get):
            return str(day)
    return None


def _within(days: list[str | None], period: str) -> bool:
    """A date that is less precise than the period counts if it holds the period."""
    return overlaps([(day, day) for day in days if day], period)


def _is_before(span: Period, other: Period) -> bool:
    if span.since and other.since and not _within([span.since], other.since):
        return span.since < other.since
    return span.ended and (other.since is None or (span.until or "") <= other.since + END)


def _is_after(span: Period, other: Period) -> bool:
    mark = other.since or other.until
    if span.since and mark:
        return span.since > mark + END or (other.since is None and span.since >= mark)
    return not span.ended or (span.until or "") > (other.until or mark or "") + END


def _order(spans: list[Period], *, latest: bool) -> tuple[str, str] | None:
    if latest:
        return max(((span.until or ("" if span.ended else END), span.since or "") for span in spans), default=None)
    return min(((span.since or "", span.until or END) for span in spans if span.since or span.ended), default=None)
