"""From a question to a plan, or to none if it asks about no relation."""

from typing import NamedTuple

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.chains import Search
from graphsvc.retrieval.planning.conditions import meeting
from graphsvc.retrieval.planning.decisions import find_topic
from graphsvc.retrieval.planning.drafting import Draft
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.leftovers import Leftovers, leftovers_of
from graphsvc.retrieval.planning.paraphrases import paraphrased
from graphsvc.retrieval.planning.plan import MAX_HAVING, Plan
from graphsvc.retrieval.planning.readings import Reading
from graphsvc.retrieval.planning.running import run_plan
from graphsvc.retrieval.planning.stepless import connection_plan, currency_plan, dated_mention, listing_plan
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.planning.words import spelled
from graphsvc.retrieval.vectors import Vectors

_RUNNER_UP = 0.9  # how much dearer than the cheapest a reading may be, when those before it are refused
_MAX_STRAIN = 3.2
_DOUBTFUL = 0.3
_MAX_DOUBTFUL = 1  # for a phrase that asks nothing outright and may name nothing


class Understood(NamedTuple):
    plan: Plan | None
    named: list[int]  # the pages that the question surely names
    about_past: bool
    warnings: list[str]


def plan_question(graph: Graph, question: str, when: str | None, vectors: Vectors | None) -> Understood:
    wording = Wording(graph, question, vectors)
    named = [each.pages[0].id for each in wording.mentions if each.sure and len(each.pages) == 1]
    warnings: list[str] = []
    plan = connection_plan(wording, when)
    if not plan and wording.asks != "why":
        if described := dated_mention(graph, wording) or find_topic(graph, wording, vectors):
            wording.settle_on(described)
        best = _best_reading(wording, vectors)
        if best and (plan := Draft(wording, best[0], when).plan()):
            warnings = _add_condition(graph, wording, plan, best[1])
        plan = plan or currency_plan(graph, wording) or listing_plan(wording)
        if not plan and (described := find_topic(graph, wording, vectors, implied=True)):
            wording.settle_on(described)
            plan = currency_plan(graph, wording)
    if not plan:
        warnings = _unknown_names(wording)
    about_past = (
        bool(wording.marks & {Mark.PAST, Mark.EVER, Mark.EARLIEST, Mark.DATE}) and Mark.NOW not in wording.marks
    )
    return Understood(plan, named, about_past, warnings)


def _best_reading(wording: Wording, vectors: Vectors | None) -> tuple[Reading, Leftovers] | None:
    """The cheapest reading that leaves out nothing that matters."""
    limit, partial = _MAX_STRAIN, None
    for cost, reading in Search(wording).readings() if wording.mentions else ():
        if cost > limit:
            break
        limit = min(limit, cost + _RUNNER_UP)
        if reading.doubt > _DOUBTFUL and cost > _MAX_DOUBTFUL and wording.asker is None:
            continue
        partial = partial or reading
        if (left := leftovers_of(wording, reading)) is None:
            continue
        if not reading.bare:
            return (reading, left) if _answers_question_word(wording, reading) else None
        if not (left.required or left.optional):
            return None
        break
    if vectors and partial and partial.doubt <= _DOUBTFUL and (whole := paraphrased(wording, partial, vectors)):
        return whole, Leftovers([], [])
    return None


def _answers_question_word(wording: Wording, reading: Reading) -> bool:
    """Pages answer "when" or "how" only if they are dates or events, or if a path's dates are what is asked for."""
    if wording.asks not in ("when", "how") or reading.checks or Mark.COUNT in wording.marks:
        return True
    headed = wording.head is not None and bool(reading.used & wording.head.mask)
    return wording.asks == "when" and (headed or reading.types <= wording.ends.events)


def _add_condition(graph: Graph, wording: Wording, plan: Plan, left: Leftovers) -> list[str]:
    """Words that may be mere colour become a condition only where they tell some answers from others."""
    words = wording.words
    if left.required:
        plan.having = spelled([words[at] for at in sorted(left.required + left.optional)])[:MAX_HAVING]
    elif left.optional and not plan.candidates:
        text = spelled([words[at] for at in sorted(left.optional)])[:MAX_HAVING]
        paths = run_plan(graph, plan, None).paths
        if len(paths) > 1:
            if 0 < len(meeting(graph, paths, text, None, every_word=True)) < len(paths):
                plan.having = text
            elif any(words[at].stem in english.RANKS for at in left.optional):
                return [f"The pages do not say which of these answers {text!r} applies to, so all are listed."]
    return []


def _unknown_names(wording: Wording) -> list[str]:
    """Say why a question that is plainly about a relation got no plan."""
    words = wording.words
    if wording.mentions or not any(sense.cost == 0 for cue in wording.cues for sense in cue.senses):
        return []
    names = [word for word in words if word.capital and word.content]
    return [f"No page is named {spelled(names)!r}, so the question was only searched for."] if names else []
