"""The outline of a question: what it names, which clause asks, and what the question word wants."""

from collections.abc import Callable
from datetime import date
from itertools import accumulate

from graphsvc.index.graph import Graph
from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue, find_cues, with_objects
from graphsvc.retrieval.planning.ends import ends_of
from graphsvc.retrieval.planning.english import Mark
from graphsvc.retrieval.planning.guessing import guess_cues, mend_slips
from graphsvc.retrieval.planning.lexicon import ASKED, lexicon_of
from graphsvc.retrieval.planning.mentions import Finder, Mention
from graphsvc.retrieval.planning.times import find_moments
from graphsvc.retrieval.planning.words import mark_words, spelled, split_words, tidy
from graphsvc.retrieval.vectors import Vectors

_WHO = ("who", "whom", "whose", "whos")
_ASIDE = 0.25
_PRONOUNS = english.SUBJECTS | english.OBJECTS | english.POSSESSIVES | {"there"}


class Wording:
    def __init__(self, graph: Graph, question: str, vectors: Vectors | None) -> None:
        self.ends = ends_of(graph)
        self.lexicon = lexicon_of(graph, self.ends)
        question = tidy(question)
        self.words = words = split_words(question)
        self.mentions = Finder(graph, question, words, self.lexicon).find()
        self.moments = find_moments(question, words, self.mentions, date.today())
        mark_words(words)
        for word in words:
            if word.mark is Mark.PADDING and any(each.unsure for each in self.lexicon.senses.get((word.stem,), ())):
                word.mark = None
        mend_slips(words, self.lexicon)
        self.texts = [*(word.plain for word in words), ""]  # so that the word past either end is empty
        self.marks = {word.mark for word in words}
        self.cues = find_cues(words, self.lexicon)
        if vectors and self.mentions:
            self.cues += guess_cues(words, self.cues, self.lexicon, vectors)
        self.cues = with_objects(words, self.cues)
        self.asker = self._asker()
        self.asks = "" if self.asker is None else self.texts[self.asker].removesuffix("s")
        self.clause = self._asking_clause()
        self.head = self._head()
        self.avoided = self._set_aside(lambda at: words[at].mark is Mark.EXCEPT)
        self.before = self._set_aside(lambda at: "before" in self.texts[at : at + 1] or self.texts[at] == "prior")
        self.after = self._set_aside(lambda at: self.texts[at] == "after")
        self.mentions += self._pronouns()

    @property
    def wants_somebody(self) -> bool:
        return self.asker is not None and self.texts[self.asker] in _WHO

    def wants_somebody_at(self, position: int) -> bool:
        return position == self.asker and self.wants_somebody

    @property
    def yes_or_no(self) -> bool:
        if self.asker is not None or self.clause is None:
            return False
        texts = [word.plain for word in self.words if word.clause == self.clause and word.mark is not Mark.PADDING]
        return bool(texts) and (
            texts[0] in english.BE | english.DO | english.HAVE or not {"if", "whether"}.isdisjoint(texts)
        )

    @property
    def companions(self) -> list[Mention]:
        """The people in "who founded it with Ila?"."""
        return [
            each
            for each in self.mentions
            if each.sure
            and self.texts[each.start - 1] in ("with", "alongside")
            and each.pages[0].type in self.ends.persons
        ]

    def settle_on(self, mention: Mention) -> None:
        """Take these words as a name, whatever else they might have been."""
        self.mentions = [
            mention,
            *(each for each in self.mentions if each.end <= mention.start or each.start >= mention.end),
        ]
        self.cues = [cue for cue in self.cues if cue.end <= mention.start or cue.start >= mention.end]
        if self.head and mention.start <= self.head.at < mention.end:
            self.head = None
        for at in range(mention.start, mention.end):
            self.words[at].named, self.texts[at] = True, ""

    def asking(self, position: int) -> bool:
        return self.clause is None or self.words[position].clause == self.clause

    def before_word(self, position: int) -> int:
        """The nearest word before this one that is neither an article nor a mark. -1 if its clause has none."""
        for at in range(position - 1, -1, -1):
            if self.words[at].clause != self.words[position].clause:
                break
            if not self.words[at].mark and self.texts[at] not in english.ARTICLES:
                return at
        return -1

    def after_word(self, position: int) -> int:
        """As `before_word`, from this position onwards."""
        for at in range(position, len(self.words)):
            if self.words[at].clause != self.words[position - 1].clause:
                break
            if not self.words[at].mark and self.texts[at] not in english.ARTICLES:
                return at
        return -1

    def possessive(self, position: int) -> bool:
        """Whether the `'s` of a possessive, or the word after a bare apostrophe, is here."""
        if not 0 < position < len(self.words):
            return False
        word, owner = self.words[position], self.words[position - 1]
        if owner.plain in english.POSSESSIVES:
            return word.content
        if word.text != "s":
            return word.gap.startswith("'") and word.gap != "'" and owner.text.endswith("s")
        return (owner.named or not owner.function) and self.texts[position + 1] not in ("been", "got")

    def skip_costs(self) -> list[float]:
        """Running totals of what it costs a reading to leave each word out."""
        costs = [0.0] * len(self.words)
        for cue in self.cues:
            for at in range(cue.start, cue.end):
                if at == cue.at or self.words[at].content:
                    costs[at] = max(costs[at], self._worth(cue, at))
        for at in range(len(costs)):
            if not self.asking(at):
                costs[at] = min(costs[at], 0.9 if self.introduces(at) else _ASIDE)
        asked = any(each.sure and self.asking(each.start) for each in self.mentions)
        for mention in self.mentions:
            incidental = (asked and not self.asking(mention.start)) or mention in self.companions
            whole = (0.45 if incidental else 1.6) if mention.sure else max(0.1, 0.7 - mention.cost)
            if mention.name or any(each.name and each.pages == mention.pages for each in self.mentions):
                incidental, whole = True, 0.3
            for at in range(mention.start, mention.end):
                if self.words[at].content or mention.name:
                    costs[at] = max(costs[at], whole if at == mention.start else 0.02 if incidental else 0.3)
        if self.head:
            costs[self.head.start : self.head.end] = [0] * (self.head.end - self.head.start)
        return [0, *accumulate(costs)]

    def introduces(self, position: int) -> bool:
        """Whether this word's clause brings in something that the question then asks about: "Ila founded a firm."."""
        inside = [at for at, word in enumerate(self.words) if word.clause == self.words[position].clause]
        nouns = {cue.start for cue in self.cues if cue.namings}
        return not any(self.texts[at] in english.SPEAKERS for at in inside) and any(
            self.texts[at] in english.INDEFINITES
            and (self.texts[at] not in english.ARTICLES or nouns & {at + 1, at + 2})
            for at in inside
        )

    def _worth(self, cue: Cue, at: int) -> float:
        word = self.words[at]
        if word.function:
            return 0.8 if self._stranded(at) or self._predicate(at) else 0
        if at != cue.at:
            return 0.5
        if word.mark:
            return 0.8 * (self.wants_somebody and self.texts[at - 1] in english.BE and word.mark is Mark.PADDING)
        if self.possessive(at - 1) and not cue.guessed:
            return 1.2
        surest = min((sense.cost for sense in cue.senses), default=1)
        if cue.guessed:
            return 0.55 if cue.namings or surest < 0.3 else 0.1
        if word.stem in english.LIGHT_VERBS and cue.end == cue.start + 1 and surest > 0.05:
            return 0.35
        return 1 if surest <= ASKED + 0.05 else 0.6 if cue.namings or surest <= 0.3 else 0.4

    def _predicate(self, at: int) -> bool:
        """Whether a preposition alone ties the answers to a name: "who was at X", "meetings about X"."""
        before, after = self.before_word(at), self.after_word(at + 1)
        if self.texts[at] not in english.PREPOSITIONS or self.words[at].mark or before < 0:
            return False
        headed = self.head is not None and self.head.end == before + 1 and not self.head.senses
        if not (headed or self.texts[before] in english.BE | english.SOMEBODY | {"s"}):
            return False
        ends = [each.end for each in self.mentions if each.start in (after, at + 1)]
        return (
            bool(ends)
            and not self.possessive(max(ends))
            and not any(cue.start == max(ends) and self.words[cue.at].content for cue in self.cues)
        )

    def _stranded(self, at: int) -> bool:
        """Whether a preposition is all that there is of the verb: "which team is Ila on?"."""
        if self.texts[at] not in english.PREPOSITIONS or self.words[at].mark:
            return False
        after, before = self.after_word(at + 1), self.before_word(at)
        if before < 0:
            return after == self.asker and not any(
                not each.noun for cue in self.cues if self.words[cue.at].content for each in cue.senses
            )
        if after >= 0 and self.texts[after] not in english.RELATIVES | english.CONJUNCTIONS:
            return False
        return (
            self.words[before].named
            or self.possessive(before - 1)
            or any(cue.namings and cue.end == before + 1 for cue in self.cues)
            or any(each.end == before + 1 for each in self.mentions)
            and not any(cue.at == before for cue in self.cues)
        )

    def _asker(self) -> int | None:
        """The question word: of the last clause that has one, the first that does not follow a noun."""
        found: dict[int, int] = {}
        for at, text in enumerate(self.texts):
            if text in english.INTERROGATIVES and not self._relative(at):
                found.setdefault(self.words[at].clause, at)
        return found[max(found)] if found else None

    def _relative(self, at: int) -> bool:
        if self.texts[at] not in english.RELATIVES or at == 0 or self.words[at - 1].clause != self.words[at].clause:
            return False
        noun = at - 1 - (self.texts[at - 1] in english.PREPOSITIONS and at > 1)
        if self.words[noun].mark or "," in self.words[noun + 1].gap or self.after_word(at + 1) < 0:
            return False
        if self.texts[noun] in english.SOMEBODY | english.THINGS | {"those"}:
            return True
        if self.texts[at] == "which" and any(cue.at == at + 1 and (cue.namings or cue.senses) for cue in self.cues):
            return False
        named = any(cue.namings and cue.end == noun + 1 for cue in self.cues)
        first = noun
        while first >= 0 and self.words[first].content and not self.words[first].named and noun - first < 4:
            first -= 1
        verb = any(cue.at == noun and not any(each.noun for each in cue.senses) for cue in self.cues)
        return named or (first < noun and self.texts[first] in english.ARTICLES and not (verb and first < noun - 1))

    def _asking_clause(self) -> int | None:
        if self.asker is not None:
            return self.words[self.asker].clause
        opening: dict[int, str] = {}
        for word in self.words:
            if word.mark is not Mark.PADDING:
                opening.setdefault(word.clause, word.plain)
        asking = [clause for clause, text in opening.items() if text in english.AUXILIARIES]
        cued = [self.words[cue.at].clause for cue in self.cues if self.words[cue.at].content]
        return asking[0] if asking and (asking[0] in cued or not cued) else None

    def _head(self) -> Cue | None:
        """The noun that says what the answers are: "which *services* ...". It is read last, wherever it stands."""
        if self.asker is None:
            return None
        head = None
        if self.asks in ("when", "where"):
            head = next((cue for cue in self.cues if cue.at == self.asker and cue.namings), None)
        elif self.asks in ("which", "what") or self.texts[self.asker + 1] == "many":
            for at in range(self.asker + 1, min(len(self.words), self.asker + 5)):
                word = self.words[at]
                if word.named or (word.function and not word.mark) or (head and at > head.end):
                    break
                nouns = [
                    cue
                    for cue in self.cues
                    if cue.at == at and (cue.namings or (not head and any(each.noun for each in cue.senses)))
                ]
                if nouns and not (head and at < head.end) and not self._verb_follows(at, head):
                    head = max(nouns, key=lambda cue: (cue.end, not cue.guessed))
                elif not head and any(cue.at == at and not cue.guessed and not word.mark for cue in self.cues):
                    break
        if head:
            same = [cue for cue in self.cues if (cue.start, cue.end) == (head.start, head.end)]
            senses = tuple(each for cue in same for each in cue.senses if each.noun)
            head = head._replace(senses=senses, namings=tuple(each for cue in same for each in cue.namings))
            self.cues = [
                cue for cue in self.cues if cue.end <= head.start or cue.start >= head.end or cue.end > head.end
            ]
        return head

    def _verb_follows(self, at: int, head: Cue | None) -> bool:
        """Whether this word is a verb with an object, as in "what funds Tolvex" and "which firms fund Tolvex"."""
        verbal = any(cue.at == at and any(not each.noun for each in cue.senses) for cue in self.cues)
        after = self.after_word(at + 1)
        return verbal and (head is not None or (after >= 0 and any(each.start == after for each in self.mentions)))

    def _pronouns(self) -> list[Mention]:
        """A pronoun past a pause stands for the last name before it: "Ila is away. Who manages her team?"."""
        found = []
        for at, word in enumerate(self.words):
            if word.plain in _PRONOUNS and self.asking(at) and not any(cue.start < at < cue.end for cue in self.cues):
                earlier = [each for each in self.mentions if each.end <= at and each.cost < 0.5]
                for each in earlier:
                    apart = self.words[each.start].clause != word.clause or any(
                        "," in later.gap for later in self.words[each.end : at]
                    )
                    if (
                        apart
                        and not self.introduces(each.start)
                        and (each.sure or not any(other.sure for other in earlier))
                    ):
                        name = spelled(self.words[each.start : each.end])
                        found.append(
                            each._replace(start=at, end=at + 1, name=name, cost=each.cost + 0.01 * (at - each.end) / at)
                        )
        return found

    def _set_aside(self, opens: Callable[[int], bool]) -> list[Mention]:
        """Take out the names that follow a word such as "except": they bound the answers, and start no walk."""
        taken = []
        for mention in self.mentions:
            at = mention.start - 1
            while at > 0 and not opens(at) and (self.texts[at] in _JOINING or self.words[at].stem in _MOVING):
                at -= 1
            if at >= 0 and opens(at) and (mention.sure or mention.cost < 0.3):
                taken.append(mention._replace(start=at))
        inside = {at for each in taken for at in range(each.start, each.end)}
        if not any(each.start not in inside for each in self.mentions):
            return []
        self.mentions = [each for each in self.mentions if each.start not in inside]
        self.cues = [cue for cue in self.cues if cue.at not in inside]
        for at in inside:
            self.words[at].named, self.words[at].mark = False, Mark.PADDING
        return taken


_JOINING = {"the", "to", "at", "he", "she", "they"}
_MOVING = {english.stem(word) for word in ("join", "leave", "move", "come", "start")}
