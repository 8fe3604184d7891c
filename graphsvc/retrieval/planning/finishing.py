"""Closing a reading with the question word, which says what the answers must be."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.ends import Types
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.growing import UNSPOKEN, Growth
from graphsvc.retrieval.planning.lexicon import Sense
from graphsvc.retrieval.planning.readings import Link, Option, Reading
from graphsvc.retrieval.planning.sentence import NOWHERE
from graphsvc.retrieval.planning.wording import Wording

_HEAD_IGNORED = 1.5
_GUESS_IGNORED = 0.2
_NO_RETURN = 0.15
_MISFIT = 1.0
_PREPOSITION_IGNORED = 0.8
_BEFORE_PREPOSITION = english.AUXILIARIES | english.SOMEBODY


def finish(wording: Wording, reading: Reading) -> Iterator[Option]:
    for cost, option in _closings(wording, reading):
        # "What else ...?" comes back the way that it went.
        yield cost + _NO_RETURN * (Mark.OTHER in wording.marks and not option.doubles_back), option


def _closings(wording: Wording, reading: Reading) -> Iterator[Option]:
    head = wording.head
    if wording.asks == "where" and (located := list(_by_location(wording, reading))):
        yield from (*located, (_MISFIT, reading))
    elif not head:
        for cost, option in ((0, reading), *_by_light_word(wording, reading), *_by_question_word(wording, reading)):
            yield cost + _misfit(wording, option), option
    elif reading.covers(head.at):
        early = any(link.at == head.at != chain.links[-1].at for chain in reading.chains() for link in chain.links)
        yield _HEAD_IGNORED * early, reading
    else:
        yield _GUESS_IGNORED if head.guessed and not head.namings else _HEAD_IGNORED, reading
        yield from Growth(wording, reading, head).as_head()


def _by_location(wording: Wording, reading: Reading) -> Iterator[Option]:
    """For "where is the firm that ...?", in a vault that has a relation for places."""
    at = wording.asker or 0
    if wording.text_after(at + 1) not in english.BE | {"s"} or reading.is_clause:
        return
    senses = [sense for cue in wording.cues if cue.at == at for sense in cue.senses if not sense.noun]
    if all(sense.move != link.move for sense in senses for link in reading.links[-1:]):
        for sense in senses:
            if reach := wording.ends.reach(sense.move, reading.types):
                yield sense.cost, reading.extended([Link(sense.move, at, reach.types, sense)], reading)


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
    covered = replace(reading, used=reading.used | 1 << at)
    for move, types, rarity in ends.unspoken(reading.types, goal):
        if ends.is_own(move.relation):
            back = bool(reading.links) and move == reading.links[-1].move.reversed
            yield UNSPOKEN / 2 + rarity * (not back), covered.extended([Link(move, at, types, None)], reading)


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
    if wording.wants_somebody or _opens_with_somebody(wording):
        # "Who is on the team that ..." asks for more than the team.
        at = _ignored_preposition(wording, reading)
        senses = (sense for cue in wording.cues if cue.at == at for sense in cue.senses)
        leads_on = reading.bare or not persons or any(_to_people(wording, each, reading.types) for each in senses)
        return _not_somebody(wording, reading.types) + _PREPOSITION_IGNORED * (at is not None and leads_on)
    if reading.bare and Mark.COUNT in wording.marks:
        return _MISFIT
    if wording.asks == "when":
        return _MISFIT * reading.types.isdisjoint(wording.ends.events)
    return {"where": _MISFIT, "what": 0.3}.get(wording.asks, 0) * persons


def _opens_with_somebody(wording: Wording) -> bool:
    """As "everyone who ..." does, and "name the ..." unless a noun says what to name."""
    noun = wording.texts[0] == "name" and any(
        cue.start == wording.after_word(1) for cue in wording.cues if cue.noun and not cue.guessed
    )
    return wording.asker is None and wording.texts[0] in english.SOMEBODY and not noun


def _to_people(wording: Wording, sense: Sense, types: Types) -> bool:
    reach = wording.ends.reach(sense.move.reversed, types)
    return reach is not None and reach.attested and reach.types <= wording.ends.persons


def _not_somebody(wording: Wording, types: Types) -> float:
    ends = wording.ends
    if types & ends.agents:
        return 0 if types & ends.persons else 0.15
    # A vault with no persons may have its own type for them.
    return _MISFIT if types.issubset(ends.schema.types) or ends.persons & ends.used_types else 0.4


def _ignored_preposition(wording: Wording, reading: Reading) -> int | None:
    """The one in "who is on ...", if the reading has left it out."""
    at = wording.after_word((wording.asker or 0) + 1)
    while wording.texts[at] in _BEFORE_PREPOSITION:
        at = wording.after_word(at + 1)
    return at if wording.texts[at] in english.PREPOSITIONS and not reading.covers(at) else None
