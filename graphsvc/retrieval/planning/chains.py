"""The search over readings: chains of steps that grow outwards from a name, cheapest first.

A reading pays for each word that it leaves out, each step that no word stands for, each loose wording, and each
strain on the grammar or on the schema's types.
"""

import heapq
from collections.abc import Iterator
from itertools import count

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.ends import Types
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.joining import join_readings
from graphsvc.retrieval.planning.lexicon import ASKED, Naming, Sense, Shape
from graphsvc.retrieval.planning.readings import Join, Link, Reading
from graphsvc.retrieval.planning.syntax import Place
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.walk_steps import Move

MAX_LINKS = 4
_MAX_COST = 4.5
_MAX_EXPANSIONS = 250
_MAX_SKIP = 1.9
_UNSPOKEN = 0.45
_OFF_SCHEMA = 1.2
_HEAD_IGNORED = 1.5
Option = tuple[float, Reading]


class Search:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._ends = wording.ends
        self._skips = wording.skip_costs()
        self._order = count()
        self._agenda: list[tuple[float, int, Reading]] = []

    def readings(self) -> Iterator[Option]:
        """Readings of the whole question with their costs, cheapest first."""
        for mention in self._wording.mentions:
            for kind in sorted({page.type for page in mention.pages}):
                pages = tuple(page for page in mention.pages if page.type == kind)
                cost = mention.cost + 0.1 * (len(pages) > 1)
                self._offer(cost, Reading.of(mention._replace(pages=pages), kind))
        settled: dict[object, Option] = {}
        while self._agenda and len(settled) < _MAX_EXPANSIONS:
            cost, _, reading = heapq.heappop(self._agenda)
            if reading.whole:
                yield cost, reading
            elif (key := reading.key) not in settled:
                for extra, grown in (*self._finished(reading), *self._grown(reading)):
                    self._offer(cost + extra, grown)
                for other_cost, other in settled.values():
                    if other.right <= reading.left or reading.right <= other.left:
                        first, second = (other, reading) if other.left < reading.left else (reading, other)
                        if (skipped := self._skips[second.left] - self._skips[first.right]) < _MAX_SKIP:
                            for extra, joined in join_readings(self._wording, first, second):
                                self._offer(cost + other_cost + skipped + extra, joined)
                settled[key] = cost, reading

    def _offer(self, cost: float, reading: Reading) -> None:
        if cost <= _MAX_COST:
            heapq.heappush(self._agenda, (round(cost, 6), next(self._order), reading))

    def _grown(self, reading: Reading) -> Iterator[Option]:
        skips, left, right = self._skips, reading.left, reading.right
        for cue in self._wording.cues:
            if cue.end <= left:
                skipped = skips[left] - skips[cue.end]
            elif cue.start >= right:
                skipped = skips[cue.start] - skips[right]
            else:
                continue
            if skipped >= _MAX_SKIP or (cue.at == self._wording.asker and not reading.bare):
                continue
            place = Place(self._wording, cue, left, right)
            covered = reading.covering(cue)
            for cost, grown in self._by_cue(reading, covered, cue, place):
                yield skipped + place.cost + cost, grown

    def _by_cue(self, reading: Reading, covered: Reading, cue: Cue, place: Place) -> Iterator[Option]:
        yield from self._as_label(covered, cue, place.as_label())
        if place.joined and reading.inner:
            yield from self._in_parallel(reading, reading.inner, cue, place)
        if len(reading.links) < MAX_LINKS:
            yield from self._as_step(covered, cue, place, reading)
            for naming in cue.namings:
                for cost, grown in self._unspoken(covered, cue, naming, reading, place.sharing()):
                    yield cost + place.detachment, grown

    def _as_label(self, reading: Reading, cue: Cue, strain: float) -> Iterator[Option]:
        """The cue says more of the pages reached so far."""
        for naming in cue.namings:
            if naming.type in reading.types:
                yield naming.cost + strain, reading.narrowed(naming)
        last = reading.links[-1] if reading.links else None
        for sense in cue.senses:
            if last and reading.returns and not sense.noun and sense.move.relation == last.move.relation:
                yield 0.2, reading  # "written by the same author" says it twice
            reach = self._ends.reach(sense.move, reading.types)
            if not sense.noun or sense.shape is not Shape.ONCE or not reach:
                continue
            if last and last.move == sense.move.reversed:
                yield sense.cost / 2 + strain * 1.5, reading
            elif sense.cost <= ASKED and not cue.namings and reach.edges:
                yield (
                    0.3 + sense.cost + 0.3 * (cue is not self._wording.head) + strain * 1.5,
                    reading._replace(role=sense.move if last else None),
                )

    def _as_step(self, reading: Reading, cue: Cue, place: Place, inner: Reading) -> Iterator[Option]:
        sharing = None if inner.returns else place.sharing()
        noun = None
        for sense in cue.senses:
            if sense.noun:
                noun = noun or place.as_noun()
            is_subject, strain = noun if noun and sense.noun else place.as_verb(sense)
            natural = sense.move if is_subject else sense.move.reversed
            cost = sense.cost + strain
            if sense.shape is Shape.THERE_AND_BACK or sharing:
                back = sharing[1] if sharing and sense.shape is Shape.ONCE else 0
                # People share what they do, and things share who does it to them.
                doers_first = not (sense.noun and sharing and sharing[0] > 0.5)
                for move in (sense.move, sense.move.reversed):
                    unlikely = 0.15 * ((move == sense.move) != doers_first)
                    yield from self._along(reading, [move, move.reversed], cue, sense, cost + back + unlikely, inner)
            if sense.shape is Shape.THERE_AND_BACK:
                continue
            cost += sharing[0] if sharing else 0
            repeats = 2 if sense.shape is Shape.TWICE else 1
            fitting = list(self._along(reading, [natural] * repeats, cue, sense, cost, inner))
            yield from fitting
            against = 0.35 if sense.unsure else 0.7 if sense.noun or self._wording.asker is None else 1.4
            yield from self._along(reading, [natural.reversed] * repeats, cue, sense, cost + against, inner)
            if not fitting and not (sense.cost or sense.unsure) and self._wording.asker is not None:
                # The question is clear though the schema has no place for it. Its plan will find nobody.
                link = Link(natural, cue.at, self._ends.far_types(natural), sense)
                yield cost + _OFF_SCHEMA, reading.extended([link], inner)

    def _along(
        self, reading: Reading, moves: list[Move], cue: Cue, sense: Sense, cost: float, inner: Reading
    ) -> Iterator[Option]:
        links, types = [], reading.types
        for move in moves:
            reach = self._ends.reach(move, types)
            # A loose wording of a relation between any two pages would fit everywhere, so it needs a precedent.
            if not reach or (sense.cost > 0.05 and reach.unprecedented):
                return
            types = reach.types & reading.types or reach.types if links and move != links[0].move else reach.types
            cost += reach.cost
            links.append(Link(move, cue.at, types, sense))
        yield cost, reading.extended(links, inner)

    def _unspoken(
        self, reading: Reading, cue: Cue, naming: Naming, inner: Reading, sharing: tuple[float, float] | None = None
    ) -> Iterator[Option]:
        """Only the type at the far end is said: "Ila's projects", "the same company as Ila"."""
        goal = frozenset([naming.type])
        last = reading.links[-1].move if reading.links else None
        for move, types, rarity in self._ends.unspoken(reading.types, goal):
            # "The papers of the author of X" are those that the author wrote.
            cost = (
                _UNSPOKEN + naming.cost + (-0.05 if last == move.reversed else rarity) + 0.3 * (goal == reading.types)
            )
            there = Link(move, cue.at, types, None, None if naming.vague else naming.type)
            if sharing and sharing[0] > 0.5:
                yield cost, reading.extended([there, Link(move.reversed, cue.at, reading.types, None)], inner)
            else:
                yield cost, reading.extended([there], inner)

    def _in_parallel(self, reading: Reading, inner: Reading, cue: Cue, place: Place) -> Iterator[Option]:
        """Two relations with one page: "founded or advises X"."""
        beside = Place(self._wording, cue, *((cue.end, inner.right) if place.on_left else (inner.left, cue.start)))
        for cost, other in self._as_step(inner.covering(cue), cue, beside, inner):
            sense = other.links[-1].sense
            adds = place.joined == "or" or (sense is not None and sense.noun)
            if shared := other.types | reading.types if adds else other.types & reading.types:
                yield cost + 0.05, Reading.joining(Join.ANY if adds else Join.ALL, reading, other, shared)

    def _finished(self, reading: Reading) -> Iterator[Option]:
        skips, head = self._skips, self._wording.head
        skipped = skips[reading.left] + skips[-1] - skips[reading.right]
        options = [(0.0, reading)]
        if head and not reading.used & head.mask:
            covered = reading.covering(head)
            options = [(_HEAD_IGNORED if not head.guessed or head.namings else 0.2, reading)]
            options += self._as_label(covered, head, 0)
            if len(reading.links) < MAX_LINKS:
                for naming in head.namings:
                    options += self._unspoken(covered, head, naming, reading)
                for sense in head.senses:
                    cost = sense.cost + (0.35 if reading.links else 0.1)
                    moves = [sense.move, sense.move.reversed][sense.shape is not Shape.THERE_AND_BACK :]
                    options += self._along(covered, moves, head, sense, cost, reading)
        if not head and reading.right < len(self._wording.words) and self._wording.asks == "what":
            options += self._by_light_verb(reading)
        if not head and reading.bare:
            options += self._by_question_word(reading)
        for cost, option in options:
            yield skipped + cost + self._misfit(option), option._replace(whole=True)

    def _by_question_word(self, reading: Reading) -> Iterator[Option]:
        """ "Where was Ila in 2020?" and "how big is the team?" name no relation, and have a usual one."""
        wording = self._wording
        timed = wording.marks & {Mark.NOW, Mark.PAST, Mark.DATE} or wording.before or wording.after
        if wording.asks == "where" and timed and reading.types <= self._ends.persons:
            goal = self._ends.places
        elif Mark.COUNT in wording.marks and not reading.types & self._ends.persons:
            goal = self._ends.persons
        else:
            return
        for move, reached, rarity in self._ends.unspoken(reading.types, goal):
            yield _UNSPOKEN + rarity, reading.extended([Link(move, wording.asker or 0, reached, None)], reading)

    def _by_light_verb(self, reading: Reading) -> Iterator[Option]:
        """ "What did Ila take part in?": where no relation has wordings to go by, the usual one is meant."""
        wording = self._wording
        verb = wording.after_word(reading.right)
        if (
            verb > 0
            and wording.words[verb].stem in english.LIGHT_VERBS
            and wording.texts[wording.before_word(reading.left)] in english.AUXILIARIES
        ):
            for move, types, rarity in self._ends.unspoken(reading.types, self._ends.used_types):
                if not self._ends.relation(move.relation).description:
                    link = Link(move, verb, types, None)
                    yield (
                        _UNSPOKEN / 2 + rarity,
                        reading._replace(used=reading.used | 1 << verb).extended([link], reading),
                    )

    def _misfit(self, reading: Reading) -> float:
        """How badly what a reading arrives at suits the question word."""
        wording, types = self._wording, reading.types
        if reading.checks or (wording.head and reading.used & wording.head.mask):
            return 0
        opening = wording.after_word((wording.asker or 0) + 1) if wording.words else -1
        if wording.wants_somebody or (wording.asker is None and wording.texts[0] in english.SOMEBODY):
            while wording.texts[opening] in english.AUXILIARIES:
                opening = wording.after_word(opening + 1)
            placed = wording.texts[opening] in english.PREPOSITIONS and not reading.used >> opening & 1
            return self._not_somebody(types) + 0.8 * (placed and not (types <= self._ends.persons and reading.links))
        if reading.bare and Mark.COUNT in wording.marks:
            return 1
        if wording.asks == "where":
            return 1 * (types <= self._ends.persons)
        return 0.3 * (wording.asks == "what" and types <= self._ends.persons)

    def _not_somebody(self, types: Types) -> float:
        if types & self._ends.persons:
            return 0
        if types & self._ends.agents:
            return 0.15
        return 1 if types <= self._ends.schema.types.keys() or self._ends.persons & self._ends.used_types else 0.4
