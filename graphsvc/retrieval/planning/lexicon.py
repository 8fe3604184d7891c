"""The words that stand for each relation and type, gathered from the schema and from the names in use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from extractors.names import name_words
from extractors.schema import Relation
from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.ends import Ends
from graphsvc.retrieval.planning.english import is_gerund, is_past, stem, verb_of
from graphsvc.retrieval.walk_steps import Move

# What a wording costs beyond one that can mean nothing else.
CLOSE = 0.05
ASKED = 0.1
LOOSE = 0.25
_OTHER_NAME = 0.02
_KEY = 0.2
_ALIKE = 0.2
_PREPOSITION = 0.35
Stems = tuple[str, ...]


class Shape(Enum):
    ONCE = auto()
    THERE_AND_BACK = auto()  # a teammate
    TWICE = auto()  # a skip level


class Sense(Struct, frozen=True):
    """One meaning of a phrase. `move` leads from the verb's subject, or from the one whom the noun describes."""

    move: Move
    noun: bool
    cost: float = 0
    particles: tuple[str, ...] = ()
    lead: str = ""  # the preposition that opens "in charge of"
    stative: bool = False  # "be based on" and "stake in" have no passive
    unsure: bool = False  # the direction is a guess from the relation's name
    gerund: bool = False  # the noun ends in -ing: a holding is no hold
    shape: Shape = Shape.ONCE
    change: Literal["starts", "ends"] | None = None  # "joined" and "left" are about one end of a stint


class Naming(NamedTuple):
    """A phrase as the name of a type. A vague one, such as "app", does not rule other types out."""

    type: str
    cost: float = 0
    vague: bool = False
    gerund: bool = False


class Lexicon:
    """Keyed by the stems of a phrase's content words, or by the preposition of a phrase that has none."""

    def __init__(self, ends: Ends) -> None:
        self.senses: defaultdict[Stems, list[Sense]] = defaultdict(list)
        self.namings: defaultdict[Stems, list[Naming]] = defaultdict(list)
        self.glosses: dict[str, Stems] = {}  # the surest wordings, which unknown words are compared with
        self.gloss_vectors: Any = None  # a row for each, once a question has needed them
        self.in_use = ends.used_types.union(ends.used_relations)
        for name in sorted(ends.all_types):
            self._add_type(name, ends)
        for name in sorted({*ends.schema.relations, *ends.used_relations}):
            relation = ends.relation(name)
            self._add_relation(name, relation, used=name in ends.used_relations)
            if ends.is_own(name):
                self._add_name(name)
        for senses in self.senses.values():
            if any(each.unsure for each in senses):
                senses[:] = [each for each in senses if each.move.relation in self.in_use]
        self._add_compounds(english.FELLOWS, Shape.THERE_AND_BACK)
        self._add_compounds(english.TWICE, Shape.TWICE)
        self.openings = {key[:size] for key in (*self.senses, *self.namings) for size in range(1, len(key) + 1)}
        self.stems = {part for key in self.openings for part in key}
        self.stems_by_start = {
            start: list(stems) for start, stems in groupby(sorted(self.stems), lambda each: each[:2])
        }
        self.date_types = {naming.type for naming in self.namings.get(("when",), ())}
        self.learned = {key[0] for key, senses in self.senses.items() if any(each.unsure for each in senses)}

    def _add_type(self, name: str, ends: Ends) -> None:
        def add(words: Iterable[str], cost: float, *, vague: bool = False) -> None:
            for word in words:
                if _particles(word) and english.LIGHT_VERBS.issuperset(_stems(word)):
                    continue  # with its particle dropped, a "stand-up" would be any "stands"
                self.namings[_stems(word)].append(Naming(name, cost, vague, is_gerund(word)))

        add([name], 0, vague=name in ends.persons)  # "the person in charge" may be a team
        if name not in ends.used_types or not (key := _stems(name)):
            return
        self.glosses[name_words(name)] = key
        if declared := ends.schema.types.get(name):
            add((word for word in (*declared.names, *declared.asks) if _stems(word)), _OTHER_NAME)
            add(declared.nouns, ASKED, vague=True)
        for other in _alike(key[-1]):
            self.namings[other].append(Naming(name, _ALIKE))

    def _add_relation(self, name: str, relation: Relation, *, used: bool) -> None:
        along, against = Move(name, True), Move(name, False)
        for move, phrases, roles, asks in (
            (along, relation.phrases, relation.roles, relation.asks),
            (against, relation.inverse_phrases, relation.inverse_roles, relation.inverse_asks),
        ):
            self._add(phrases, Sense(move, False), gloss=used)
            self._add(roles, Sense(move, True), gloss=used)
            self._add((each for each in asks if not each.startswith("the ")), Sense(move, False, ASKED))
            self._add((each for each in asks if each.startswith("the ")), Sense(move, True, ASKED))
        for nouns, cost in ((relation.nouns, ASKED), (relation.loose_nouns, LOOSE + ASKED)):
            for noun in spelled_out(nouns):
                self._add([noun], Sense(along, not _particles(noun), cost, stative=True))
        for phrases, sense in (
            (relation.loose_phrases, Sense(along, False, LOOSE)),
            (relation.inverse_loose_phrases, Sense(against, False, LOOSE)),
            (relation.loose_roles, Sense(along, True, LOOSE)),
            (relation.inverse_loose_roles, Sense(against, True, LOOSE)),
            (relation.starts, Sense(along, False, LOOSE + ASKED, change="starts")),
            (relation.inverse_starts, Sense(against, False, LOOSE + ASKED, change="starts")),
            (relation.ends, Sense(along, False, LOOSE, change="ends")),
            (relation.inverse_ends, Sense(against, False, LOOSE, change="ends")),
            # A key such as `manager` describes the page that it points to; one such as `owned_by` is a verb.
            (tuple(filter(_is_noun, relation.keys)), Sense(against, True, _KEY)),
            (tuple(filter(_is_noun, relation.inverse_keys)), Sense(along, True, _KEY)),
        ):
            self._add(phrases, sense)

    def _add(self, phrases: Iterable[str], sense: Sense, *, gloss: bool = False) -> None:
        for phrase in spelled_out(phrases):
            key, particles = _stems(phrase), _particles(phrase)
            stative = sense.stative or phrase.startswith("be ")
            entry = replace(sense, particles=particles, stative=stative, gerund=is_gerund(phrase))
            if key and (first := phrase.removeprefix("be ").split()[0]) in english.PREPOSITIONS:
                entry = replace(entry, lead=first)
                if particles == ("of",):  # on the payroll of X, on X's payroll
                    self._add([" ".join(phrase.split()[2:-1])], replace(sense, noun=True, cost=LOOSE))
            if not key:
                bare = particles[:1] or ((stem("have"),) if phrase == "have" else ())
                key, entry = bare, replace(entry, particles=(), cost=_PREPOSITION + sense.cost / 2, stative=True)
            # A relation that no page states is still asked about, but only in words that can mean little else.
            plain = entry.cost == 0 or (entry.cost <= ASKED and len(key) > 1)
            if key and (plain or sense.move.relation in self.in_use) and entry not in self.senses[key]:
                self.senses[key].append(entry)
            if key and gloss and stem(key[0]) not in english.LIGHT_VERBS:
                self.glosses[phrase.removeprefix("be ")] = key

    def _add_name(self, name: str) -> None:
        """A relation that is known only by a name such as `reviewed_by`, `has_part`, `mentor` or `cites`."""
        along, against = Move(name, True), Move(name, False)
        words = name_words(name).split()
        parts = [word for word in words if word not in english.FUNCTION_WORDS] or words
        if not parts:
            return
        linked = words[-1] in english.PREPOSITIONS and words[-1] != "by"
        holder = along if linked and not is_past(parts[-1]) else against  # a `member_of`, but a place `located_in`
        agent = words[-1] == "by" or any(verb_of(stem(part)) for part in parts)
        doer = against if agent and not linked else along
        senses = [Sense(holder, True, unsure=True), Sense(doer, False, unsure=True)]
        keys = {tuple(map(stem, parts)): 0.0}
        for part in parts:
            forms = [stem(part), *filter(None, [verb_of(stem(part))])]
            keys = (
                {other: _ALIKE for form in forms for other in _alike(form)} | {(form,): CLOSE for form in forms} | keys
            )
            self.glosses[part] = (stem(part),)
        for key, cost in keys.items():
            self.senses[key] += [replace(sense, cost=cost) for sense in senses]
        if agent and not linked and len(parts) == 1:  # a trainee is one who is trained
            verb = verb_of(stem(parts[0])) or stem(parts[0])
            self.senses[stem(verb + "ee"),].append(Sense(along, True, CLOSE, unsure=True))
        if words[0] in english.PREPOSITIONS:
            self.senses[words[0],].append(Sense(along, False, _PREPOSITION + LOOSE, stative=True, unsure=True))

    def _add_compounds(self, nouns_by_role: dict[str, list[str]], shape: Shape) -> None:
        for role, nouns in nouns_by_role.items():
            for sense in [each for each in self.senses.get(_stems(role), ()) if each.noun and not each.cost]:
                self._add(nouns, replace(sense, shape=shape))


def lexicon_of(graph: Graph, ends: Ends) -> Lexicon:
    return graph.cached("lexicon", (ends.used_relations, ends.used_types), lambda: Lexicon(ends))


def spelled_out(phrases: Iterable[str]) -> Iterator[str]:
    """`sit * on/in` is `sit on` and `sit in`."""
    for phrase in phrases:
        if words := [word for word in phrase.split() if word != "*"]:
            yield from (" ".join([*words[:-1], last]) for last in words[-1].split("/"))


def _stems(phrase: str) -> Stems:
    return tuple(stem(word) for word in name_words(phrase).split() if word not in english.FUNCTION_WORDS)


def _particles(phrase: str) -> tuple[str, ...]:
    """The prepositions and particles that a phrase ends with."""
    words = name_words(phrase).split()
    end = len(words)
    while end and (words[end - 1] in english.PREPOSITIONS or words[end - 1] in english.PARTICLES):
        end -= 1
    return tuple(words[end:])


def _is_noun(key: str) -> bool:
    return not (_particles(key) or is_past(key) or stem(key) in english.RANKS)


def _alike(word: str) -> list[Stems]:
    groups = [group for group in english.ALIKE if word in group.values()]
    return [_stems(other) or (other,) for group in groups for other, root in group.items() if root != word]
