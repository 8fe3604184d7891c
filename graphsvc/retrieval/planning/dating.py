"""Limits of time on a plan's answers, by their own dates or those of the ties that led to them."""

from graphsvc.errors import InvalidInput
from graphsvc.index.graph import Graph, Triple
from graphsvc.index.when import is_date
from graphsvc.records import Period
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.ranges import END, check_periods
from graphsvc.retrieval.ties import Arrival, fits, spans_of


def within_dates(graph: Graph, plan: Plan, paths: dict[int, list[Triple]]) -> dict[int, list[Triple]]:
    if not (plan.dated or plan.ended or plan.before or plan.after or plan.pick):
        return paths
    check_periods("plan", dated=plan.dated, ended=plan.ended)
    spans = dict(zip(paths, spans_of(graph, [_tie_to(*each) for each in paths.items()]), strict=True))
    kept = {node: each for node, each in spans.items() if fits(each, plan.dated, plan.ended)}
    for field, bound in (("before", plan.before), ("after", plan.after)):
        if bound:
            page = None if is_date(bound) else graph.find(bound)
            if not page and not is_date(bound):
                raise InvalidInput(f"plan.{field}: {bound[:80]!r} is neither a date nor the slug of a page.")
            own = spans.get(page.id, [Period(page.date)]) if page else [Period(bound, bound)]
            is_on_side = _is_before if field == "before" else _is_after
            kept = {
                node: each
                for node, each in kept.items()
                if not (page and node == page.id) and any(is_on_side(span, own[0]) for span in each)
            }
    if plan.pick:
        dates = {node: _order(each, latest=plan.pick == "latest") for node, each in kept.items()}
        if known := [each for each in dates.values() if each]:
            chosen = max(known) if plan.pick == "latest" else min(known)
            kept = {node: each for node, each in kept.items() if dates[node] == chosen}
    return {node: paths[node] for node in kept}


def _tie_to(node: int, path: list[Triple]) -> Arrival:
    return node, next((edge for edge in reversed(path) if node in (edge[0], edge[2])), None)


def _is_before(span: Period, other: Period) -> bool:
    if span.since and other.since and not fits([span], other.since, None):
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
