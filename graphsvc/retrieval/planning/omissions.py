"""What it costs a reading to leave each word out."""

from itertools import accumulate

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.lexicon import CLOSE, LOOSE
from graphsvc.retrieval.planning.mentions import POSSIBLE, Mention
from graphsvc.retrieval.planning.sentence import NOWHERE
from graphsvc.retrieval.planning.wording import Wording

_NAME = 1.6
_OWNED_NOUN = 1.2
_PLAIN_CUE = 1.0
_INTRODUCTION = 0.9
_PREDICATE = 0.8
_NOUN_OR_LOOSE_CUE = 0.6
_INCIDENTAL_NAME = 0.45
_FAINT_CUE = 0.35
_FURTHER_WORD = 0.3
_ASIDE = 0.25
_GUESS = 0.1
_COPULAS = english.BE | english.SOMEBODY | {"s"}


def omission_costs(wording: Wording) -> list[float]:
    """Running totals, so that the cost of any stretch is one subtraction."""
    words = wording.words
    costs = [0.0] * len(words)
    for cue in wording.cues:
        costs[cue.at] = max(costs[cue.at], _cue_cost(wording, cue))
        for at in range(cue.at + 1, cue.end):
            costs[at] = max(costs[at], _NOUN_OR_LOOSE_CUE * words[at].content)
    for at, cost in enumerate(costs):
        if cost and not wording.asking(at):
            costs[at] = min(cost, _INTRODUCTION if wording.introduces(at) else _ASIDE)
    if wording.head and wording.asker is not None:  # in "which venture firms", the first noun is seldom a step
        for at in range(wording.asker + 1, wording.head.start):
            costs[at] = min(costs[at], _ASIDE)
    for mention in wording.mentions:
        first, further = _name_costs(wording, mention)
        for at in mention.span:
            if words[at].content or mention.name:
                costs[at] = max(costs[at], first if at == mention.start else further)
    if head := wording.head:
        costs[head.start : head.end] = [0] * (head.end - head.start)
    return [0, *accumulate(costs)]


def _name_costs(wording: Wording, mention: Mention) -> tuple[float, float]:
    """For its first word and for each further one."""
    if any(each.name and each.pages == mention.pages for each in wording.mentions):
        return _FURTHER_WORD, 0  # either the name or its pronoun has to be left out
    if not mention.sure:
        return max(_GUESS, 0.7 - mention.cost), _FURTHER_WORD
    aside = not wording.asking(mention.start) and any(
        each.sure and wording.asking(each.start) for each in wording.mentions
    )
    return (_INCIDENTAL_NAME, 0) if aside or mention in wording.companions else (_NAME, _FURTHER_WORD)


def _cue_cost(wording: Wording, cue: Cue) -> float:
    at, word = cue.at, wording.words[cue.at]
    if word.mark is Mark.PAST and cue.noun and any(each.end == at for each in wording.mentions):
        return _PLAIN_CUE  # "Quarn alumni"
    if word.mark:  # "who was there?"
        return _PREDICATE * (
            word.mark is Mark.PADDING and wording.wants_somebody and wording.texts[at - 1] in english.BE
        )
    if word.function:
        return _PREDICATE * (
            word.text in english.PREPOSITIONS and (_is_stranded(wording, at) or _ties_name(wording, at))
        )
    if cue.guessed:
        return _NOUN_OR_LOOSE_CUE if cue.namings or cue.cost <= LOOSE else _GUESS
    if wording.possessive(at - 1):
        return _OWNED_NOUN
    alone = not any(later.content for later in wording.words[at + 1 : cue.end])
    if word.stem in english.LIGHT_VERBS and alone and cue.cost > CLOSE:
        return _FAINT_CUE
    if cue.cost < LOOSE - CLOSE and any(sense.move.relation in wording.lexicon.in_use for sense in cue.senses):
        return _PLAIN_CUE
    return _NOUN_OR_LOOSE_CUE if cue.namings or cue.cost <= LOOSE + CLOSE else _FAINT_CUE


def _ties_name(wording: Wording, at: int) -> bool:
    """Whether a preposition alone ties the answers to a name: "who was at X", "which meetings about X"."""
    before, head = wording.before_word(at), wording.head
    if wording.texts[before] not in _COPULAS and not (head and head.end == before + 1 and not head.senses):
        return False
    starts = (at + 1, wording.after_word(at + 1))
    end = max((each.end for each in wording.mentions if each.start in starts and each.cost < POSSIBLE), default=0)
    runs_on = wording.possessive(end) or any(cue.start == end and wording.words[cue.at].content for cue in wording.cues)
    return bool(end) and not runs_on


def _is_stranded(wording: Wording, at: int) -> bool:
    """Whether a preposition with no object is all that there is of the verb: "which team is Ila on?"."""
    before, after = wording.before_word(at), wording.after_word(at + 1)
    if before == NOWHERE:
        return after == wording.asker and not any(cue.verb and wording.words[cue.at].content for cue in wording.cues)
    if after != NOWHERE and wording.texts[after] not in english.BREAKS:
        return False
    if wording.possessive(before - 1) or any(cue.end == before + 1 for cue in wording.nouns):
        return wording.head is not None or wording.texts[before - 1] not in english.POSSESSIVES  # "got its money from"
    return any(each.end == before + 1 for each in wording.mentions) and all(cue.at != before for cue in wording.cues)
