"""Decisions are asked for by topic more often than by name, and the newest in a line is the one that holds."""

from collections import defaultdict

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.lexicon import ASKED, CLOSE, LOOSE
from graphsvc.retrieval.planning.mentions import CERTAIN, Mention, Named
from graphsvc.retrieval.planning.sentence import NOWHERE
from graphsvc.retrieval.planning.wording import Wording
from graphsvc.retrieval.planning.words import spelled
from graphsvc.retrieval.search.finding import Hit, find
from graphsvc.retrieval.search.succession import standing
from graphsvc.retrieval.vectors import Vectors
from graphsvc.retrieval.walk_steps import Repeat

_MIN_COVERAGE = 0.3
_MIN_SIMILARITY = 0.3
_LATER_VOTE = 0.25
_ON = {"on", "about", "regarding"}
_INTRODUCES_TOPIC = _ON | {"around", "for", "to", "re", "concerning", "over"}


class Topic:
    """The words of "our policy on backups" or "where did we land on backups".

    `anchors` say that a decision is meant. A question such as "how do we take backups now?" has none, and only hints.
    """

    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self.types = wording.ends.records & wording.ends.used_types
        self._spoken = any(text in english.SPEAKERS and wording.asking(at) for at, text in enumerate(wording.texts))
        noun = next(filter(self._names_decision, wording.nouns), None)
        settled = [at for at, word in enumerate(wording.words) if word.stem in english.SETTLING and self._settles(at)]
        topical = wording.asks in ("where", "what") and not _ON.isdisjoint(wording.texts)
        obliged = any(text in english.OBLIGING and wording.asking(at) for at, text in enumerate(wording.texts))
        hinted = (wording.current or obliged or (topical and self._spoken)) and not wording.wants_somebody
        self._hints = hinted * (self._spoken + wording.current + topical + obliged)
        self.anchors = sorted([*settled, *(range(noun.start, noun.end) if noun else ())])
        named = any(each.sure and each.cost <= CERTAIN and each.type in self.types for each in wording.mentions)
        wanted = self.types and not named and (self.anchors or self._hints)
        self.several = noun is not None and wording.plural(noun.end - 1)
        beside = noun and not (settled or self.several)
        self.words = (self._beside_noun() if beside else self._everything()) if wanted else []

    @property
    def text(self) -> str:
        return spelled([self._wording.words[at] for at in self.words])

    def mention(self, graph: Graph, vectors: Vectors | None) -> Mention | None:
        """The decision that matches best, with the steps from it to the one in its line that is meant."""
        wording = self._wording
        hits = list(filter(_matches, find(graph, self.text, vectors, types=self.types, limit=5)))
        if hits and not self.anchors:
            # The fainter the hint, the nearer the top of all pages a decision has to be.
            leading = {hit.id for hit in find(graph, self.text, vectors, limit=2 * self._hints - 1)}
            hits = [hit for hit in hits if hit.id in leading]
        if not hits:
            return None
        node = graph.nodes([best := _best_of_best_line(graph, hits)])[best]
        start, end = min(self.words + self.anchors), max(self.words + self.anchors) + 1
        end += wording.texts[end] in english.PREPOSITIONS and wording.after_word(end + 1) == NOWHERE
        page = Named(node.slug, node.id, node.title, node.type, node.date)
        return Mention(start, end, (page,), 0, True, self._steps())

    def _names_decision(self, cue: Cue) -> bool:
        wording = self._wording
        kinds = {naming.type for naming in cue.namings}
        if cue.guessed or kinds.isdisjoint(self.types) or wording.words[cue.at].gap == "-":
            return False
        modifies = any(other.start == cue.end for other in wording.nouns if wording.words[other.at].content)
        in_phrase = any(other.at < cue.at < other.end for other in wording.cues)  # "made the call"
        in_name = any(each.cost <= CERTAIN and each.holds(cue.start, cue.end) for each in wording.mentions)
        if modifies or in_phrase or in_name:
            return False
        if wording.plural(cue.end - 1):
            asked = wording.asker is not None and not any(each.sure for each in wording.mentions)
            return asked and not _ON.isdisjoint(wording.texts[cue.end : cue.end + 3])
        return kinds <= self.types or self._spoken or wording.current

    def _settles(self, at: int) -> bool:
        wording = self._wording
        settling = not (wording.words[at].named or wording.wants_somebody or wording.texts[at - 1] == "who")
        return settling and (self._spoken or wording.text_after(at + 1) in _ON)

    def _everything(self) -> list[int]:
        words = self._wording.words
        joined = {at - 1 for at, word in enumerate(words) if word.gap == "-" and word.content and at}  # "on-call"
        content = [at for at, word in enumerate(words) if (word.content or at in joined) and at not in self.anchors]
        content = [at for at in content if words[at].text not in english.OBLIGING]
        return [at for at in content if self._wording.asking(at)] or content

    def _beside_noun(self) -> list[int]:
        """What follows "decision on", or else what comes just before "decision"."""
        wording, words = self._wording, self._wording.words
        first, last = self.anchors[0], self.anchors[-1]
        verbs = self._verbs_of_decisions()
        if wording.texts[last + 1] in _INTRODUCES_TOPIC or (wording.current and wording.texts[last + 1] == "of"):
            topic = [at for at in wording.clause_of(last) if at > last and words[at].content]
            # In "where was the decision on backups made?" the last word is the question's own verb.
            passive = len(topic) > 1 and topic[-1] in verbs and english.is_past(words[topic[-1]].text)
            return topic[:-1] if passive and wording.text_before(first) in english.BE else topic
        start = first
        while start and (words[start].gap == "-" or (words[start - 1].content and start - 1 not in verbs)):
            start -= 1
        if start == first and wording.current and not any(each.sure for each in wording.mentions):
            return [at for at in self._everything() if at not in verbs]
        return list(range(start, first))

    def _verbs_of_decisions(self) -> set[int]:
        wording = self._wording
        return {
            cue.at
            for cue in wording.cues
            for sense in cue.senses
            if not sense.noun and sense.cost <= LOOSE + CLOSE and wording.words[cue.at].gap != "-"
            if (relation := wording.ends.relation(sense.move.relation)).succession or self.types & set(relation.sources)
        }

    def _steps(self) -> tuple[str, ...]:
        wording = self._wording
        senses = (sense for cue in wording.cues if wording.words[cue.at].content for sense in cue.senses)
        if not wording.ends.successions or any(
            sense.move.relation in wording.ends.successions and sense.cost <= ASKED for sense in senses
        ):
            return ()  # the question takes that step itself
        if Mark.EARLIEST in wording.marks:
            return (line_step(wording, ">"),)
        if Mark.PAST in wording.marks and not wording.current:
            return line_step(wording, "<"), line_step(wording, ">", Repeat.ONCE)
        return (line_step(wording, "<"),)


def line_step(wording: Wording, arrows: str, repeat: Repeat = Repeat.TO_END) -> str:
    """A step along a line of succession: `<` to the newer, `>` to the older."""
    return "|".join(arrows + name for name in wording.ends.successions) + repeat


def _matches(hit: Hit) -> bool:
    return hit.coverage >= _MIN_COVERAGE or (hit.similarity or 0) >= _MIN_SIMILARITY


def _best_of_best_line(graph: Graph, hits: list[Hit]) -> int:
    """Each decision in a line speaks for the topic of the whole line."""
    standings = standing(graph, [hit.id for hit in hits])
    lines: defaultdict[int, list[Hit]] = defaultdict(list)
    for hit in hits:
        newest = standings[hit.id].successor
        lines[newest.id if newest else hit.id].append(hit)

    def votes(line: list[Hit]) -> float:
        first, *later = sorted(
            (hit.coverage + 2 * (hit.similarity or 0) + hit.score / 10 for hit in line), reverse=True
        )
        return first + _LATER_VOTE * sum(later)

    return max(lines.values(), key=votes)[0].id
