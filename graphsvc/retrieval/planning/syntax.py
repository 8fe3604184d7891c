"""What word order says of a step: whether it comes next, and which way it runs.

A reading grows outwards from a name. `left` and `right` bound the phrase that it has covered, here called the inner
phrase, and a cue on either side either takes that phrase as its subject or as its object.
"""

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.english import Mark, is_past
from graphsvc.retrieval.planning.lexicon import Sense
from graphsvc.retrieval.planning.wording import Wording

_SUBJECT_OPENERS = english.AUXILIARIES | english.RELATIVES | english.CONJUNCTIONS | english.THINGS | {"", "what"}
_DETERMINERS = english.ARTICLES | english.POSSESSIVES | {"whose", "our", "my", "many", "which"}
_BREAKS = english.CONJUNCTIONS | english.RELATIVES


class Place:
    """A cue beside an inner phrase."""

    def __init__(self, wording: Wording, cue: Cue, left: int, right: int) -> None:
        self._wording = wording
        self._cue = cue
        self._left, self._right = left, right
        self.on_left = cue.end <= left
        self._between = range(cue.end, left) if self.on_left else range(right, cue.start)
        self._gap = [wording.texts[at] for at in self._between]
        self._word = wording.words[cue.at]
        self._before = wording.before_word(cue.start)
        self._after = wording.after_word(cue.end)
        self.joined = next((text for text in self._gap if text in ("and", "or", "but")), None)
        self.cost = self._order_cost()

    def as_verb(self, sense: Sense) -> tuple[bool, float]:
        """Whether the inner phrase is the verb's subject, and how far this strains the grammar."""
        wording, texts = self._wording, self._wording.texts
        by = texts[self._after] == "by" and not sense.stative and not self._word.function
        cost = 0.3 * (self._nounlike() and not sense.stative)
        if self.on_left:
            # "The firm discussed at X" has a meeting for its agent.
            placed = (
                texts[self._after] in ("at", "in")
                and is_past(self._word.text)
                and not (sense.stative or sense.particles or sense.unsure)
            )
            placed = placed and not wording.wants_somebody_at(self._before)
            return by or placed, cost + 0.6 * any(
                text in _BREAKS - {"when", "where", "whatever", "whoever"} for text in self._gap
            )
        opener = wording.before_word(self._left)
        pronouns = [at for at in self._between if texts[at] in english.SUBJECTS]
        if texts[self._after] in english.OBJECTS or (by and texts[self._after + 1] in english.OBJECTS):
            return by, cost
        owned = not english.POSSESSIVES.isdisjoint(texts[self._cue.start : self._cue.end])  # "take its place"
        if owned or (wording.asker in self._between and not pronouns):
            return by, cost
        governor = wording.before_word(pronouns[-1]) if pronouns else opener
        passive = is_past(self._word.text) and any(text in english.BE for text in (*self._gap, texts[governor]))
        if wording.words[opener].stem == english.stem("make") and not self._gap and texts[opener]:
            return by, cost  # "made X obsolete"
        if not pronouns and not self._opens_subject(opener):
            # "Ila directed films" is the one way for a verb to follow a phrase that is not a subject.
            cost += 0.1 if self._modifies_noun() else 0.7
        elif passive and not by and not sense.stative and texts[opener] in english.BE and wording.wants_somebody:
            cost += 0.4
        cost += 0.05 * (passive and not sense.stative)
        if not by and self._has_object():
            cost += 0.7
        return not (by or (passive and not sense.stative)), cost + 0.5 * any(
            text in _BREAKS for text in self._gap if not pronouns
        )

    def as_noun(self) -> tuple[bool, float]:
        """Whether the inner phrase is what the noun describes, as against what it belongs to; and the strain."""
        wording, texts = self._wording, self._wording.texts
        cost = 0.3 * self._verblike()
        if self.on_left:
            owned = wording.head is not None and wording.possessive(self._before) and self._before == wording.head.end
            if texts[self._before] == "whose" or owned or "their" in texts[self._cue.start : self._cue.end]:
                return True, cost
            return False, cost + self.detachment
        if "as" in self._gap:
            return True, cost
        cost += 0.7 * bool(self.joined and english.POSSESSIVES.isdisjoint(self._gap))
        if self.possessed or wording.asker in self._between or not english.POSSESSIVES.isdisjoint(self._gap):
            return False, cost
        predicate = any(text in english.BE or text in ("a", "an", "the", "as") for text in self._gap)
        if predicate and wording.words[self._right].clause == self._word.clause:
            return True, cost
        inverted = texts[wording.before_word(self._left)] in english.BE and texts[self._left - 1] != "the"
        return inverted and texts[self._after] in english.PREPOSITIONS, cost

    @property
    def detachment(self) -> float:
        """The strain of taking a noun on the left as belonging to the inner phrase when no "of" says so."""
        after = self._wording.texts[self._after]
        if not self.on_left or (after in english.PREPOSITIONS and not self.joined):
            return 0
        return 0.7 if self.joined else 0.5 if after in english.RELATIVES else 0.3

    @property
    def possessed(self) -> bool:
        return not self.on_left and self._wording.possessive(self._right)

    def as_label(self) -> float:
        """The strain of taking a noun as just another word for the inner phrase: "the firm that ...", "the app X"."""
        texts = self._wording.texts
        if self.possessed or "their" in texts[self._cue.start : self._cue.end + 2]:
            return 1
        if self.on_left and self._gap[:1] and self._gap[0] in english.PREPOSITIONS:
            return 0.6
        return 0.1 * (not self._gap and self._wording.words[self._left].named and self.on_left) + 0.2 * (
            texts[self._after] == "of" and not self.on_left
        )

    def sharing(self) -> tuple[float, float] | None:
        """The costs of one step and of going there and back, if something says that two pages share a third."""
        words, texts = self._wording.words, self._wording.texts
        near = [at for at in range(max(0, self._cue.start - 3), self._cue.start) if words[at].mark is Mark.SAME]
        if near and not any(word.content for word in words[near[-1] : self._cue.start]):
            return 0.8, 0
        if self._word.stem.startswith("co") and self._word.stem[2:] in self._wording.lexicon.stems:
            return 0, 0.1
        if texts[self._cue.start - 1] == "co":
            return 0.6 * (texts[self._left - 1] == "with"), 0.1
        if "also" in self._gap and (
            texts[self._before] == "whose" or "their" in texts[self._cue.start : self._cue.end]
        ):
            return 0, 0
        company = texts[self._wording.before_word(self._left)] == "with" or (
            not self.on_left and "with" in texts[self._cue.end :]
        )
        if Mark.TOGETHER in self._wording.marks and (company or "together" not in texts):
            return 0.5 * company, 0.1
        if Mark.SAME in self._wording.marks:
            return 0, 0.3
        return (0, 0.3) if company else None

    def _order_cost(self) -> float:
        wording = self._wording
        cost = 0.1 * sum(wording.words[at].content for at in self._between)
        if self.on_left and wording.possessive(self._right):
            cost += 0.6  # a possessive binds tighter than anything on the left
        if not wording.asking(self._cue.at) and not wording.introduces(self._cue.at):
            cost += 0.45
        return cost

    def _opens_subject(self, opener: int) -> bool:
        """Whether a subject can begin after this word: an auxiliary, a relative, or the noun that the clause is about."""
        wording = self._wording
        if opener == wording.asker and wording.wants_somebody and self._after >= 0:
            return False
        if wording.texts[opener] in _SUBJECT_OPENERS | english.SOMEBODY and not (
            opener >= 0 and wording.words[opener].named
        ):
            return True
        word = wording.words[opener]
        cues = [cue for cue in (*wording.cues, wording.head) if cue and cue.end == opener + 1]
        if word.function or word.named:
            return False
        return (
            not cues
            or any(cue.namings or any(each.noun for each in cue.senses) for cue in cues)
            and not is_past(word.text)
        )

    def _modifies_noun(self) -> bool:
        return (
            not self._gap
            and is_past(self._word.text)
            and self._after == self._cue.end
            and self._wording.words[self._after].content
        )

    def _has_object(self) -> bool:
        wording, after = self._wording, self._after
        if after >= 0 and wording.texts[after] in english.PREPOSITIONS:
            after = wording.after_word(after + 1)
        if after < 0 or not wording.words[after].content or self._modifies_noun():
            return False
        return not any(cue.start <= after < cue.end for cue in (*wording.cues, *wording.mentions))

    def _nounlike(self) -> bool:
        texts = self._wording.texts
        if is_past(self._word.text) or self._word.function:
            return False
        agent = english.verb_of(self._word.stem) is not None and texts[self._after] == "of"
        return agent or self.possessed or texts[self._cue.start - 1] in _DETERMINERS or texts[self._cue.end] == "of"

    def _verblike(self) -> bool:
        texts = self._wording.texts
        if self.possessed or texts[self._cue.start - 1] in _DETERMINERS or english.verb_of(self._word.stem):
            return False
        supported = not self.on_left and texts[self._wording.before_word(self._left)] in english.DO
        return is_past(self._word.text) or supported or texts[self._before] in ("who", "that", "what")
