"""Closing a reading with the question word, which says what the answers must be."""

from collections.abc import Iterator

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.ends import Types
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.growing import UNSPOKEN, Growth
from graphsvc.retrieval.planning.readings import Link, Option, Reading
from graphsvc.retrieval.planning.sentence import NOWHERE
from graphsvc.retrieval.planning.wording import Wording

_HEAD_IGNORED = 1.5
_GUESS_IGNORED = 0.2
_MISFIT = 1.0
_PREPOSITION_IGNORED = 0.8


def finish(wording: Wording, reading: Reading) -> Iterator[Option]:
    head = wording.head
    if not head:
        for cost, option in ((0, reading), *_by_light_word(wording, reading), *_by_question_word(wording, reading)):
            yield cost + _misfit(wording, option), option
    elif reading.covers(head.at):
        yield 0, reading
    else:
        yield _GUESS_IGNORED if head.guessed and not head.namings else _HEAD_IGNORED, reading
        yield from Growth(wording, reading, head).as_head()


def _by_light_word(wording: Wording, reading: Reading) -> Iterator[Option]:
    """For "what did Ila take part in?" and "who was in it?" where relations have no wordings: the usual one."""
    ends, verb = wording.ends, wording.after_word(reading.right)
    light = verb != NOWHERE and wording.words[verb].stem in english.LIGHT_VERBS
    if wording.asks == "what" and light and wording.text_before(reading.left) in english.AUXILIARIES:
        at, goal = verb, ends.used_types
    elif wording.wants_somebody and (preposition := _ignored_preposition(wording, reading)) is not None:
        at, goal = preposition, ends.persons
    else:
        return
    covered = reading._replace(used=reading.used | 1 << at)
    for move, types, rarity in ends.unspoken(reading.types, goal):
        if ends.is_own(move.relation):
            yield UNSPOKEN / 2 + rarity, covered.extended([Link(move, at, types, None)], reading)


def _by_question_word(wording: Wording, reading: Reading) -> Iterator[Option]:
    """For "where was Ila in 2020?" and "how big is the team?", which name no relation and have a usual one."""
    ends = wording.ends
    timed = wording.marks & {Mark.NOW, Mark.PAST, Mark.DATE} or wording.before or wording.after
    if reading.bare and wording.asks == "where" and timed and reading.types <= ends.persons:
        goal = ends.places
    elif reading.bare and Mark.COUNT in wording.marks and not reading.types & ends.persons:
        goal = ends.persons
    else:
        return
    for move, types, rarity in ends.unspoken(reading.types, goal):
        yield UNSPOKEN + rarity, reading.extended([Link(move, wording.asker or 0, types, None)], reading)


def _misfit(wording: Wording, reading: Reading) -> float:
    """How badly what a reading arrives at suits the question word."""
    persons = reading.types <= wording.ends.persons
    if reading.checks:
        return 0
    if wording.wants_somebody or (wording.asker is None and wording.texts[0] in english.SOMEBODY):
        # "Who is on the team that ..." asks for more than the team.
        ignored = _ignored_preposition(wording, reading) is not None
        return _not_somebody(wording, reading.types) + _PREPOSITION_IGNORED * (
            ignored and (reading.bare or not persons)
        )
    if reading.bare and Mark.COUNT in wording.marks:
        return _MISFIT
    if wording.asks == "when":
        return _MISFIT * reading.types.isdisjoint(wording.ends.events)
    return {"where": _MISFIT, "what": 0.3}.get(wording.asks, 0) * persons


def _not_somebody(wording: Wording, types: Types) -> float:
    ends = wording.ends
    if types & ends.agents:
        return 0 if types & ends.persons else 0.15
    # A vault with no persons may have its own type for them.
    return _MISFIT if types.issubset(ends.schema.types) or ends.persons & ends.used_types else 0.4


def _ignored_preposition(wording: Wording, reading: Reading) -> int | None:
    """The one in "who is on ...", if the reading has left it out."""
    at = wording.after_word((wording.asker or 0) + 1)
    while wording.texts[at] in english.AUXILIARIES:
        at = wording.after_word(at + 1)
    return at if wording.texts[at] in english.PREPOSITIONS and not reading.covers(at) else None
