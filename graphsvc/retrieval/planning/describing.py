"""A plan in one plain sentence."""

from graphsvc.index.graph import Graph
from graphsvc.index.when import is_date
from graphsvc.retrieval.planning.plan import Branch, Plan
from graphsvc.retrieval.walk_steps import Hop, Move, Repeat, Step, read_steps

_TIMES = {"now": "", "past": " (formerly)", "ever": " (at any time)"}


def describe(graph: Graph, plan: Plan) -> str:
    """It names relations as the schema does, so that a reader can see which step to edit."""
    if plan.form == "connection":
        sentence = f"The best paths between {_titles(graph, plan.start, ' and ') or 'two pages'}"
    else:
        sentence = _answers(graph, plan)
        sentence = {"count": "The number of ", "yes_no": "Whether there are "}.get(plan.form, "") + sentence
    sentence = sentence[0].upper() + sentence[1:] + "."
    if names := list(dict.fromkeys(each.name for each in plan.candidates)):
        sentence += f" {' and '.join(map(repr, names))} fits several pages: choose one of the candidates."
    return sentence


def _answers(graph: Graph, plan: Plan) -> str:
    def walk(branch: Branch) -> str:
        unnamed = repr(plan.candidates[0].name) if plan.candidates else "any page"
        return _along(graph, _titles(graph, branch.start, " or ") or unnamed, branch.steps, plan.when)

    text = walk(Branch(plan.start, plan.steps)) if plan.start or plan.steps else f"pages of type {plan.type}"
    text += "".join(f", or {walk(branch)}" for branch in plan.plus)
    text += "".join(f", {'and also' if branch.steps else 'among them'} {walk(branch)}" for branch in plan.also)
    text += "".join(f", but not {walk(branch)}" for branch in plan.without)
    if plan.then:
        text = _along(graph, f"({text})", plan.then, plan.when)
    limits = [
        plan.type and plan.start and f"of type {plan.type}",
        (others := [slug for slug in plan.avoid if slug not in plan.start])
        and f"other than {_titles(graph, others, ' and ')}",
        plan.having and f"whose text bears out {plan.having!r}",
        plan.dated and f"dated {plan.dated}",
        plan.ended and f"ended in {plan.ended}",
        plan.before and f"before {_bound(graph, plan.before)}",
        plan.after and f"after {_bound(graph, plan.after)}",
        plan.pick and f"only the {plan.pick}",
    ]
    return ", ".join([text, *(limit for limit in limits if limit)])


def _along(graph: Graph, text: str, steps: list[str | Step], when: str) -> str:
    for hop in read_steps(graph, steps, when):
        text = _across(graph, text, hop)
    return text


def _across(graph: Graph, inner: str, hop: Hop) -> str:
    relations = [graph.schema.relations.get(move.relation) for move in hop.moves]
    if hop.repeat is Repeat.TO_END and all(each and each.succession for each in relations):
        return f"the {'oldest' if hop.moves[0].forward else 'newest'} in the line of {inner}"
    time = hop.when.value
    lasting = any(each is None or each.can_end for each in relations) or time == "past"
    notes = _TIMES.get(time, f" ({'on' if len(time) > 7 else 'in'} {time})") * lasting
    notes += {Repeat.ANY: " (directly or not)", Repeat.TO_END: " (to the end)"}.get(hop.repeat, "")
    subject = f"each {hop.type} that" if hop.type else "whatever"
    clauses = [
        f"{inner} {_verb(graph, move)}{notes}" if move.forward else f"{_verb(graph, move)}{notes} {inner}"
        for move in hop.moves
    ]
    if {*hop.moves} == {Move("", True), Move("", False)}:
        clauses = [f"is linked with{notes} {inner}"]
    return f"{subject} {' or '.join(clauses)}"


def _verb(graph: Graph, move: Move) -> str:
    relation = graph.schema.relations.get(move.relation)
    return (relation and relation.description) or (f"has [{move.relation}]" if move.relation else "links to")


def _titles(graph: Graph, slugs: list[str], separator: str) -> str:
    titles = [graph.node(slug).title for slug in slugs[:3]]
    return separator.join(titles + ([f"{len(slugs) - 3} more"] if len(slugs) > 3 else []))


def _bound(graph: Graph, bound: str) -> str:
    return bound if is_date(bound) else graph.node(bound).title
