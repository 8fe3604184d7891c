"""The words that a reading leaves out: padding, a condition on the answers, or a reason to refuse the reading."""

from collections.abc import Iterator
from typing import NamedTuple

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.asides import Aside, aside_of
from graphsvc.retrieval.planning.english import Mark, is_inflected
from graphsvc.retrieval.planning.lexicon import CLOSE, LOOSE
from graphsvc.retrieval.planning.mentions import CERTAIN
from graphsvc.retrieval.planning.readings import Link, Reading
from graphsvc.retrieval.planning.step_dates import exception_of
from graphsvc.retrieval.planning.verbs import unread_verb
from graphsvc.retrieval.planning.wording import Wording

_OPENS_CONDITION = english.RELATIVES | english.AUXILIARIES | {"and", "but"}
_OPENS_QUALIFIER = {"in", "from", "at", "with"}
DENYING = {"outside", "non", "no"}  # as "not" does, though they are not marked so
_MAX_LEFT = 7
_MAX_LEFT_BESIDE_DOUBTFUL_NAME = 2


class Leftovers(NamedTuple):
    """Positions of words. `required` are a condition; `optional` are one if they tell some answers from others."""

    required: list[int]
    optional: list[int]


def leftovers_of(wording: Wording, reading: Reading) -> Leftovers | None:
    """None if what is left changes the question, as "sued" does in "who sued the firm that Ila founded?"."""
    words = wording.words
    if any(word.mark is Mark.UNREAL and wording.asking(at) and not reading.covers(at) for at, word in enumerate(words)):
        return None
    unread = _unread(wording, reading)
    light = [at for at in unread if not words[at].named and words[at].stem in english.LIGHT_VERBS]
    left = [at for at in unread if at not in light]
    if reading.bare and wording.asks == "what" and any(at >= reading.right for at in light):
        return None
    if (verb := unread_verb(wording, reading, left)) is not None:
        if not _any_verb_would_do(wording, reading):
            return None
        left.remove(verb)
    if drops_inner_verb(wording, reading) or (left and len(left) > _tolerance(wording, reading, left)):
        return None
    required, optional = _sorted_out(wording, reading, left, light) if left else ([], [])
    for link in reading.all_links[-1:]:
        if link.sense and _names_rank(wording, link):
            # No other member is the CEO, but "runs" may mean no more than the relation does.
            (required if link.sense.noun and not link.sense.cost else optional).append(link.at)
    return Leftovers(required, optional)


def _sorted_out(wording: Wording, reading: Reading, left: list[int], light: list[int]) -> Leftovers:
    relations = {link.move.relation for link in reading.all_links}
    echoes = {cue.at for cue in wording.cues if any(each.move.relation in relations for each in cue.senses)}
    further = [at for at in left if at not in echoes]
    required = sorted({*_conditions(wording, reading, left, light), *_qualifiers(wording, reading, further)})
    return Leftovers(required, [at for at in further if at not in required and not _in_verb(wording, reading, at)])


def denied_among(wording: Wording, reading: Reading, positions: list[int]) -> dict[int, int]:
    """Those of the words that a "not" governs, as in "who is not in Lisbon", each with the position of that "not"."""
    denied: dict[int, int] = {}
    for stretch in wording.stretches:
        denial = None
        for at in stretch:
            word = wording.words[at]
            if word.mark in (Mark.NOT, Mark.EXCEPT) or (word.text in DENYING and not word.named):
                denial = at
            elif (reading.covers(at) and word.content) or word.text in ("and", "but", "only", "just"):
                denial = None
            if denial is not None and at in positions:
                denied[at] = denial
    return denied


def unread_asides(wording: Wording, reading: Reading) -> list[Aside]:
    """Those that come after the question has begun, and of which nothing was read."""
    if len(wording.stretches) < 2:
        return []
    in_play = set(_in_play(wording, reading))
    first = min((at for at in in_play if reading.covers(at)), default=len(wording.words))
    unread = [each for each in wording.stretches if each[0] > first and in_play.isdisjoint(each)]
    asides = [(aside_of(wording, each), wording.asking(each[0])) for each in unread]
    return [
        aside
        for aside, asking in asides
        if aside.words and (asking or aside.narrows) and not any(map(reading.covers, aside.words))
    ]


def _unread(wording: Wording, reading: Reading) -> list[int]:
    """Content words, less those that repeat a step, and names that a pronoun stood for or that are only company."""
    words = wording.words
    if not (left := [at for at in _in_play(wording, reading) if not reading.covers(at) and words[at].content]):
        return left
    pages = {mention.pages for mention in reading.mentions}
    names = {at for each in wording.mentions if each.pages in pages or each in wording.companions for at in each.span}
    relations = {link.move.relation for link in reading.all_links}
    repeats = {
        cue.at
        for cue in wording.cues
        if cue.at <= reading.right
        and any(each.move.relation in relations for each in cue.senses if each.cost <= LOOSE + CLOSE)
    }
    types = {kind for link in reading.all_links for kind in link.types}
    repeats |= {cue.at for cue in wording.nouns if any(each.type in types and not each.vague for each in cue.namings)}
    repeats.update(exception_of(wording, reading))
    return [at for at in left if at not in names and at not in repeats]


def _in_play(wording: Wording, reading: Reading) -> list[int]:
    """The words of the asking clause, less what leads up to the question word and what commas or "so" set apart."""
    kept = []
    for stretch in wording.stretches:
        read = [at for at in stretch if reading.covers(at)]
        if wording.asker is not None and wording.asker in stretch:
            kept += [at for at in stretch if at >= min(wording.asker, *read, len(wording.words))]
        elif wording.asking(stretch[0]) and (read or wording.texts[stretch[0]] in ("and", "but", "who", "that")):
            kept += stretch
    return kept


def _conditions(wording: Wording, reading: Reading, left: list[int], light: list[int]) -> list[int]:
    """The words that the grammar makes a condition: a name, a predicate at the end, or a phrase before "who"."""
    words, texts = wording.words, wording.texts
    last = reading.used.bit_length() - 1
    found, opened = [], False
    for at in left:
        before = wording.before_word(at)
        if at < last:
            following = next(each for each in range(at, last + 1) if reading.covers(each))
            opened = any(text in english.RELATIVES or text == "and" for text in texts[at:following])
        elif not opened:
            verb = before if before in light else at if before <= last else None
            predicate = verb is not None and (wording.yes_or_no or is_inflected(words[verb].text))
            opened = predicate or not _OPENS_CONDITION.isdisjoint(texts[last + 1 : at])
        if opened or words[at].capital:
            found.append(at)
    found = sorted(found + [at for at in light if at + 1 in found])
    if len(found) == 1 and not (words[found[0]].capital or wording.yes_or_no):
        # One plain word is as often a vague noun, as in "the outfits that ...", unless it is the predicate.
        verbless = all(not link.sense or link.sense.noun for link in reading.links) and found[0] == last + 1
        only_verb = verbless and wording.asks == "which" and english.DO.isdisjoint(texts)
        return [] if english.AUXILIARIES.isdisjoint(texts[last + 1 : found[0]]) and not only_verb else found
    return found


def drops_inner_verb(wording: Wording, reading: Reading) -> bool:
    """Whether it reads "the firms that Ila sued" as "Ila's firms"."""
    name = reading.mention
    if not name or not reading.links or not is_inflected(wording.texts[name.end]):
        return False
    if name.end not in _unread(wording, reading) or wording.words[name.end].stem in english.LIGHT_VERBS:
        return False
    noun = wording.before_word(name.start)
    noun -= wording.texts[noun] in english.RELATIVES
    first = reading.links[0]
    return (
        first.at == noun
        and wording.words[noun].content
        and len(wording.ends.unspoken(frozenset([name.type]), first.types)) > 1
    )


def _in_verb(wording: Wording, reading: Reading, at: int) -> bool:
    """Whether the word stands where only the verb's phrase can: "who *has a seat* on X?"."""
    named = min(each.start for each in reading.mentions)
    if reading.bare or wording.asker is None or not wording.wants_somebody or not wording.asker < at < named:
        return False
    return wording.text_after(wording.asker + 1) not in english.BE | english.PREPOSITIONS | {"s"}


def _qualifiers(wording: Wording, reading: Reading, left: list[int]) -> Iterator[int]:
    """Words that narrow the answers though no verb says so: "her reports in oslo", "which retired advisers"."""
    words, texts = wording.words, wording.texts
    last = reading.used.bit_length() - 1
    outer = reading.links[-1].at if reading.links else None
    nouns = {cue.start for cue in (wording.head, *wording.cues) if cue and cue.noun and reading.covers(cue.at)}
    verbs = {link.at for link in reading.all_links if link.sense and not link.sense.noun}
    nouns = {at for at in nouns if words[at].content and at not in verbs}
    # Whatever else people are called after "which" says what kind they are.
    if not wording.head and reading.types <= wording.ends.persons and wording.asks in ("which", "how"):
        nouns |= {at + 1 for at in left if wording.before_word(at) == wording.asker or texts[at - 1] == "many"}
    nouns &= {wording.head.start if wording.head else outer, reading.left}
    cued = {cue.at for cue in wording.cues}
    for at in left:
        placed = (
            (at > last + 1 or at - 2 == wording.asker)
            and texts[at - 1] in _OPENS_QUALIFIER
            and not reading.covers(at - 1)
        )
        end = next(each for each in range(at + 1, len(words) + 1) if each not in left)
        verb = at - 1 == wording.asker and wording.wants_somebody
        describes = end in nouns and at not in cued and not verb and words[at].stem not in english.COLOUR
        if placed or (describes and (words[at - 1].function or at == 0 or wording.text_before(at) == "how")):
            yield from range(at, end)


def _tolerance(wording: Wording, reading: Reading, left: list[int]) -> int:
    """How many words may be left out: the fewer, the less sure the name and the relation are."""
    spoken = any(link.sense and link.sense.cost <= LOOSE + CLOSE for link in reading.all_links)
    if any(not each.sure and each.cost > CERTAIN for each in reading.mentions):
        return _MAX_LEFT_BESIDE_DOUBTFUL_NAME * (spoken and (wording.asker is not None or wording.yes_or_no))
    if not spoken and wording.asks in ("what", "which") and not wording.head and (wording.asker or 0) + 1 in left:
        return 0  # neither the relation nor the kind of answer is known
    return _MAX_LEFT if spoken or all(each.sure for each in reading.mentions) else 1


def _names_rank(wording: Wording, link: Link) -> bool:
    """Whether the word is one of several ways to stand in the relation, as leading is of belonging."""
    relation = wording.ends.relation(link.move.relation)
    loose = link.sense is not None and (link.sense.cost > 0 or link.sense.noun)
    return loose and wording.words[link.at].stem in english.RANKS and relation.sources != relation.targets


def _any_verb_would_do(wording: Wording, reading: Reading) -> bool:
    """Whether the schema leaves one relation that could lead to the type that is asked for."""
    if not (reading.inner and wording.head) or reading.links[-1].sense or reading.links[-1].at != wording.head.at:
        return False
    again = Mark.OTHER in wording.marks and reading.doubles_back  # "which other firms do its advisers help?"
    return again or len(wording.ends.unspoken(reading.inner.types, reading.types)) == 1
