"""Applying the words that a reading left over to its plan, or warning that they were not applied."""

from collections.abc import Iterable

from msgspec.structs import replace

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning.asides import Aside
from graphsvc.retrieval.planning.conditions import FEW_ANSWERS, bearing_out, is_field_value
from graphsvc.retrieval.planning.leftovers import DENYING, Leftovers, denied_among, unread_asides
from graphsvc.retrieval.planning.plan import MAX_HAVING, MAX_STARTS, Branch, Plan
from graphsvc.retrieval.planning.readings import Reading
from graphsvc.retrieval.planning.running import run_plan
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.planning.words import spelled
from graphsvc.retrieval.walk_steps import Step

_TURNED = str.maketrans("<>", "><")


def narrow(graph: Graph, wording: Wording, plan: Plan, reading: Reading, left: Leftovers) -> list[str]:
    """Returns the warnings."""
    required, unapplied = list(left.required), []
    for aside in unread_asides(wording, reading):
        steps = _steps_to_subject(wording, reading, aside) if aside.narrows else 0
        if aside.narrows and steps is None:
            required += aside.words
        elif not (aside.narrows and _narrow_midway(graph, wording, plan, reading, steps or 0, aside.words)):
            unapplied.append(_text(wording, aside.words))
    denied = denied_among(wording, reading, required + left.optional)
    required, optional = ([at for at in each if at not in denied] for each in (required, left.optional))
    plan.lacking = plan.lacking or _denied_text(wording, denied)
    text = _text(wording, required + optional)
    if (conditions := [*required, *denied]) and _is_second_predicate(wording, reading, min(conditions)):
        _turn_to_subject(plan)
    if plan.having:
        unapplied += [text] if text else []
    elif required:
        plan.having = text
    elif optional and (paths := run_plan(graph, plan, None).paths):
        # Words that may be mere colour become a condition where they tell some pages from others.
        kept = bearing_out(graph, paths, text, None, every_word=True) if len(paths) <= FEW_ANSWERS else {}
        if 0 < len(kept) < len(paths) or (not kept and is_field_value(graph, text, reading.types)):
            plan.having = text
        elif not kept and len(paths) > 1:
            unapplied.append(text)
    return [
        f"{each!r} was not taken as a condition on the answers. To require it, set the plan's `having`."
        for each in unapplied
    ]


def _is_second_predicate(wording: Wording, reading: Reading, at: int) -> bool:
    """As the condition of "does Oren report to Ila and live in Lisbon?" is, in a plan that starts from Oren."""
    is_joined = not {"and", "but"}.isdisjoint(wording.texts[reading.right : at])
    return wording.yes_or_no and reading.checks and is_joined and not reading.parts[0].bare


def _turn_to_subject(plan: Plan) -> None:
    """Walk one step the other way, so that the answer is the page that the condition is about."""
    if len(plan.steps) == len(plan.also) == 1 and not plan.candidates:
        step = plan.steps[0] if isinstance(plan.steps[0], Step) else Step(plan.steps[0])
        back = replace(step, step=step.step.translate(_TURNED), type=None)
        plan.start, plan.steps, plan.also, plan.avoid = plan.also[0].start, [back], [Branch(plan.start)], []


def _text(wording: Wording, positions: list[int]) -> str:
    return spelled([wording.words[at] for at in sorted(positions)])[:MAX_HAVING]


def _denied_text(wording: Wording, positions: Iterable[int]) -> str:
    return _text(wording, [at for at in positions if wording.texts[at] not in DENYING])


def _steps_to_subject(wording: Wording, reading: Reading, aside: Aside) -> int | None:
    """How many steps from the name are the pages that an aside describes. None if they are the answers."""
    chain = max(
        (each for each in reading.chains() if each.left < aside.words[0]), key=lambda each: each.left, default=reading
    )
    nouns = [
        number
        for number, link in enumerate(chain.links, 1)
        if link.at < aside.words[0] and (not link.sense or link.sense.noun)
    ]
    if not nouns:
        return 0 if aside.singles_out and not wording.head else None
    number = max(nouns, key=lambda each: (chain.links[each - 1].at, each))
    return None if number == len(chain.links) and not (reading.parts and reading.links) else number


def _narrow_midway(graph: Graph, wording: Wording, plan: Plan, reading: Reading, steps: int, words: list[int]) -> bool:
    """Start the plan from those pages on its way that bear the words out. False if that cannot be done."""
    if reading.parts or len(plan.steps) != len(reading.links) or bool(plan.candidates) == bool(steps):
        return False
    start = plan.start or [each.slug for each in plan.candidates]
    denied = denied_among(wording, reading, words)
    first = Plan(start=start, steps=plan.steps[:steps], when=plan.when, lacking=_denied_text(wording, denied))
    first.having = _text(wording, [at for at in words if at not in denied])
    slugs = sorted(node.slug for node in graph.nodes(run_plan(graph, first, None).paths).values())
    if steps and not slugs:  # nobody meets it, so the plan ends there
        plan.steps, plan.having, plan.lacking, plan.type = first.steps, first.having, first.lacking, None
        return True
    if not slugs or len(slugs) > (MAX_STARTS if steps else 1):
        return False
    plan.start, plan.steps, plan.candidates = slugs, plan.steps[steps:], []
    return True
