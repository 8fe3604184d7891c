"""Which step each word of time belongs to."""

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.english import Mark, is_past
from graphsvc.retrieval.planning.readings import Link, Reading
from graphsvc.retrieval.planning.times import Moment
from graphsvc.retrieval.planning.wording import Wording

_TIMES = {Mark.NOW: "now", Mark.PAST: "past", Mark.EVER: "ever"}
_BREAKS = english.CONJUNCTIONS | english.RELATIVES


class Tenses:
    def __init__(self, wording: Wording, reading: Reading, moments: list[Moment], default: str | None) -> None:
        self._wording = wording
        self._reading = reading
        self._default = default
        self._links = [link for chain in reading.chains() for link in chain.links]
        self._stated: dict[int, str] = {}
        self._date = moments[0].value if moments else None
        for at, word in enumerate(wording.words):
            if word.mark in _TIMES and not reading.used >> at & 1 and (link := self.link_for(at)):
                self._stated.setdefault(link.at, _TIMES[word.mark])
        for moment in moments:
            lasting = [link for link in self._links if self.can_end(link)]
            if lasting and (link := self._nearest(moment.start, lasting)):
                self._stated[link.at] = moment.value

    def can_end(self, link: Link) -> bool:
        relation = self._wording.ends.schema.relations.get(link.move.relation)
        return relation is None or relation.can_end

    def when(self, link: Link) -> str | None:
        """None where time makes no difference."""
        if not self.can_end(link):
            return None
        if link.at in self._stated:
            return self._stated[link.at]
        tense = self._tense(link)
        if link.sense and link.sense.change == "ends":
            return "past"
        if self._date and tense != "present":
            return self._date
        return self._default or ("ever" if tense == "past" else "now")

    def link_for(self, position: int) -> Link | None:
        """The step that a word such as "former" or "ultimately" qualifies: the next, or else the verb before it."""
        texts = self._wording.texts
        for link in sorted(self._links, key=lambda link: link.at):
            between = range(position + 1, link.at)
            if link.at > position and not any(
                texts[at] in _BREAKS for at in between if not self._wording.words[at].mark
            ):
                return link
        return self._nearest(position, self._links)

    def _nearest(self, position: int, links: list[Link]) -> Link | None:
        chains = [chain for chain in self._reading.chains() if chain.mention and chain.left <= position]
        own = [link for link in chains[-1].links if link in links] if chains and self._reading.parts else []
        verbs = [link for link in own or links if link.at < position and link.sense and not link.sense.noun]
        return max(verbs, key=lambda link: link.at) if verbs else next(reversed(own or links), None)

    def _tense(self, link: Link) -> str | None:
        """None for a noun or participle that takes its time from elsewhere."""
        wording, word = self._wording, self._wording.words[link.at]
        auxiliaries = [
            text
            for at, text in enumerate(wording.texts[: link.at + 1])
            if text in english.AUXILIARIES and wording.words[at].clause == word.clause and not wording.possessive(at)
            if wording.words[at].mark is None
        ]
        auxiliary = auxiliaries[-1] if auxiliaries else ""
        outermost = any(link == chain.links[-1] for chain in (self._reading, *self._reading.parts) if chain.links)
        if link.sense is None or link.sense.noun:
            past = auxiliary in ("was", "were") or (auxiliary in ("did", "had") and link.sense is None)
            return "past" if outermost and past else None
        if word.text in ("has", "have"):
            return "present"
        before = wording.texts[wording.before_word(link.at)]
        if is_past(word.text):
            passive = (
                link.sense.stative or wording.texts[wording.after_word(link.at + 1)] == "by" or before in english.BE
            )
            if not passive:
                return "past"
            if before not in english.BE and not (outermost and wording.after_word(link.at + 2) < 0):
                return None
        if word.text.endswith("s") and not word.function:
            return "present"
        if auxiliary in english.PAST_AUXILIARIES and not (auxiliary == "been" and word.text.endswith("ing")):
            governed = outermost or before in english.BE or auxiliary in english.DO
            return (
                "past"
                if governed and not (word.function and before not in english.BE and auxiliary in english.DO)
                else None
            )
        return "present" if auxiliary else None
