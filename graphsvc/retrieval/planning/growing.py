"""The ways in which one more cue can extend a reading, each with its cost."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.lexicon import ASKED, CLOSE, LOOSE, Naming, Sense, Shape
from graphsvc.retrieval.planning.readings import Join, Link, Option, Reading
from graphsvc.retrieval.planning.syntax import Place
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.walk_steps import Move

MAX_LINKS = 4
UNSPOKEN = 0.45
_ROLE = 0.3
_NEW_TYPE = 0.4
_OTHER_PREPOSITION = 0.4
_VERB_ON_VERB = 0.5
_OFF_SCHEMA = 1.2


class Growth:
    """One reading taking in one cue."""

    def __init__(self, wording: Wording, reading: Reading, cue: Cue) -> None:
        self._wording = wording
        self._ends = wording.ends
        self._inner = reading
        self._covered = reading.covering(cue)
        self._cue = cue

    def beside(self, place: Place) -> Iterator[Option]:
        described = place.after_with and self._inner.predicates
        yield from self._as_label(0 if described else place.as_label, _ROLE + ASKED)
        if self._inner.links and (end := place.indefinite_object):
            yield from self._as_condition(place, end)
            return
        if self._inner.opens_with_verb and place.touches and not place.joined:
            # "Invested money in" says one thing twice.
            again = [each.cost for each in self._cue.senses if each.move == self._inner.links[-1].move.reversed]
            yield from ((cost, self._covered) for cost in sorted(again)[:1])
        if place.joined and self._inner.inner:
            yield from self._in_parallel(self._inner.inner, place)
        if len(self._inner.links) < MAX_LINKS and not self._inner.checks:
            yield from self._as_step(place)
            for naming in self._cue.namings:
                shared = place.sharing is not None and place.sharing.names_middle
                for cost, reading in self._unspoken(naming, place.detachment, shared=shared):
                    # A preposition that names the relation is to be preferred to a guess.
                    other = place.prepositional and reading.links[-1].move.relation not in place.prepositional
                    yield cost + CLOSE * bool(other), reading

    def as_head(self) -> Iterator[Option]:
        """The cue says what the answers are."""
        if not (self._inner.bare and self._cue.guessed):
            yield from self._as_label(0, 0)
        if len(self._inner.links) < MAX_LINKS:
            for naming in self._cue.namings:
                yield from self._unspoken(naming, 0, shared=False)
            for sense in self._cue.senses:
                there = [sense.move] if sense.shape is Shape.THERE_AND_BACK else []
                yield from self._along([*there, sense.move.reversed], sense, 0.35 if self._inner.links else 0.1)

    def _as_label(self, strain: float, role_strain: float) -> Iterator[Option]:
        """The cue says more of the pages reached so far."""
        reading = self._covered
        last = reading.links[-1].move if reading.links else None
        for naming in self._cue.namings:
            if naming.type in reading.types:
                yield naming.cost + strain, reading.narrowed(naming)
            elif last and self._ends.leads_anywhere(last) and not (naming.vague or naming.type in self._ends.agents):
                yield naming.cost + strain + _NEW_TYPE, reading.narrowed(naming)
        for sense in self._cue.senses:
            if not sense.noun:
                if last and reading.returns and sense.move.relation == last.relation:
                    yield 0.2, reading  # "written by the same author" says it twice
            elif sense.shape is Shape.ONCE and (reach := self._ends.reach(sense.move, reading.types)):
                titled = reading.bare and self._cue.end == self._inner.left  # "the investor Ila"
                if last == sense.move.reversed:
                    # "The date of release of X" cannot be two steps, as "the boss of the boss of X" is.
                    yield sense.cost / 2 + strain * (1.5 if self._ends.reach(last, reading.types) else 0.3), reading
                elif sense.cost <= (LOOSE if titled else ASKED) and reach.attested and not self._cue.namings:
                    cost = sense.cost + 1.5 * strain + (0 if titled else _ROLE + role_strain)
                    yield cost, replace(reading, role=Link(sense.move, self._cue.at, reach.types, sense))

    def _as_condition(self, place: Place, end: int) -> Iterator[Option]:
        """With any object at all, a verb picks among its subjects: "which of them has founded a firm?"."""
        covered = self._inner.covering(replace(self._cue, end=end))
        kinds = {each.type for cue in self._wording.nouns if cue.end == end for each in cue.namings}
        for sense in self._cue.senses:
            move = sense.move.reversed if place.by_agent else sense.move
            reach = None if sense.noun else self._ends.reach(move, covered.types)
            if reach and (not kinds or kinds & reach.types):
                yield sense.cost + reach.cost, replace(covered, role=Link(move, self._cue.at, reach.types, sense))

    def _as_step(self, place: Place) -> Iterator[Option]:
        sharing = None if self._inner.returns else place.sharing
        for sense in self._cue.senses:
            is_subject, strain = place.as_noun if sense.noun else place.as_verb(sense)
            strain += _VERB_ON_VERB * (is_subject and not sense.noun and not place.on_left and self._inner.is_clause)
            # In "draws a salary from X" the first verb has no noun for an object: the two are one idiom.
            strain += _VERB_ON_VERB * (not sense.noun and self._inner.opens_with_verb and place.touches)
            if sense.noun and place.prepositional and sense.move.relation not in place.prepositional:
                strain += _OTHER_PREPOSITION
            # In "talks with X present", "with" only opens the phrase that follows.
            strain += _VERB_ON_VERB * (self._wording.texts[self._cue.at] == "with" and place.before_predicate)
            if sense.shape is Shape.THERE_AND_BACK:
                yield from self._along([sense.move, sense.move.reversed], sense, strain)
                continue
            if sharing and not (sense.noun and sharing.verbs_only):
                middle_does_it = sharing.passive or (sense.noun and sharing.names_middle)
                likely = sense.move.reversed if middle_does_it else sense.move
                yield from self._along([likely, likely.reversed], sense, strain + sharing.there_and_back)
                yield from self._along([likely.reversed, likely], sense, strain + sharing.there_and_back + 0.15)
                strain += sharing.once
            yield from self._one_way(sense.move if is_subject else sense.move.reversed, sense, strain)

    def _one_way(self, natural: Move, sense: Sense, strain: float) -> Iterator[Option]:
        asked = self._wording.asker is not None
        times = 2 if sense.shape is Shape.TWICE else 1
        fitting = list(self._along([natural] * times, sense, strain))
        yield from fitting
        # Turning a verb round in a full question would answer some other question.
        turned = 0.35 if sense.unsure and not sense.noun else 0.7 if sense.noun or not asked else 1.9
        yield from self._along([natural.reversed] * times, sense, strain + turned)
        if not fitting and self._wording.wants_somebody and self._inner.bare and sense.cost <= ASKED:
            yield from self._through_work(natural, sense, strain)
        if asked and not (fitting or sense.cost or sense.unsure):
            # The question is clear though the schema has no place for it. Its plan will find nobody.
            link = Link(natural, self._cue.at, self._ends.far_types(natural), sense)
            yield strain + _OFF_SCHEMA, self._covered.extended([link], self._inner)

    def _through_work(self, move: Move, sense: Sense, strain: float) -> Iterator[Option]:
        """A person stands for their work: "who has reviewed Ila?" asks who reviewed Ila's papers."""
        if self._ends.is_own(move.relation) and self._inner.types <= self._ends.persons:
            for first, _, rarity in self._ends.unspoken(self._inner.types, self._ends.far_types(move.reversed)):
                meant = first == self._inner.role.move if self._inner.role else first.relation != move.relation
                if meant and (reach := self._ends.reach(first, self._inner.types)):
                    work = self._inner.extended([Link(first, self._inner.left, reach.types, None)], self._inner)
                    yield from Growth(self._wording, work, self._cue)._along([move], sense, strain + UNSPOKEN + rarity)

    def _along(self, moves: list[Move], sense: Sense, strain: float) -> Iterator[Option]:
        links: list[Link] = []
        types, cost = self._inner.types, sense.cost + strain
        if self._inner.links and self._inner.links[-1].move.relation not in self._ends.used_relations:
            cost += UNSPOKEN  # a relation that no page states is asked about, but hardly passed through
        for move in moves:
            reach = self._ends.reach(move, types)
            # A loose wording of a relation between any two pages would fit everywhere, so it needs a precedent.
            if not reach or (sense.cost > CLOSE and reach.unprecedented):
                return
            # A service that "uses" another needs it, and does not draw on it.
            cost += LOOSE * (sense.cost > CLOSE and types.issubset(self._ends.relation(move.relation).loose_excludes))
            back = reach.types & self._inner.types if move != moves[0] else None
            types, cost = back or reach.types, cost + reach.cost
            links.append(Link(move, self._cue.at, types, sense))
        yield cost, self._covered.extended(links, self._inner)

    def _unspoken(self, naming: Naming, strain: float, *, shared: bool) -> Iterator[Option]:
        """Only the type at the far end is said: "Ila's projects", "the same company as Ila"."""
        inner, at, goal = self._inner, self._cue.at, frozenset([naming.type])
        if naming.cost and goal == inner.types:
            return  # a firm's "customers" are firms, but that does not say how they are tied to it
        last = inner.links[-1].move if inner.links else None
        cost = UNSPOKEN + naming.cost + strain + 0.3 * (goal == inner.types)
        by = self._wording.text_before(inner.left) == "by"  # "papers by Ila" are not those that cite her
        for move, types, rarity in self._ends.unspoken(inner.types, goal):
            unsuited = by and self._ends.is_own(move.relation) and not move.relation.endswith("_by")
            links = [Link(move, at, types, None, None if naming.vague else naming.type)]
            if shared:
                links.append(Link(move.reversed, at, inner.types, None))
            # "The papers of the author of X", or "of the author Ila", are those that the author wrote.
            usual = (inner.role and move == inner.role.move) or move.reversed == last
            yield (
                cost + (-CLOSE if usual else rarity) + _OTHER_PREPOSITION * unsuited,
                self._covered.extended(links, inner),
            )

    def _in_parallel(self, shared: Reading, place: Place) -> Iterator[Option]:
        """Two relations with one page: "founded or advises X"."""
        cue, first = self._cue, self._inner
        span = (cue.end, shared.right) if place.on_left else (shared.left, cue.start)
        for cost, second in Growth(self._wording, shared, cue)._as_step(Place(self._wording, cue, *span)):
            sense = second.links[-1].sense
            if place.joined == "or" or (sense and sense.noun):
                cost += CLOSE if first.types & second.types else _NEW_TYPE
                yield cost, Reading.joining(Join.ANY, first, second, first.types | second.types)
            elif types := first.types & second.types:
                yield cost + CLOSE, Reading.joining(Join.ALL, first, second, types)
