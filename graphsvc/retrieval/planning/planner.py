"""From a question to a plan, or to none if it asks about no relation."""

from typing import NamedTuple

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning.chains import Search
from graphsvc.retrieval.planning.decisions import Topic
from graphsvc.retrieval.planning.drafting import Draft, form_of
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.leftovers import Leftovers, drops_inner_verb, leftovers_of
from graphsvc.retrieval.planning.lexicon import ASKED
from graphsvc.retrieval.planning.mentions import CERTAIN, LIKELY
from graphsvc.retrieval.planning.narrowing import narrow
from graphsvc.retrieval.planning.paraphrases import paraphrased
from graphsvc.retrieval.planning.plan import MAX_HAVING, Plan
from graphsvc.retrieval.planning.readings import Reading
from graphsvc.retrieval.planning.stepless import connection_plan, currency_plan, dated_mention, listing_plan
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.planning.words import spelled
from graphsvc.retrieval.vectors import Vectors

_RUNNER_UP = 0.9  # how much dearer than the cheapest a reading may be, when those before it are refused
# What a reading may cost when it is doubtful that a page is named at all.
_MAX_DOUBTFUL_PHRASE = 1
_MAX_DOUBTFUL_QUESTION = 1.5
_OF_THE_PAST = {Mark.PAST, Mark.EVER, Mark.EARLIEST, Mark.DATE}


class Understood(NamedTuple):
    plan: Plan | None
    named: list[int]  # the pages that the question surely names
    about_past: bool
    warnings: list[str]


def plan_question(graph: Graph, question: str, when: str | None, vectors: Vectors | None) -> Understood:
    wording = Wording(graph, question, vectors)
    sure = [each for each in wording.mentions if each.sure and len(each.pages) == 1 and not each.name]
    warnings: list[str] = []
    plan = connection_plan(wording, when)
    if not plan and wording.words and wording.asks != "why":
        plan = _plan(graph, wording, when, vectors, warnings)
    starts = {slug for branch in plan.branches for slug in branch.start} if plan else set()
    warnings += [
        f"No page is named {spelled(wording.words[each.start : each.end])!r}. It was taken to mean {page.title}."
        for each in wording.mentions
        for page in each.pages
        if each.guessed and not each.name and page.slug in starts
    ]
    # With no plan, part of a title is left to search, which weighs it against the other words.
    named = [each.pages[0].id for each in sure if plan or each.cost <= CERTAIN]
    about_past = bool(wording.marks & _OF_THE_PAST) and not wording.current
    return Understood(plan, named, about_past, warnings if plan else _unknown_names(wording))


def _plan(
    graph: Graph, wording: Wording, when: str | None, vectors: Vectors | None, warnings: list[str]
) -> Plan | None:
    topic = Topic(wording)
    stated = bool(topic.words and topic.anchors)
    searched = Plan(type=min(topic.types, default=None), having=topic.text[:MAX_HAVING], form=form_of(wording))
    if stated and topic.several and not wording.wants_somebody and not wording.moments:
        return searched
    if described := dated_mention(graph, wording) or (stated and topic.mention(graph, vectors)):
        wording.settle_on(described)
    if (best := _best_reading(wording, vectors)) and (plan := Draft(wording, *best, when).plan()):
        warnings += narrow(graph, wording, plan, *best)
        return plan
    if plan := currency_plan(graph, wording) or listing_plan(wording):
        return plan
    if stated and not described and (wording.current or wording.asks in ("what", "where")):
        return searched  # it says what was looked for
    if topic.words and not stated and (hinted := topic.mention(graph, vectors)):
        wording.settle_on(hinted)
        return currency_plan(graph, wording)
    return None


def _best_reading(wording: Wording, vectors: Vectors | None) -> tuple[Reading, Leftovers] | None:
    """The cheapest reading that leaves out nothing that matters."""
    if not wording.mentions:
        return None
    search, partial, bare = Search(wording), None, False
    for cost, reading in search.readings():
        search.limit = min(search.limit, cost + _RUNNER_UP)
        if reading.doubt > LIKELY and cost > (
            _MAX_DOUBTFUL_PHRASE if wording.asker is None else _MAX_DOUBTFUL_QUESTION
        ):
            continue
        partial = partial or reading
        if (left := leftovers_of(wording, reading)) is None:
            continue
        if bare and (any(left) or all(not link.sense or link.sense.cost > ASKED for link in reading.all_links)):
            break  # only a plain relation, and every word read, outweighs a name that stands alone
        if not reading.bare:
            return (reading, left) if _suits_question_word(wording, reading) else None
        if not any(left):
            return None
        if wording.asker is None or reading.types <= wording.ends.records:
            break
        bare = True
    if not (vectors and partial) or partial.doubt > LIKELY or drops_inner_verb(wording, partial):
        return None
    whole = paraphrased(wording, partial, vectors)
    return (whole, Leftovers([], [])) if whole else None


def _suits_question_word(wording: Wording, reading: Reading) -> bool:
    """Pages answer "when" or "how" only if they are dates or events, or if a path's dates are what is asked for."""
    if wording.asks not in ("when", "how") or reading.checks or Mark.COUNT in wording.marks:
        return True
    headed = wording.head is not None and reading.covers(wording.head.at)
    return wording.asks == "when" and (headed or reading.types <= wording.ends.events)


def _unknown_names(wording: Wording) -> list[str]:
    """Say why a question that is plainly about a relation got no plan."""
    names = [word for word in wording.words if word.capital and word.content]
    if not names or wording.mentions or all(cue.cost > ASKED for cue in wording.cues):
        return []
    return [f"No page is named {spelled(names)!r}, so the question was only searched for."]
