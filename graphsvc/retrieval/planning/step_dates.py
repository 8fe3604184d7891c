"""Which step each date of a question limits: "who manages the people who left Quarn in 2019?" dates the leaving."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from graphsvc.retrieval.planning.english import Mark, is_past
from graphsvc.retrieval.planning.lexicon import ASKED, LOOSE
from graphsvc.retrieval.planning.mentions import Mention
from graphsvc.retrieval.planning.readings import Link, Reading
from graphsvc.retrieval.planning.times import Moment
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.ranges import between

Field = Literal["when", "dated", "ended"]
_STILL = {"longer", "anymore", "more"}


def exception_of(wording: Wording, reading: Reading) -> range:
    """The words of a closing "but not in 2026" or "but doesn't now", which take the last step again at another time."""
    words, after = wording.words, range(reading.right, len(wording.words))
    denials = (at for at in after if words[at].mark is Mark.NOT or wording.texts[at : at + 2] == ["no", "longer"])
    denial = next(filter(wording.asking, denials), None)
    if denial is None or not wording.moments or not reading.all_links or (reading.parts and reading.links):
        return range(0)
    if {"but", "and"}.isdisjoint(wording.texts[reading.right : denial]) and "," not in words[denial].gap:
        return range(0)
    relation = reading.all_links[-1].move.relation
    echoes = {
        at
        for cue in wording.cues
        if any(sense.move.relation == relation for sense in cue.senses)
        for at in range(cue.start, cue.end)
    }
    rest = [(at, words[at]) for at in after if at > denial]
    is_timed = any(word.mark in (Mark.DATE, Mark.NOW) or word.text in _STILL for _, word in rest)
    is_plain = all(at in echoes or not word.content for at, word in rest)
    return range(denial, len(words)) if is_timed and is_plain else range(0)


class StepDates:
    """Each date is one of a step's `limits`, or in `of_answers` if those are events, or `held`: a tie held then.

    `excepted` are the limits within which the last step must not lead to an answer.
    """

    def __init__(self, wording: Wording, reading: Reading, moments: list[Moment]) -> None:
        self._wording = wording
        self._reading = reading
        self._is_single = len(moments) == 1
        self._owned: defaultdict[Link, list[Moment]] = defaultdict(list)
        self.of_answers: list[Moment] = []
        self.held: list[Moment] = []
        self.excepted: dict[Field, str] = {}
        if exception := exception_of(wording, reading):
            denied = [moment for moment in moments if moment.start in exception]
            self.excepted = self._limits(reading.all_links[-1], denied) or {"when": "now"}
        for moment in (each for each in moments if each.start not in exception):
            inner = self._inner_owner(moment)
            owners = [inner] if inner else self._outer_owners(moment)
            is_final = not inner and (not reading.parts or self._is_single)
            if not owners or (is_final and reading.types <= wording.ends.events):
                self.of_answers.append(moment)
            elif moment.bound or any(self._field(link, moment) != "when" for link in owners):
                for link in owners:
                    self._owned[link].append(moment)
            else:
                self.held.append(moment)

    def limits(self, link: Link, name: Mention | None = None) -> dict[Field, str]:
        moments = self._owned.get(link, [])
        starts = sorted({part.mention.start for part in self._reading.parts if part.mention and link in part.links})
        if name and len(moments) == len(starts) > 1:  # "joined A in 2020 and B in 2024"
            moments = [moments[starts.index(name.start)]]
        return self._limits(link, moments)

    def _limits(self, link: Link, moments: list[Moment]) -> dict[Field, str]:
        limits: dict[Field, str] = {}
        for moment in moments:
            field = self._field(link, moment)
            limits[field] = between(limits[field], moment.period) if field in limits else moment.period
        return limits

    def _field(self, link: Link, moment: Moment) -> Field:
        ends = self._wording.ends
        if change := self._change(link, moment):
            return "ended" if change == "ends" else "dated"
        lasts = ends.can_end(link.move) and not link.types <= ends.events
        return "when" if lasts and moment.bound not in ("before", "since") else "dated"

    def _change(self, link: Link, moment: Moment) -> str | None:
        """Which end of the tie its verb speaks of. One step may have two: "joined it in 2020 and left in 2024"."""
        own = link.sense and link.sense.change
        others = {each.at for each in self._reading.all_links} - {link.at}
        said = [
            ((-cue.at, sense.cost), sense.change)
            for cue in self._wording.cues
            if cue.at == link.at or (not self._is_single and cue.at < moment.start and cue.at not in others)
            for sense in cue.senses
            if sense.move.relation == link.move.relation and sense.cost <= LOOSE + ASKED
            # "Hired" may mean "employs", but not with a date.
            if sense.change and (cue.at != link.at or sense.change == (own or "starts"))
        ]
        return min(said)[1] if said else own or None

    def _inner_owner(self, moment: Moment) -> Link | None:
        """A step on the way to the answers, if the date closes its phrase and suits it better than the last step."""
        reading, ends = self._reading, self._wording.ends
        before = [link.at for link in reading.all_links if link.at < moment.start]
        role = reading.role
        if role and max(before, default=-1) < role.at < moment.start and self._field(role, moment) != "when":
            return role
        outermost = self._last_links()
        is_wanted = self._is_single and any(self._change(link, moment) for link in outermost)
        for link in self._closed_by(moment):
            if link in outermost:
                break
            is_verb = link.sense is not None and not link.sense.noun
            lasted = is_verb and ends.can_end(link.move) and is_past(self._wording.words[link.at].text)
            happened = link.types <= ends.events and not reading.types <= ends.events
            if (is_verb and self._change(link, moment)) or ((lasted or happened) and not is_wanted):
                return link
        return None

    def _outer_owners(self, moment: Moment) -> list[Link]:
        """The last step of the part that the date closes, and of those that share its name; else of every part."""
        reading, outermost = self._reading, self._last_links()
        closed = next((link for link in self._closed_by(moment) if link in outermost), None)
        if not closed or reading.links:
            return outermost
        names = [part.mention for part in reading.parts if closed in part.links and self._is_single]
        return list({closed, *(part.links[-1] for part in reading.parts if part.links and part.mention in names)})

    def _last_links(self) -> list[Link]:
        chains = [self._reading] if self._reading.links else self._reading.parts
        return list(dict.fromkeys(chain.links[-1] for chain in chains if chain.links))

    def _closed_by(self, moment: Moment) -> Iterator[Link]:
        """The steps whose phrases hold the date or end just before it, innermost first."""
        for chain in self._reading.chains():
            for stage in reversed(list(_stages(chain))):
                between_them = self._wording.words[stage.right : moment.start]
                if stage.left <= moment.start and not any(word.content for word in between_them):
                    yield stage.links[-1]


def _stages(reading: Reading | None) -> Iterator[Reading]:
    while reading and reading.links:
        yield reading
        reading = reading.inner
