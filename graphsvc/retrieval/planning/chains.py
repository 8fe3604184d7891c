"""The search over readings: chains of steps that grow outwards from a name, cheapest first.

A reading pays for each word that it leaves out, each step that no word stands for, each loose wording, and each
strain on the grammar or on the schema's types. A cost of 1 is about that of leaving out a plain cue.
"""

import heapq
from collections.abc import Iterable, Iterator
from itertools import count

from msgspec.structs import replace

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.finishing import finish
from graphsvc.retrieval.planning.growing import Growth
from graphsvc.retrieval.planning.joining import join_readings
from graphsvc.retrieval.planning.omissions import omission_costs
from graphsvc.retrieval.planning.readings import Option, Reading
from graphsvc.retrieval.planning.syntax import Place, distance_of
from graphsvc.retrieval.planning.wording import Wording

_MAX_COST = 3.2
_MAX_EXPANSIONS = 250
_MAX_OMITTED = 1.9  # between one cue and the next
_AMBIGUOUS = 0.1
_RESUMED = 0.02
_Offer = tuple[float, Iterable[Option]]  # what has been spent, and the ways on from there


class Search:
    def __init__(self, wording: Wording) -> None:
        self.limit = _MAX_COST  # the caller may lower it as readings come
        self._wording = wording
        self._omitted = omission_costs(wording)
        self._cues = list(wording.cues)
        # In "which founder of A started B?" the head is a step of the first condition only.
        twice = len({each.start for each in wording.mentions if each.sure}) > 1
        if (head := wording.head) and twice and wording.texts[head.end] in english.PREPOSITIONS:
            self._cues.append(replace(head, namings=()))
        self._order = count()
        # By cost and then in order of offer. An offer's options are only worked out once its least cost is reached.
        self._agenda: list[tuple[float, int, int, bool, Reading | _Offer]] = []

    def readings(self) -> Iterator[Option]:
        """Readings of the whole question with their costs, cheapest first."""
        try:
            yield from self._readings()
        finally:
            self._agenda.clear()  # its offers refer back to this, and would wait for the collector

    def _readings(self) -> Iterator[Option]:
        self._offer(0, self._names())
        settled: dict[object, Option] = {}
        while self._agenda and self._agenda[0][0] <= self.limit:
            cost, order, _, whole, reading = heapq.heappop(self._agenda)
            if not isinstance(reading, Reading):
                self._work_out(*reading, order, whole=whole)
            elif whole:
                yield cost, reading
            elif len(settled) < _MAX_EXPANSIONS and (key := reading.key) not in settled:
                outside = self._omitted[reading.left] + self._omitted[-1] - self._omitted[reading.right]
                outside = max(0, outside - reading.behind)
                self._offer(cost + outside, finish(self._wording, reading), whole=True)
                self._grow(cost, reading)
                if self._wording.pronouns:
                    self._offer(cost, self._resumed(reading))
                for other_cost, other in settled.values():
                    if reading.right <= other.left:
                        self._join(cost + other_cost, reading, other)
                    elif other.right <= reading.left:
                        self._join(cost + other_cost, other, reading)
                settled[key] = cost, reading

    def _names(self) -> Iterator[Option]:
        for mention in self._wording.mentions:
            for kind in sorted({page.type for page in mention.pages}):
                pages = tuple(page for page in mention.pages if page.type == kind)
                yield mention.cost + _AMBIGUOUS * (len(pages) > 1), Reading.of(replace(mention, pages=pages))

    def _grow(self, cost: float, reading: Reading) -> None:
        for cue in self._cues:
            start, end = (cue.end, reading.left) if cue.end <= reading.left else (reading.right, cue.start)
            omitted = self._omitted[end] - self._omitted[start]
            near = start <= end and omitted < _MAX_OMITTED
            if near and not reading.used & cue.mask and (cue.at != self._wording.asker or reading.bare):
                distance = distance_of(self._wording, cue, reading.left, reading.right)
                self._offer(cost + omitted + distance, self._grown(reading, cue))

    def _grown(self, reading: Reading, cue: Cue) -> Iterator[Option]:
        yield from Growth(self._wording, reading, cue).beside(Place(self._wording, cue, reading.left, reading.right))

    def _resumed(self, reading: Reading) -> Iterator[Option]:
        """A pronoun past a pause takes the reading's place: "take the firm Ila founded; who manages its staff?"."""
        for span in self._wording.pronouns if reading.links and not reading.behind else ():
            if reading.right <= span.start and self._wording.pause_between(reading.right, span.start):
                used = reading.used | (1 << span.stop) - (1 << span.start)
                behind = self._omitted[reading.right] - self._omitted[reading.left]
                yield _RESUMED, replace(reading, left=span.start, right=span.stop, used=used, behind=behind)

    def _join(self, cost: float, first: Reading, second: Reading) -> None:
        omitted = self._omitted[second.left] - self._omitted[first.right]
        if omitted < _MAX_OMITTED:
            self._offer(cost + omitted, join_readings(self._wording, first, second))

    def _offer(self, base: float, options: Iterable[Option], *, whole: bool = False) -> None:
        if base <= self.limit:
            heapq.heappush(self._agenda, (round(base, 6), next(self._order), 0, whole, (base, options)))

    def _work_out(self, base: float, options: Iterable[Option], order: int, *, whole: bool) -> None:
        for position, (cost, reading) in enumerate(options):
            if base + cost <= _MAX_COST:
                heapq.heappush(self._agenda, (round(base + cost, 6), order, position, whole, reading))
