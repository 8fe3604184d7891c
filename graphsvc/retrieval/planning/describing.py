"""A plan in one plain sentence."""

from graphsvc.index.graph import Graph
from graphsvc.index.when import is_date
from graphsvc.retrieval.planning.ends import ends_of
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.ranges import EACH, limits_of, parts_of
from graphsvc.retrieval.walk_steps import Hop, Move, Repeat, Step, read_steps

_VERBS = {"list": "Find", "count": "Count", "yes_no": "Check"}
_TIMES = {"now": "", "past": " (formerly)", "ever": " (at any time)"}
_REPEATS = {Repeat.ONCE: "", Repeat.ANY: ", directly or not", Repeat.TO_END: ", as far as that leads"}
_TITLES_SHOWN = 3


def describe(graph: Graph, plan: Plan) -> str:
    teller = _Teller(graph, plan)
    if plan.form == "connection":
        sentence = f"Find the best paths between {teller.titles(plan.start, ' and ')}."
    else:
        sentence = f"{_VERBS[plan.form]} {teller.walks()}{teller.limits()}."
    if names := dict.fromkeys(repr(each.name) for each in plan.candidates):
        sentence += f" {' and '.join(names)} may mean several pages: choose from the candidates."
    return sentence


def _dates(dated: str | None, ended: str | None, *, lasts: bool = False) -> list[str]:
    began = dated and (f"began {_period(dated)}" if lasts else f"dated {dated if is_date(dated) else _period(dated)}")
    return [each for each in (began, ended and f"ended {_period(ended)}") if each]


def _period(period: str) -> str:
    return (" and also " if EACH in period else " or ").join(map(_range, parts_of(period)))


def _range(period: str) -> str:
    first, last = limits_of(period)
    if not (first and last):
        return f"from {first} on" if first else f"by {last}"
    return f"between {first} and {last}" if first != last else f"{'on' if len(first) > 7 else 'in'} {first}"


class _Teller:
    def __init__(self, graph: Graph, plan: Plan) -> None:
        self._graph = graph
        self._plan = plan
        self._ends = ends_of(graph)

    def walks(self) -> str:
        plan = self._plan
        text = self._walk(plan.start, plan.steps) if plan.start or plan.steps else f"each {plan.type or 'page'}"
        for joint, branches in (("add", plan.plus), ("keep only", plan.also), ("leave out", plan.without)):
            text += "".join(f"; {joint} {self._walk(each.start, each.steps)}" for each in branches)
        return f"{text}; then find {self._steps('that', plan.then)}" if plan.then else text

    def limits(self) -> str:
        plan = self._plan
        starts = {slug for branch in plan.branches for slug in branch.start}
        others = [slug for slug in plan.avoid if slug not in starts]
        limits = [
            plan.start and plan.type and f"of type {plan.type}",
            others and f"other than {self.titles(others, ' and ')}",
            plan.having and f"where the page bears out {plan.having!r}",
            plan.lacking and f"where the page does not bear out {plan.lacking!r}",
            *_dates(plan.dated, plan.ended),
            plan.before and f"before {self._bound(plan.before)}",
            plan.after and f"after {self._bound(plan.after)}",
            plan.pick and f"only the {plan.pick}",
        ]
        return "".join(f", {limit}" for limit in limits if limit)

    def titles(self, slugs: list[str], joint: str) -> str:
        titles = [self._graph.node(slug).title for slug in slugs[:_TITLES_SHOWN]]
        if len(slugs) > _TITLES_SHOWN:
            titles.append(f"{len(slugs) - _TITLES_SHOWN} more")
        return joint.join(titles) or next((repr(each.name) for each in self._plan.candidates), "anything")

    def _walk(self, start: list[str], steps: list[str | Step]) -> str:
        return self._steps(self.titles(start, " or "), steps) if steps else self.titles(start, " or ")

    def _steps(self, start: str, steps: list[str | Step]) -> str:
        hops = read_steps(self._graph, steps, self._plan.when)
        return ", then ".join(self._hop("that" if position else start, hop) for position, hop in enumerate(hops))

    def _hop(self, near: str, hop: Hop) -> str:
        ends, time = self._ends, hop.when.value
        if hop.repeat is Repeat.TO_END and all(move.relation in ends.successions for move in hop.moves):
            return f"the {'oldest' if hop.moves[0].forward else 'newest'} in the line of {near}"
        text = " or ".join(self._move(near, move, hop.type) for move in hop.moves)
        lasts = any(map(ends.can_end, hop.moves))
        if dates := _dates(hop.dated, hop.ended, lasts=lasts):
            text += f" ({', '.join(dates)})"
        goes_without_saying = (dates and time == "ever") or (hop.ended and time == "past")
        if (lasts or time == "past") and not goes_without_saying:
            text += _TIMES[time] if time in _TIMES else f" ({_period(time)})"
        return text + _REPEATS[hop.repeat]

    def _move(self, near: str, move: Move, kind: str | None) -> str:
        far = self._ends.far_types(move)
        asker = f"which {kind}" if kind else "who" if far <= self._ends.agents and far & self._ends.persons else "what"
        verb = self._ends.relation(move.relation).description
        if not verb:
            verb = f"has as {move.relation}" if move.relation else "links to"
        return f"{asker} {near} {verb}" if move.forward else f"{asker} {verb} {near}"

    def _bound(self, bound: str) -> str:
        return bound if is_date(bound) else self._graph.node(bound).title
