"""What to make of the words that a reading leaves out: padding, a condition on the answers, or a reason to refuse it."""

from typing import NamedTuple

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark, is_past
from graphsvc.retrieval.planning.readings import Link, Reading
from graphsvc.retrieval.planning.wording import Wording

_OPENS_CONDITION = english.RELATIVES | english.AUXILIARIES | {"and", "but"}
_OPENS_ASIDE = {"so", "because", "since"}
_MAX_WITH_DOUBTFUL_NAME = 2
_MAX_LEFT = 7


class Leftovers(NamedTuple):
    """Positions of words. `required` are a condition; `optional` are one if some answer bears them out."""

    required: list[int]
    optional: list[int]


def leftovers_of(wording: Wording, reading: Reading) -> Leftovers | None:
    """None if what is left changes the question, as "sued" does in "who sued the firm that Ila founded?"."""
    words, texts = wording.words, wording.texts
    used = [at for at in range(len(words)) if reading.used >> at & 1]
    links = [link for chain in reading.chains() for link in chain.links]
    if any(word.mark is Mark.UNREAL and wording.asking(at) and at not in used for at, word in enumerate(words)):
        return None
    names = {chain.mention.pages[0].id for chain in reading.chains() if chain.mention}
    # A name that a pronoun stood for, or that is only company, is no condition.
    beside = [each for each in wording.mentions if each.pages[0].id in names or each in wording.companions]
    accounted = {*used, *(at for each in beside for at in range(each.start, each.end))}
    left = [at for at in _in_play(wording, reading) if at not in accounted and words[at].content]
    light = [at for at in left if not words[at].named and words[at].stem in english.LIGHT_VERBS]
    relations = {link.move.relation for link in links}
    repeated = {
        cue.at for cue in wording.cues for each in cue.senses if each.move.relation in relations and each.cost < 0.35
    }
    left = [at for at in left if at not in light and (at not in repeated or words[at].capital or at > used[-1] + 1)]
    ranks = [link for link in links[-1:] if words[link.at].stem in english.RANKS and _narrows(wording, link)]
    required = [link.at for link in ranks if link.sense and link.sense.noun and not link.sense.cost]
    optional = [link.at for link in ranks if link.at not in required]
    if reading.bare and any(at >= reading.right for at in light) and wording.asks == "what":
        return None
    verb = _unread_verb(wording, reading, left)
    if verb is not None:
        last = reading.links[-1] if reading.links else None
        if not (
            last and wording.head and last.at == wording.head.at and not last.sense and _only_way(wording, reading)
        ):
            return None
        left.remove(verb)
    opened = False
    for at in left:
        before = wording.before_word(at)
        if at > used[-1]:
            opened = (
                opened
                or texts[before] in _OPENS_CONDITION
                or (before <= used[-1] and _finite(words[at].text))
                or (before in light and _finite(words[before].text))
            )
        else:
            following = next(each for each in used if each > at)
            opened = any(text in english.RELATIVES or text == "and" for text in texts[at:following])
        (required if opened or words[at].capital else optional).append(at)
    required += [at for at in light if at + 1 in required]
    doubtful = any(chain.mention and not chain.mention.sure and chain.mention.cost > 0.1 for chain in reading.chains())
    spoken = any(link.sense and link.sense.cost <= 0.3 for link in links)
    sure = all(chain.mention.sure for chain in reading.chains() if chain.mention)
    asked = wording.asker is not None or wording.yes_or_no
    allowed = (_MAX_WITH_DOUBTFUL_NAME if spoken and asked else 0) if doubtful else _MAX_LEFT if spoken or sure else 1
    return Leftovers(required, optional) if len(left) <= allowed else None


def _narrows(wording: Wording, link: Link) -> bool:
    """Whether the word is one of several ways to stand in the relation, as leading is of belonging."""
    relation = wording.ends.relation(link.move.relation)
    return link.sense is not None and (link.sense.cost > 0 or link.sense.noun) and relation.sources != relation.targets


def _in_play(wording: Wording, reading: Reading) -> list[int]:
    """The words of the asking clause, less what leads up to the question word and what commas or "so" set apart."""
    stretches: list[list[int]] = []
    for at, word in enumerate(wording.words):
        if (
            not stretches
            or "," in word.gap
            or "(" in word.gap
            or word.plain in _OPENS_ASIDE
            or word.clause != wording.words[at - 1].clause
        ):
            stretches.append([])
        stretches[-1].append(at)
    kept = []
    for stretch in stretches:
        read = [at for at in stretch if reading.used >> at & 1]
        if wording.asker in stretch:
            first = min([wording.asker, *read])
            kept += [at for at in stretch if at >= first]
        elif wording.asking(stretch[0]) and (read or wording.texts[stretch[0]] in ("and", "but", "who", "that")):
            kept += stretch
    return kept


def _unread_verb(wording: Wording, reading: Reading, left: list[int]) -> int | None:
    """The question's main verb, if the reading has not accounted for it."""
    words, texts = wording.words, wording.texts
    if wording.asker is None and not wording.yes_or_no:
        return None
    start = wording.head.end if wording.head else (wording.asker or 0) + (wording.asker is not None)
    first = wording.after_word(start) if start else 0
    verbs = [link.at for chain in reading.chains() for link in chain.links if link.sense and not link.sense.noun]
    if texts[first] in english.DO:
        if any(
            at > first and not words[at].function and not is_past(words[at].text) and not words[at].text.endswith("s")
            for at in verbs
        ):
            return None
        return next(
            (at for at in left if at >= reading.right and not words[at].capital and not words[at - 1].function), None
        )
    while texts[first] in english.HAVE:
        first = wording.after_word(first + 1)
    if first in left and first < reading.right and not words[first].capital:
        onward = next(at for at in range(first, len(words)) if reading.used >> at & 1)
        between = texts[first + 1 : onward]
        outer = reading.links[-1] if reading.links else None
        if any(text in english.RELATIVES or text == "and" for text in between):
            return None
        if (
            outer
            and outer.sense
            and outer.at >= onward
            and not any(words[at].content for at in range(onward, outer.at))
        ):
            # "Who provided backing to X" is read by its noun, but "who sued the backers of X" is not.
            return first if outer.sense.noun and between == ["the"] and texts[outer.at + 1] == "of" else None
        return (
            first
            if _finite(words[first].text)
            and not (
                wording.asks in ("which", "what")
                and not wording.head
                and not is_past(words[first].text)
                and between
                and between[0] in english.AUXILIARIES | english.RELATIVES
            )
            else None
        )
    if reading.links and not reading.links[-1].sense and wording.head and texts[first] in english.AUXILIARIES:
        return next((at for at in left if is_past(words[at].text) or words[at].text.endswith("ing")), None)
    return None


def _only_way(wording: Wording, reading: Reading) -> bool:
    """Whether the schema leaves one relation for the last step, so that it does not matter what the verb was."""
    return reading.inner is not None and len(wording.ends.unspoken(reading.inner.types, reading.types)) == 1


def _finite(word: str) -> bool:
    return is_past(word) or word.endswith(("s", "ing"))
