"""Questions that name no relation and still have an exact answer: connections, what holds now, and lists by date."""

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.decisions import succession_step
from graphsvc.retrieval.planning.drafting import form_of, set_date, starts_of
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.mentions import Mention, Named
from graphsvc.retrieval.planning.plan import MAX_STARTS, Plan
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.walk import Visit, Walker
from graphsvc.retrieval.walk_steps import read_steps

_CURRENT = {Mark.NOW, Mark.LATEST}


def connection_plan(wording: Wording, when: str | None) -> Plan | None:
    """ "How are A and B connected?", "how does A know B?", "what do A and B have in common?"."""
    knows = wording.asks in ("how", "") and any(
        word.plain in ("know", "knows") and not word.mark for word in wording.words
    )
    common = "common" in wording.texts and wording.head is None and wording.asks == "what"
    if not (Mark.CONNECTION in wording.marks or knows or common) or (wording.head and wording.head.namings):
        return None
    ends: list[Mention] = []
    for mention in sorted(wording.mentions, key=lambda each: (not each.sure, each.cost, each.start - each.end)):
        if mention.cost < 0.6 and all(each.end <= mention.start or mention.end <= each.start for each in ends):
            ends.append(mention)
    stated = any(
        sense.cost == 0 and not wording.words[cue.at].mark and wording.words[cue.at].content
        for cue in wording.cues
        for sense in cue.senses
    )
    if len(ends) < 2 or stated:
        return None
    plan = Plan(form="connection", when=next((each.value for each in wording.moments), when or "ever"))
    plan.start = [slug for mention in sorted(ends[:2]) for slug in starts_of(wording, mention, plan)]
    return plan


def currency_plan(graph: Graph, wording: Wording) -> Plan | None:
    """ "Is X still in force?", or a decision found by its topic: follow its line to the one that is meant."""
    records = [each for each in wording.mentions if all(page.type in wording.ends.records for page in each.pages)]
    newest = succession_step(wording, newer=True)
    if not records or not newest or wording.wants_somebody:
        return None
    mention = min(records, key=lambda each: (not each.sure, each.cost))
    if not (mention.steps or (wording.marks & _CURRENT and mention.cost < 0.3)):
        return None
    plan = Plan(steps=list(mention.steps or [newest]))
    plan.start = starts_of(wording, mention, plan)
    if moment := next(
        (each for each in wording.moments if not mention.start <= each.start < mention.end or mention.steps), None
    ):
        # What held then is the last of its line that had been decided by then.
        line = read_steps(graph, [newest.replace("<", "<>").replace("!", "+")], "ever")
        members = Walker(graph).walk([Visit.at(graph.node(slug)) for slug in plan.start], line)
        plan.start, plan.steps = sorted({*plan.start, *(each.slug for each in members)})[:MAX_STARTS], []
        plan.pick = "latest"
        plan.before = moment.value if moment.bound == "before" else moment.morrow
    return plan


def listing_plan(wording: Wording) -> Plan | None:
    """ "What was decided on 11 May?", "how many services are there?": all pages of a type, or those of a date."""
    kind, cue = _kind_asked(wording)
    if not kind or not cue or wording.wants_somebody or any(each.sure for each in wording.mentions):
        return None
    rest = [
        word
        for at, word in enumerate(wording.words)
        if word.content and wording.asking(at) and not cue.start <= at < cue.end
    ]
    verbs = {each.at for each in wording.cues if _kind_of(wording, each) == kind}
    rest = [
        word
        for word in rest
        if word.stem not in english.LIGHT_VERBS and word not in [wording.words[at] for at in verbs]
    ]
    plan = Plan(type=kind, form=form_of(wording))
    if kind in wording.ends.events:
        for moment in wording.moments:
            set_date(plan, moment)
        if not wording.words[cue.end - 1].text.endswith("s"):
            plan.pick = (
                "latest" if Mark.LATEST in wording.marks else "earliest" if Mark.EARLIEST in wording.marks else None
            )
    elif wording.moments:
        return None
    asked = (
        wording.moments
        or plan.pick
        or plan.form == "count"
        or (cue.namings and (wording.head or "list" in wording.texts or "all" in wording.texts))
    )
    return plan if asked and not rest else None


def dated_mention(graph: Graph, wording: Wording) -> Mention | None:
    """Events that are told by their date, as in "who attended the 11 May meeting?"."""
    for moment in wording.moments:
        for cue in wording.cues:
            kinds = [each.type for each in cue.namings if each.type in wording.ends.events]
            beside = cue.end == moment.start or moment.end in (cue.start, cue.start - wording.possessive(cue.start - 1))
            span = min(cue.start, moment.start), max(cue.end, moment.end)
            if (
                not kinds
                or not beside
                or moment.bound
                or any(
                    each.sure
                    or (
                        each.start < moment.end
                        and moment.start < each.end
                        and each.end - each.start > moment.end - moment.start
                    )
                    for each in wording.mentions
                )
            ):
                continue
            rows = graph.db.execute(
                "SELECT slug, id, title, type, date FROM nodes INDEXED BY nodes_by_date"
                " WHERE date >= ?1 AND date < ?1 || '~' AND type = ?2 ORDER BY slug LIMIT ?3",
                (moment.value, kinds[0], MAX_STARTS + 1),
            )
            others = any(
                each.senses
                and wording.words[each.at].content
                and not span[0] <= each.at < span[1]
                and _kind_of(wording, each) != kinds[0]
                or each.senses
                and wording.wants_somebody
                for each in wording.cues
            )
            if (others or wording.head) and 0 < len(pages := tuple(map(Named._make, rows))) <= MAX_STARTS:
                return Mention(*span, pages, 0, True, several=wording.words[cue.end - 1].text.endswith("s"))
    return None


def _kind_asked(wording: Wording) -> tuple[str, Cue] | tuple[None, None]:
    for cue in sorted(filter(None, (wording.head, *wording.cues)), key=lambda cue: not cue.namings):
        if wording.words[cue.at].content and (kind := _kind_of(wording, cue)):
            return kind, cue
    return None, None


def _kind_of(wording: Wording, cue: Cue) -> str | None:
    """The type that a noun names, or that a verb such as "decided" makes."""
    if named := [
        each.type for each in sorted(cue.namings, key=lambda each: each.cost) if each.type in wording.ends.used_types
    ]:
        return named[0]
    made = {
        kind
        for sense in cue.senses
        if sense.cost <= 0.3 and not sense.noun
        for kind in wording.ends.relation(sense.move.relation).sources
    }
    return min(made) if made and made <= wording.ends.records else None
