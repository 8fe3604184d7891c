"""All that is known of a question before its readings are searched: names, dates, cues, and what it asks for."""

from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.asides import aside_of, stretches_of
from graphsvc.retrieval.planning.asking import find_asker, find_clause, find_head, is_yes_or_no
from graphsvc.retrieval.planning.cues import Cue, find_cues, with_objects, with_phases
from graphsvc.retrieval.planning.ends import ends_of
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.guessing import guess_cues, mend_slips, unknown_words
from graphsvc.retrieval.planning.lexicon import CLOSE, lexicon_of
from graphsvc.retrieval.planning.mentions import CERTAIN, LIKELY, POSSIBLE, Mention
from graphsvc.retrieval.planning.naming import find_mentions
from graphsvc.retrieval.planning.sentence import Sentence
from graphsvc.retrieval.planning.times import find_moments
from graphsvc.retrieval.planning.words import mark_words, spelled, split_words, tidy
from graphsvc.retrieval.vectors import Vectors

_PRONOUNS = english.SUBJECTS | english.OBJECTS | english.POSSESSIVES | {"there"}
# Each wording that `sharing_of` reads holds one of these.
_SHARING_MARKS = {Mark.SAME, Mark.TOGETHER}
_SHARING_WORDS = {"same", "common", "with", "co", "also"}
_POINTING = {"that", "this", "those", "these"}
_PERSON = {"he", "him", "his", "she", "her"}
_SEVERAL = {"they", "them", "their", "those", "these"}
_NO_PERSON = {"it", "its", "those", "these", "there"}
# What may stand between "before" and a name: "before she joined the ...".
_LEAD_IN = {*english.SUBJECTS, *map(english.stem, ("the", "to", "at", "join", "leave", "move", "come", "start"))}


class Wording(Sentence):
    def __init__(self, graph: Graph, question: str, vectors: Vectors | None) -> None:
        self.ends = ends_of(graph)
        self.lexicon = lexicon_of(graph, self.ends)
        question = tidy(question)
        words = split_words(question)
        self.mentions = find_mentions(graph, question, words, self.lexicon)
        self.moments = find_moments(question, words, self.mentions, date.today())
        mark_words(words, self.lexicon.learned)
        mend_slips(words, self.lexicon)
        super().__init__(words)
        self.may_share = not (self.marks.isdisjoint(_SHARING_MARKS) and _SHARING_WORDS.isdisjoint(self.texts))
        self.stretches = stretches_of(self)
        self.cues = find_cues(words, self.lexicon)
        if vectors and self.mentions:
            self.cues += guess_cues(words, self._unknown_words(), self.lexicon, vectors)
        self.cues = with_objects(words, with_phases(words, self.cues))
        self.cues = [cue for cue in self.cues if not self._leads_to_no_page(cue)]
        for stretch in self.stretches[1:]:
            if aside_of(self, stretch).narrows and not any(words[at].named for at in stretch):
                # With no page to lead to, a loose wording there is part of a condition, and no step.
                self.cues = [cue for cue in self.cues if cue.at not in stretch or cue.cost <= CLOSE]

        self.asker = find_asker(self, self.cues)
        self.asks = "" if self.asker is None else self.texts[self.asker].removesuffix("s")
        self.wants_somebody = self.asks in ("who", "whom", "whose")
        self.clause = find_clause(self, self.cues, self.asker)
        self.yes_or_no = self.asker is None and is_yes_or_no(self, self.clause)
        self.head = head = None if self.asker is None else find_head(self, self.cues, self.mentions, self.asker)
        if head:  # it is read last, wherever it stands
            self.cues = [cue for cue in self.cues if not head.start < cue.end <= head.end]

        self.avoided = self._set_aside({at for at, word in enumerate(words) if word.mark is Mark.EXCEPT})
        self.before = self._set_aside({at for at, text in enumerate(self.texts) if text in ("before", "prior")})
        self.after = self._set_aside(
            {at for at, text in enumerate(self.texts) if text == "after" or (text == "from" and self._taken_over(at))}
        )
        self.companions = [  # as in "who founded it with Ila?"
            each
            for each in self.mentions
            if each.sure and self.texts[each.start - 1] in ("with", "alongside") and each.type in self.ends.persons
        ]
        self.pronouns = list(self._pronouns())
        self.mentions += [each for pronoun in self.pronouns for each in self._antecedents(pronoun)]

    @property
    def current(self) -> bool:
        return Mark.NOW in self.marks or Mark.LATEST in self.marks

    @property
    def nouns(self) -> list[Cue]:
        """The cues that name a type, the head first."""
        return [cue for cue in (self.head, *self.cues) if cue and cue.namings]

    def asking(self, position: int) -> bool:
        return self.clause is None or self.words[position].clause == self.clause

    def introduces(self, position: int) -> bool:
        """Whether this word's clause brings in something that the question then asks about: "Ila founded a firm."."""
        clause, nouns = self.clause_of(position), {cue.start for cue in self.cues if cue.noun}
        indefinites = [at for at in clause if self.texts[at] in english.INDEFINITES]
        if any(self.texts[at] in english.SPEAKERS for at in clause):
            return False
        several = any(self.plural(at) and (at in nouns or self.texts[at] in english.THINGS) for at in clause)
        several = several or any(self.texts[at] in ("those", "everyone", "everybody") for at in clause)
        if several and not _SEVERAL.isdisjoint(self.texts[clause[-1] + 1 :]):
            return True
        return any(self.texts[at] not in english.ARTICLES or nouns & {at + 1, at + 2} for at in indefinites)

    def settle_on(self, mention: Mention) -> None:
        """Take these words as a name, whatever else they might have been."""
        self.mentions = [mention, *(each for each in self.mentions if not mention.overlaps(each.start, each.end))]
        self.cues = [cue for cue in self.cues if not mention.overlaps(cue.start, cue.end)]
        if self.head and mention.overlaps(self.head.start, self.head.end):
            self.head = None
        for at in mention.span:
            self.words[at].named, self.texts[at] = True, ""

    def _unknown_words(self) -> list[int]:
        """Those whose meaning is worth a guess, which costs as much as all the rest of planning."""
        unknown = unknown_words(self.words, self.cues, self.lexicon)
        asked = any(text in english.INTERROGATIVES or text in english.AUXILIARIES for text in self.texts)
        wanted: set[int] = set()
        for mention in self.mentions if unknown else ():
            outside = [at for at in unknown if at not in mention.span]
            stretch = next(each for each in self.stretches if mention.start in each)
            # A few search words that hold part of a title get a plan only if every word is read, and one guessed.
            if asked or mention.sure or mention.cost <= CERTAIN or sum(at in stretch for at in outside) < 2:
                wanted.update(outside)
        titles = [each.span for each in self.mentions if each.cost <= CERTAIN and len(each.span) > 1]
        return sorted(wanted.difference(*titles))

    def _leads_to_no_page(self, cue: Cue) -> bool:
        """Whether a loose verb's own object is a name that no page has, as in "her reports based in Lisbon"."""
        if cue.end - cue.at < 2 or self.texts[cue.end - 1] not in english.PREPOSITIONS or cue.noun or cue.cost <= CLOSE:
            return False
        name = any(word.capital and word.content and word.gap == " " for word in self.words[cue.end : cue.end + 1])
        return name and all(each.end <= cue.end for each in self.mentions)

    def _taken_over(self, position: int) -> bool:
        """Whether this "from" is that of "who took it over from Ila?"."""
        begins = any(sense.change == "starts" for cue in self.cues if cue.at < position for sense in cue.senses)
        somebody = any(each.start == position + 1 and each.type in self.ends.persons for each in self.mentions)
        return begins and somebody

    def _pronouns(self) -> Iterator[range]:
        """Such as "it", "her" and "that company"."""
        for at, text in enumerate(self.texts):
            if (text not in _PRONOUNS and text not in _POINTING) or not self.asking(at):
                continue
            if text not in _PERSON and any(cue.start < at < cue.end for cue in self.cues):
                continue  # part of an idiom
            if text in _PRONOUNS:
                yield range(at, at + 1)
            elif ends := [cue.end for cue in self.nouns if cue.start == at + 1]:
                yield range(at, ends[-1])

    def _antecedents(self, pronoun: range) -> Iterator[Mention]:
        """A pronoun past a pause may stand for a name before it: "Ila is away. Who manages her team?"."""
        at = pronoun.start
        earlier = [each for each in self.mentions if each.end <= at and each.cost < POSSIBLE]
        for each in [each for each in earlier if each.sure] or earlier:
            agrees = self.texts[at] not in (_NO_PERSON if each.type in self.ends.persons else _PERSON)
            if agrees and self.pause_between(each.end, at) and not self.introduces(each.start):
                name, distance = spelled(self.words[each.start : each.end]), 0.01 * (at - each.end) / at
                yield replace(each, start=at, end=pronoun.stop, name=name, cost=each.cost + distance)

    def _set_aside(self, openers: set[int]) -> list[Mention]:
        """Take out the names that follow a word such as "except": they bound the answers, and start no walk."""
        if not openers:
            return []
        taken = []
        for mention in self.mentions:
            at = mention.start - 1
            while at > 0 and at not in openers and _LEAD_IN & {self.texts[at], self.words[at].stem}:
                at -= 1
            if at in openers and (mention.sure or mention.cost < LIKELY):
                taken.append(replace(mention, start=at))
        inside = {at for each in taken for at in each.span}
        if all(each.start in inside for each in self.mentions):
            return []
        self.mentions = [each for each in self.mentions if each.start not in inside]
        self.cues = [cue for cue in self.cues if cue.at not in inside]
        for at in inside:
            self.words[at].named, self.words[at].mark = False, Mark.PADDING
        return taken
