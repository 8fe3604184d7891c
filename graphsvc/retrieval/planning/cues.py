"""Where a question's words match the lexicon."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark, verb_of
from graphsvc.retrieval.planning.lexicon import Lexicon, Naming, Sense, Stems
from graphsvc.retrieval.planning.words import Word

_MAX_GAP = 3
_DATING = {Mark.DATE, Mark.NOW}
_ENDS_OBJECT = english.PREPOSITIONS | english.RELATIVES
_PLACES = ("in", "at", "during")
_ACCOMPANIED = {"with", "together", "alongside"}
_SHARES = {"same", *_ACCOMPANIED, *english.POSSESSIVES}
_WRONG_PREPOSITION = 0.3


class Cue(Struct, frozen=True):
    """`words[start:end]` may stand for a relation or a type. `at` is its first content word."""

    start: int
    end: int
    at: int
    senses: tuple[Sense, ...]
    namings: tuple[Naming, ...] = ()
    guessed: bool = False

    @property
    def cost(self) -> float:
        """That of its surest sense."""
        return min((sense.cost for sense in self.senses), default=1)

    @property
    def noun(self) -> bool:
        return bool(self.namings) or any(sense.noun for sense in self.senses)

    @property
    def verb(self) -> bool:
        return not all(sense.noun for sense in self.senses)

    @property
    def mask(self) -> int:
        return (1 << self.end) - (1 << self.start)


def find_cues(words: list[Word], lexicon: Lexicon) -> list[Cue]:
    cues: list[Cue] = []
    for at, word in enumerate(words):
        if word.named or word.mark in _DATING or _is_wished(words, at):
            continue
        if word.function:
            key: Stems = (english.stem("have"),) if word.text in english.HAVE or word.text == "whose" else (word.text,)
            if senses := lexicon.senses.get(key):
                cues.append(Cue(at, at + 1, at, tuple(senses), tuple(lexicon.namings.get(key, ()))))
            elif namings := lexicon.namings.get(key):
                cues.append(Cue(at, at + 1, at, (), tuple(namings)))
            continue
        for key, end in _phrases(words, at, lexicon):
            cues += cues_for(words, at, end, lexicon.senses.get(key, []), lexicon.namings.get(key, []))
        derived = _derived(word.stem, lexicon)
        if derived and not any(each.noun for each in lexicon.senses.get((word.stem,), ())):
            cues += cues_for(words, at, at + 1, derived, [])
    # The words of a key such as `home_port` are one step where they stand together.
    for whole in [cue for cue in cues if cue.end - cue.start > 1 and _is_key(words, cue)]:
        cues = [cue for cue in cues if not whole.mask != cue.mask == whole.mask & cue.mask]
    return cues


def with_objects(words: list[Word], cues: list[Cue]) -> list[Cue]:
    """With wider cues that take in a noun for what is shared: "wrote papers with", "editors of their books"."""
    if not any(word.text in _SHARES for word in words):
        return cues
    nouns = {cue.start: cue for cue in cues if cue.namings and words[cue.at].content}
    texts = [*(word.plain for word in words), "", "", ""]
    wider = []
    for cue in cues:
        verbs = tuple(sense for sense in cue.senses if not sense.noun)
        same = texts[cue.end : cue.end + 3] == ["by", "the", "same"]
        noun = nouns.get(cue.end + 3 * same)
        if noun and verbs and (same or texts[noun.end] in _ACCOMPANIED):
            wider.append(replace(cue, end=noun.end, senses=verbs, namings=()))
        elif (noun := nouns.get(cue.end + 2)) and cue.senses and texts[cue.end + 1] in english.POSSESSIVES:
            wider.append(replace(cue, end=noun.end, namings=()))
    return cues + wider


def with_phases(words: list[Word], cues: list[Cue]) -> list[Cue]:
    """A verb takes in the "stopped" or "began" before it, and is then about one end of a stint."""
    phased: dict[int, Cue] = {}
    for position, cue in enumerate(cues):
        before = words[cue.start - 1]
        change = "ends" if before.stem in english.STOPPING else "starts" if before.stem in english.STARTING else None
        if change and cue.start and cue.verb and english.is_gerund(words[cue.start].text) and not before.named:
            senses = tuple(replace(each, change=change) for each in cue.senses if not each.noun)
            phased[position] = replace(cue, start=cue.start - 1, senses=senses, namings=())
    taken = {(cue.start, cue.start + 1) for cue in phased.values()}
    return [phased.get(position, cue) for position, cue in enumerate(cues) if (cue.start, cue.end) not in taken]


def cues_for(
    words: list[Word], at: int, end: int, senses: list[Sense], namings: list[Naming], *, guessed: bool = False
) -> list[Cue]:
    """The senses that the prepositions around these words allow, by how many words each then covers."""
    spans: defaultdict[tuple[int, int], dict[object, Sense]] = defaultdict(dict)
    if english.is_past(words[end - 1].text):
        senses, namings = [sense for sense in senses if not sense.noun], []
    elif not guessed:
        gerund = english.is_gerund(words[end - 1].text)
        namings = [naming for naming in namings if naming.gerund == gerund]
        senses = [
            each for each in senses if each.unsure or (each.gerund == gerund if each.noun else not (gerund and namings))
        ]
    if at and words[at - 1].plain == "who" and not all(sense.noun for sense in senses):
        namings = []
    if namings:
        spans[at, end] = {}
    for sense in senses:
        if fit := _fit(words, at, end, sense):
            start, stop, cost = fit
            kept, meaning = spans[start, stop], (sense.move, sense.noun, sense.stative, sense.shape, sense.change)
            if meaning not in kept or cost < kept[meaning].cost:
                kept[meaning] = replace(sense, cost=cost)
    return [
        Cue(*span, at, tuple(kept.values()), tuple(namings) if span == (at, end) else (), guessed)
        for span, kept in spans.items()
    ]


def _is_key(words: list[Word], cue: Cue) -> bool:
    named = any(each.unsure and not each.cost for each in cue.senses)
    return named and all(word.content for word in words[cue.start : cue.end])


def _is_wished(words: list[Word], at: int) -> bool:
    """As the verb of "I want to meet" is."""
    infinitive = at > 1 and words[at - 2].mark is Mark.PADDING and words[at - 1].plain == "to"
    return infinitive and any(each.text in english.SPEAKERS for each in words[:at])


def _phrases(words: list[Word], at: int, lexicon: Lexicon) -> Iterator[tuple[Stems, int]]:
    """One other content word may stand inside a phrase: "write a big check"."""
    key: Stems = ()
    last, others = at, 0
    for position in range(at, len(words)):
        word = words[position]
        if word.named or word.clause != words[at].clause or position - last > _MAX_GAP:
            return
        if not word.function and (*key, word.stem) in lexicon.openings:
            key, last = (*key, word.stem), position
            yield key, position + 1
            continue
        others += word.content + (word.plain in english.BREAKS or (others and word.function))
        if others > 1 or not key:
            return


def _derived(stem: str, lexicon: Lexicon) -> list[Sense]:
    """A `funder` is one who funds, a `cohost` hosts, and a `copywriter` is a writer."""
    if stem.startswith("co") and (senses := lexicon.senses.get((stem[2:],))) and len(stem) > 5:
        return senses
    if not (verb := verb_of(stem)):
        return []
    for start in (0, *range(2, len(verb) - 3)):
        if senses := [sense for sense in lexicon.senses.get((verb[start:],), ()) if _has_agent(sense)]:
            return [
                replace(each, noun=True, particles=(), cost=each.cost + 0.05 + 0.05 * bool(start)) for each in senses
            ]
    return []


def _has_agent(sense: Sense) -> bool:
    return not sense.noun and not sense.stative and not (sense.particles and sense.cost)


def _fit(words: list[Word], at: int, end: int, sense: Sense) -> tuple[int, int, float] | None:
    start, cost = at, sense.cost
    if sense.lead:
        before = [position for position in range(max(0, at - 3), at) if words[position].plain == sense.lead]
        if before and not any(word.content for word in words[before[-1] : at]):
            start = before[-1]
        else:
            cost += 0.4
    following = end
    while following < len(words) and words[following].mark not in (None, Mark.DATE):
        following += 1
    missing = list(sense.particles)
    while missing and following < len(words) and words[following].plain == missing[0]:
        if words[following].mark is Mark.DATE and missing[0] in _PLACES:
            break
        end = following = following + 1
        missing.pop(0)
    after = words[following].plain if following < len(words) and not words[following].mark else ""
    if (
        after in english.PREPOSITIONS
        and following + 1 < len(words)
        and not (sense.noun or sense.unsure)
        and (missing or not sense.particles)
    ):
        passive = after in _PLACES and english.is_past(words[at].text) and not missing
        cost += _WRONG_PREPOSITION * (after not in ("by", "with") or sense.stative) * (0.6 if passive else 1)
    if not missing:
        return start, end, cost
    if all(_elsewhere(words, end, particle) for particle in missing):
        return start, end, cost + 0.05
    if (words[at].stem in english.LIGHT_VERBS and end == at + 1) or not english.PARTICLES.isdisjoint(missing):
        return None
    return start, end, cost + (0.45 if sense.cost else 0.2)


def _elsewhere(words: list[Word], end: int, particle: str) -> bool:
    """Whether the preposition has moved: after the verb's object, to the front, or into `where`."""
    for position, word in enumerate(words):
        if word.plain in ("where", "when") and (position == end or (particle in _PLACES and position < end)):
            return True
        if word.plain == particle and word.mark is not Mark.DATE:
            after = words[position + 1].plain if position + 1 < len(words) else None
            between = words[end:position]
            if after in english.INTERROGATIVES or (position > end and after is None):
                return True
            if between and sum(each.content and not each.named for each in between) < 3:
                return not any(each.plain in _ENDS_OBJECT for each in between)
    return False
