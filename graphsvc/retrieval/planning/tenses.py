"""Which step each word of time belongs to."""

from collections.abc import Sequence
from typing import Literal

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark, is_past
from graphsvc.retrieval.planning.mentions import Mention
from graphsvc.retrieval.planning.readings import Link, Reading
from graphsvc.retrieval.planning.sentence import NOWHERE
from graphsvc.retrieval.planning.times import Moment
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.ranges import ANY, EACH

_TIMES = {Mark.NOW: "now", Mark.PAST: "past", Mark.EVER: "ever"}
Tense = Literal["past", "present"] | None


class Tenses:
    def __init__(self, wording: Wording, reading: Reading, moments: list[Moment], default: str | None) -> None:
        self._wording = wording
        self._reading = reading
        self._default = default
        self._links = reading.all_links
        self._date = self._time_of(moments[0]) if moments else None
        self._stated: dict[int, str] = {}
        self._moments: dict[int, list[Moment]] = {}
        for at, word in enumerate(wording.words):
            if (
                word.mark in _TIMES
                and wording.asking(at)
                and not self._in_condition(at)
                and (link := self.link_for(at))
            ):
                self._stated.setdefault(link.at, _TIMES[word.mark])
        lasting = [link for link in self._links if wording.ends.can_end(link.move)]
        for moment in moments:
            clause = wording.words[moment.start].clause
            near = [link for link in lasting if wording.words[link.at].clause == clause] or lasting
            if link := self._nearest(moment.start, [each for each in near if each.at not in self._stated] or near):
                self._stated[link.at] = self._time_of(moment)
                self._moments.setdefault(link.at, []).append(moment)

    def when(self, link: Link) -> str | None:
        """None where time makes no difference."""
        if not self._wording.ends.can_end(link.move):
            return None
        if link.at in self._stated:
            return self._stated[link.at]
        if link.sense and link.sense.change == "ends":
            return "past"
        if "never" in self._wording.texts[max(0, link.at - 2) : link.at]:
            return "ever"
        tense = self._tense(link)
        if self._date and tense != "present":
            return self._date
        began = link.sense is not None and link.sense.change == "starts"  # whoever took it over has it
        return self._default or ("ever" if tense == "past" and not began else "now")

    def own_date(self, link: Link, name: Mention) -> str | None:
        """Where names share a verb and each has its date, as in "worked at A in 2020 and at B in 2024"."""
        moments, starts = self._moments.get(link.at, []), sorted({each.start for each in self._reading.mentions})
        if len(moments) == len(starts) > 1:
            return self._time_of(moments[starts.index(name.start)])
        return None

    def link_for(self, position: int) -> Link | None:
        """The step that a word such as "former" or "ultimately" qualifies: the next, or else the verb before it."""
        words = self._wording.words
        following = min((link for link in self._links if link.at >= position), key=lambda link: link.at, default=None)
        if following and not any(
            word.plain in english.BREAKS and not word.mark for word in words[position : following.at]
        ):
            return following
        return self._nearest(position, self._links)

    def _time_of(self, moment: Moment) -> str:
        """A tie "in 2020 and 2023" held in either year, unless "both" is said or the question is whether it did."""
        texts = [word.plain for word in self._wording.words[max(0, moment.start - 1) : moment.end]]
        is_each = "and" in texts and ("both" in texts or self._wording.yes_or_no)
        return moment.value.replace(ANY, EACH) if is_each else moment.value

    def _in_condition(self, position: int) -> bool:
        """Whether a word of time comes after the reading, and opens further words."""
        wording = self._wording
        joining = {cue.at for cue in wording.cues if any(sense.change == "starts" for sense in cue.senses)}
        return (
            position >= self._reading.right
            and any(
                later.content and at not in joining  # "before joining us" is only a time
                for at, later in enumerate(wording.words[position : position + 5], position)
                if later.clause == wording.words[position].clause
            )
        )

    def _nearest(self, position: int, links: Sequence[Link]) -> Link | None:
        """The last verb before a position, else the outermost step; in a question of two parts, of that part."""
        parts = [part for part in self._reading.parts if part.left <= position]
        links = [link for part in parts[-1:] for link in part.links if link in links] or links
        verbs = [link for link in links if link.at < position and link.sense and not link.sense.noun]
        return max(verbs, key=lambda link: link.at) if verbs else next(reversed(links), None)

    def _tense(self, link: Link) -> Tense:
        """None for a noun or participle that takes its time from elsewhere."""
        wording, word = self._wording, self._wording.words[link.at]
        auxiliary = self._auxiliary(link.at)
        outermost = any(link == chain.links[-1] for chain in self._reading.chains() if chain.links)
        if link.sense is None or link.sense.noun:
            past = auxiliary in ("was", "were") or (auxiliary in ("did", "had") and link.sense is None)
            return "past" if outermost and past else None
        after_be = wording.text_before(link.at) in english.BE
        if is_past(word.text) and not after_be:
            if not link.sense.stative and wording.text_after(link.at + 1) != "by":
                return "past"
            if not outermost or wording.after_word(link.at + 2) != NOWHERE:
                return None  # "the services owned by X"
        if word.text in ("has", "have") or (word.text.endswith("s") and not word.function):
            return "present"
        if auxiliary not in english.PAST_AUXILIARIES or (auxiliary == "been" and word.text.endswith("ing")):
            return "present" if auxiliary else None
        governed = not word.function if auxiliary in english.DO else outermost
        return "past" if after_be or governed else None

    def _auxiliary(self, position: int) -> str:
        """The last one in the clause so far."""
        wording = self._wording
        for at in range(position, -1, -1):
            word = wording.words[at]
            if word.clause != wording.words[position].clause:
                break
            if wording.texts[at] in english.AUXILIARIES and not word.mark and not wording.possessive(at):
                return wording.texts[at]
        return ""
