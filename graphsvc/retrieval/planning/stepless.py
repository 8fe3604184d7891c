"""Questions that name no relation and still have an exact answer: connections, what holds now, and lists by date."""

from graphsvc.index.graph import Graph
from graphsvc.index.restated import is_restated
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.decisions import line_step
from graphsvc.retrieval.planning.drafting import form_of, set_date, starts_of
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.lexicon import CLOSE, LOOSE
from graphsvc.retrieval.planning.mentions import LIKELY, POSSIBLE, Mention, Named
from graphsvc.retrieval.planning.plan import MAX_STARTS, Plan
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.ranges import day_after, limits_of, overlaps
from graphsvc.retrieval.walk import Visit, Walker
from graphsvc.retrieval.walk_steps import Repeat, read_steps


def connection_plan(wording: Wording, when: str | None) -> Plan | None:
    """For "how are A and B connected?", "how does A know B?" and "what do A and B have in common?"."""
    words = wording.words
    knows = wording.asks in ("how", "") and any(word.stem == "know" and word.content for word in words)
    common = wording.asks == "what" and "common" in wording.texts
    if not (Mark.CONNECTION in wording.marks or knows or common):
        return None
    if wording.head in wording.nouns or any(not cue.cost and words[cue.at].content for cue in wording.cues):
        return None  # a relation is stated
    ends: list[Mention] = []
    for mention in sorted(wording.mentions, key=lambda each: (not each.sure, each.cost, -len(each.span))):
        if (
            mention.cost < POSSIBLE
            and not mention.name
            and not any(mention.overlaps(each.start, each.end) for each in ends)
        ):
            ends.append(mention)
    if len(ends) < 2:
        return None
    plan = Plan(form="connection", when=wording.moments[0].period if wording.moments else when or "ever")
    plan.start = [
        slug for mention in sorted(ends[:2], key=lambda each: each.start) for slug in starts_of(wording, mention, plan)
    ]
    return plan


def currency_plan(graph: Graph, wording: Wording) -> Plan | None:
    """For "is X still in force?", and a decision found by its topic: follow its line to the one that is meant."""
    records = [each for each in wording.mentions if all(page.type in wording.ends.records for page in each.pages)]
    if not records or not wording.ends.successions or wording.wants_somebody:
        return None
    mention = min(records, key=lambda each: (not each.sure, each.cost))
    if not mention.steps and not (wording.current and mention.cost < LIKELY):
        return None
    plan = Plan(steps=[*mention.steps] or [line_step(wording, "<")])
    plan.start = starts_of(wording, mention, plan)
    if wording.moments and plan.start and not english.PAST_AUXILIARIES.isdisjoint(wording.texts):
        # What held then is the last of its line that had been decided by then.
        moment, hops = wording.moments[0], read_steps(graph, [line_step(wording, "<>", Repeat.ANY)], "ever")
        line = Walker(graph).walk([Visit.at(graph.node(slug)) for slug in plan.start], hops)
        plan.start, plan.steps = sorted({*plan.start, *(each.slug for each in line)})[:MAX_STARTS], []
        plan.pick = "latest"
        plan.before = limits_of(moment.value)[0] if moment.bound == "before" else day_after(moment.value)
    return plan


def listing_plan(wording: Wording) -> Plan | None:
    """For "what was decided on 11 May?" and "how many services are there?": the pages of a type, or of a date."""
    words = wording.words
    cues = [
        cue
        for cue in (*wording.nouns, *wording.cues)
        if words[cue.at].content and words[cue.at].gap != "-" and _type_of(wording, cue)
    ]
    if not cues or wording.wants_somebody or any(each.sure for each in wording.mentions):
        return None
    cue, kind = cues[0], _type_of(wording, cues[0])
    read = {at for each in cues if _type_of(wording, each) == kind for at in range(each.start, each.end)}
    for at, word in enumerate(words):
        if wording.asking(at) and at not in read and word.content and word.stem not in english.LIGHT_VERBS:
            return None
    plan = Plan(type=kind, form=form_of(wording))
    if kind in wording.ends.events:
        for moment in wording.moments:
            set_date(plan, moment)
        if not wording.plural(cue.end - 1):
            plan.pick = (
                "latest" if Mark.LATEST in wording.marks else "earliest" if Mark.EARLIEST in wording.marks else None
            )
    elif wording.moments:
        return None
    listed = cue.namings and not cue.guessed and (wording.head or "list" in wording.texts or "all" in wording.texts)
    return plan if wording.moments or plan.pick or plan.form == "count" or listed else None


def dated_mention(graph: Graph, wording: Wording) -> Mention | None:
    """Events that are told by their date, as in "who attended the 11 May meeting?"."""
    if not wording.moments or any(each.sure for each in wording.mentions):
        return None
    moment = wording.moments[0]
    for cue in wording.nouns:
        kind = _type_of(wording, cue)
        beside = cue.end == moment.start or moment.end == cue.start - wording.possessive(cue.start - 1)
        others = (each for each in wording.cues if each.senses and wording.words[each.at].content and each.at != cue.at)
        # With nothing more asked of them, the events are themselves the answers.
        further = (
            wording.wants_somebody
            or wording.head not in (None, cue)
            or any(_type_of(wording, each) != kind for each in others)
        )
        if kind not in wording.ends.events or moment.bound or not beside or not further:
            continue
        rows = graph.db.execute(
            "SELECT slug, id, title, type, date FROM nodes INDEXED BY nodes_by_date"
            f" WHERE date >= ? AND date < ? || '~' AND type = ? AND NOT {is_restated(graph.schema)}"
            " ORDER BY slug LIMIT +?",
            (*limits_of(moment.value), kind, MAX_STARTS + 1),
        )
        found = [Named(*row) for row in rows]
        pages = tuple(page for page in found if overlaps([(page.date, page.date)], moment.value))
        if pages and len(found) <= MAX_STARTS:
            start, end = min(cue.start, moment.start), max(cue.end, moment.end)
            return Mention(start, end, pages, 0, True, several=wording.plural(cue.end - 1))
    return None


def _type_of(wording: Wording, cue: Cue) -> str | None:
    """The type that a noun names, or that a verb such as "decided" makes."""
    ends = wording.ends
    if named := [each for each in cue.namings if each.type in ends.used_types]:
        return min(named, key=lambda each: each.cost).type
    verbs = [sense for sense in cue.senses if not sense.noun and sense.cost <= LOOSE + CLOSE]
    made = {kind for sense in verbs for kind in ends.relation(sense.move.relation).sources}
    return min(made) if made and made <= ends.records else None
