"""What word order says of a step: whether it comes next, and which way it runs.

A reading grows outwards from a name. The phrase that it has covered is the inner phrase, and a cue on either side
takes that phrase as its subject or as its object. A strain is the cost of a reading that the grammar does not favour.
"""

from functools import cached_property

from graphsvc.retrieval.planning import english
from graphsvc.retrieval.planning.cues import Cue
from graphsvc.retrieval.planning.english import is_past
from graphsvc.retrieval.planning.lexicon import Sense
from graphsvc.retrieval.planning.sentence import NOWHERE
from graphsvc.retrieval.planning.sharing import Sharing, sharing_of
from graphsvc.retrieval.planning.wording import Wording

_SLIGHT = 0.1
_ODD = 0.3
_AWKWARD = 0.5
_WRONG = 0.7
_SUBJECT_OPENERS = english.AUXILIARIES | english.BREAKS | english.THINGS | english.SOMEBODY | {"what"}
_DETERMINERS = english.ARTICLES | english.POSSESSIVES | {"whose", "our", "my", "many", "which"}
_INSIDE_IDIOM = english.PARTICLES | {"the", "into"}  # "got X off the ground"
_STAND_INS = english.RELATIVES | english.THINGS | english.SOMEBODY | {"what", "those", "and", "or"}
_SOMEONE = {"those"} | (english.SOMEBODY | english.THINGS) - english.RELATIVES
_JOINS = {"and", "or", "but"}
_ENDS_OBJECT = english.BREAKS - {"when", "where", "whatever", "whoever"}


def distance_of(wording: Wording, cue: Cue, left: int, right: int) -> float:
    """The strain of taking this cue next, after `words[left:right]`."""
    on_left = cue.end <= left
    between = wording.words[cue.end : left] if on_left else wording.words[right : cue.start]
    strain = _SLIGHT * sum([word.content for word in between])
    strain += 0.6 * (on_left and wording.possessive(right))  # a possessive binds first
    return strain + 0.45 * (not wording.asking(cue.at) and not wording.introduces(cue.at))


class Place:
    """A cue beside the inner phrase `words[left:right]`."""

    def __init__(self, wording: Wording, cue: Cue, left: int, right: int) -> None:
        self._wording = wording
        self._cue = cue
        self._left, self._right = left, right
        self.on_left = cue.end <= left
        self._between = range(cue.end, left) if self.on_left else range(right, cue.start)
        self._gap = wording.texts[self._between.start : self._between.stop]
        self._own = wording.texts[cue.start : cue.end]
        self._word = wording.words[cue.at]
        self._after = wording.after_word(cue.end)
        self._next = wording.texts[self._after]
        self._possessed = not self.on_left and wording.possessive(right)
        self.joined = None if _JOINS.isdisjoint(self._gap) else next(text for text in self._gap if text in _JOINS)

    @property
    def detachment(self) -> float:
        """The strain of taking a noun as belonging to the inner phrase when no "of" or possessive says so."""
        if not self.on_left:
            return _WRONG * (not self._possessed and not english.PREPOSITIONS.isdisjoint(self._gap))
        if self._next in english.PREPOSITIONS and not self.joined:
            places = any(naming.type in self._wording.ends.places for naming in self._cue.namings)
            return _ODD * (places and self._next == "in")  # "the firms in X" are hardly X's employers
        return _WRONG if self.joined else _AWKWARD if self._next in english.RELATIVES else _ODD

    @property
    def touches(self) -> bool:
        """Whether the cue is on the left, with nothing that could be a noun between it and the inner phrase."""
        words = self._wording.words
        return self.on_left and not any(words[at].content or words[at].text in _STAND_INS for at in self._between)

    @property
    def after_with(self) -> bool:
        """Whether the inner phrase follows the cue and "with"."""
        return self.on_left and self._gap[:1] == ["with"] and not self._wording.possessive(self._right - 1)

    @property
    def before_predicate(self) -> bool:
        """Whether the cue follows a noun, and the inner phrase runs straight on into a relation's word."""
        wording = self._wording
        follows = any(cue.end == self._cue.start for cue in wording.nouns) and wording.asker is None
        return follows and any(cue.start == self._right and cue.senses for cue in wording.cues)

    @cached_property
    def prepositional(self) -> set[str]:
        """The relations that the preposition after a noun for a type may name: "the people behind X"."""
        if not (self.on_left and self._cue.namings and self._next in english.PREPOSITIONS):
            return set()
        return {each.move.relation for cue in self._wording.cues if cue.at == self._after for each in cue.senses}

    @property
    def by_agent(self) -> bool:
        return self._next == "by"

    @property
    def indefinite_object(self) -> int | None:
        """Where the question ends, if it does so with this verb and "a firm" or "anything"."""
        wording, start = self._wording, self._cue.end + self.by_agent
        asked = wording.asker is not None and wording.asker < self._cue.at and wording.asking(self._cue.at)
        if self.on_left or not asked or not self._cue.verb or wording.texts[start] not in english.INDEFINITES:
            return None
        if wording.text_before(self._left) in english.AUXILIARIES:
            return None  # the question word is the object already
        ends = [cue.end for cue in wording.nouns if cue.start == start + 1] or [start + 1]
        return next((end for end in ends if wording.after_word(end) == NOWHERE), None)

    @cached_property
    def sharing(self) -> Sharing | None:
        return sharing_of(self._wording, self._cue, self._left)

    @property
    def as_label(self) -> float:
        """The strain of taking a noun as just another word for the inner phrase: "the firm that ...", "the app X"."""
        if self._possessed or "their" in self._wording.texts[self._cue.start : self._cue.end + 2]:
            return 1
        if not self.on_left:
            return 0.2 * (self._next == "of")
        if not self._gap:
            return _SLIGHT * self._wording.words[self._left].named + 2 * self._verb_likeness() * self._cue.verb
        if self._gap[-1] in ("which", "whom"):
            return 0  # "the firm of which ..."
        # "The firms in her portfolio" are the portfolio, where "the firms of her boss" are not the boss.
        return 0.2 if self._gap[0] in ("in", "among") else 0.6 * (self._gap[0] in english.PREPOSITIONS)

    @cached_property
    def as_noun(self) -> tuple[bool, float]:
        """Whether the noun describes the inner phrase, as against something of the inner phrase's; and the strain."""
        wording, head = self._wording, self._wording.head
        strain = self._verb_likeness()
        if self.on_left:
            before = wording.before_word(self._cue.start)
            owned = wording.texts[before] == "whose" or "their" in self._own
            if owned or (head and before == head.end and wording.possessive(before)):
                return True, strain
            return False, strain + self.detachment + _WRONG * (self._next == "from" and self._follows_receiving)
        if "as" in self._gap:
            # "Has Ila as manager" leads on from Ila, where "joined X as an adviser" only describes the answer.
            held = any(english.stem(text) in english.HOLDING for text in (wording.text_before(self._left), *self._gap))
            subject = wording.text_before(self._left) in english.AUXILIARIES
            if not (held or subject) and self._after == NOWHERE and wording.asker is not None and self._gap[0] == "as":
                return False, strain + _WRONG  # "who serves X as an adviser?"
            return wording.asker not in self._between, strain + _WRONG * (
                not held and self._next not in english.PREPOSITIONS
            )
        if self._possessed or wording.asker in self._between or not english.POSSESSIVES.isdisjoint(self._gap):
            return False, strain
        if not english.HAVE.isdisjoint(self._gap[:1]) and english.BE.isdisjoint(self._gap) and not self.joined:
            return False, strain  # "Ila has a manager"
        strain += _WRONG if self.joined else self.detachment
        if any(text in english.BE or text in ("a", "an", "the") for text in self._gap):
            apart = wording.pause_between(self._right, self._cue.start) and self._after == NOWHERE
            if apart or wording.words[self._right].clause != self._word.clause:
                return False, strain
            # "Is a manager of" leads somewhere, and "is a manager" does not.
            return True, strain + _WRONG * (self._next not in english.PREPOSITIONS and not self._fronted_preposition)
        inverted = wording.text_before(self._left) in english.BE and wording.texts[self._left - 1] != "the"
        return inverted and self._next in english.PREPOSITIONS, strain  # "who is Ila manager of?"

    def as_verb(self, sense: Sense) -> tuple[bool, float]:
        """Whether the inner phrase is the one who does it; and the strain."""
        fronted = (
            not self.on_left and self._wording.texts[(self._wording.asker or 0) - 1] == "by" and self._after == NOWHERE
        )
        received = self._next == "from" and not sense.particles and self._follows_receiving
        by = (self.by_agent or fronted or received) and not sense.stative and not self._word.function
        strain = _ODD * (not sense.stative and self._looks_like_noun())
        if self.on_left:
            stands_in = len(self._gap) > 1 and not _SOMEONE.isdisjoint(self._gap[:2])  # "by someone who ..."
            strain += 0.6 * (not stands_in and not _ENDS_OBJECT.isdisjoint(self._gap))
            return by or self._is_done_at(sense), strain + 2 * _WRONG * self._commands
        strain += _WRONG * (by and self._wording.texts[self._after + 1] in english.POSSESSIVES)  # "by its owner"
        if self._refers_back(by):
            return by, strain
        passive = self._passive and not sense.stative
        return not (by or passive), strain + self._subject_strain(by=by, passive=passive)

    @property
    def _commands(self) -> bool:
        """As in "summarise X"."""
        opens = self._cue.start == 0 and self._cue.end == 1 and self._wording.asker is None
        return opens and self._word.content and not english.is_inflected(self._word.text) and not self._cue.noun

    @property
    def _fronted_preposition(self) -> bool:
        """As in "the firm of which Ila is a founder"."""
        wording = self._wording
        relative = wording.before_word(self._left)
        return wording.texts[relative] == "where" or (
            wording.texts[relative] in ("which", "whom") and wording.texts[relative - 1] in english.PREPOSITIONS
        )

    @property
    def _follows_receiving(self) -> bool:
        """ "Got coaching from" is "was coached by"."""
        verb = self._wording.before_word(self._cue.start)
        verb -= self._wording.texts[verb] in english.POSSESSIVES
        return english.stem(self._wording.texts[verb]) in english.RECEIVING

    def _is_done_at(self, sense: Sense) -> bool:
        """In "the firm discussed at X", it is the meeting that discusses."""
        wording = self._wording
        active = wording.wants_somebody and wording.before_word(self._cue.start) == wording.asker
        plain = not (sense.stative or sense.unsure or {"at", "in"} & set(sense.particles))
        return self._next in ("at", "in") and is_past(self._word.text) and plain and not active

    def _refers_back(self, by: bool) -> bool:
        """Whether a verb on the right acts on the inner phrase: "X: who bought it?", "what made X obsolete?"."""
        wording = self._wording
        verb = wording.before_word(self._left)
        owned = not english.POSSESSIVES.isdisjoint(self._own) and wording.texts[verb] not in english.DO | english.HAVE
        if wording.texts[self._after + by] in english.OBJECTS or owned:
            return True
        if self._pronoun is not None:
            return False
        caused = wording.text_before(self._left) in english.CAUSING and _INSIDE_IDIOM.issuperset(self._gap)
        # In "who gave X advice?" the name stands inside the verb's phrase.
        given = wording.wants_somebody and verb - 1 == wording.asker and wording.words[verb].content
        given = given and english.ARTICLES.issuperset(self._gap) and not english.is_inflected(self._word.text)
        return wording.asker in self._between or caused or (given and self._after == NOWHERE)

    @cached_property
    def _pronoun(self) -> int | None:
        """A subject that stands for the inner phrase: "Ila: where does she work?"."""
        return next((at for at in reversed(self._between) if self._wording.texts[at] in english.SUBJECTS), None)

    @cached_property
    def _passive(self) -> bool:
        auxiliary = self._wording.text_before(self._left if self._pronoun is None else self._pronoun)
        return is_past(self._word.text) and not english.BE.isdisjoint((*self._gap, auxiliary))

    def _subject_strain(self, *, by: bool, passive: bool) -> float:
        wording = self._wording
        strain = 0.05 * passive + _WRONG * (not by and self._has_object())
        if self._pronoun is not None:
            return strain
        strain += _AWKWARD * (not english.BREAKS.isdisjoint(self._gap))
        if not self._opens_subject():
            return strain + (_SLIGHT if self._modifies_noun() else _WRONG)
        # "Who are the backers of the firm X bought" is no passive.
        return strain + 0.4 * (
            passive and not by and wording.wants_somebody and wording.text_before(self._left) in english.BE
        )

    def _opens_subject(self) -> bool:
        """Whether a subject can begin where the inner phrase does: after an auxiliary, a relative, or a noun."""
        wording = self._wording
        opener = wording.before_word(self._left)
        starts_with_verb = any(cue.start == self._left and cue.verb and not cue.noun for cue in wording.cues)
        if opener == wording.asker and (starts_with_verb or (wording.wants_somebody and self._after != NOWHERE)):
            return False
        if opener == NOWHERE or wording.texts[opener] in _SUBJECT_OPENERS:
            return True
        if wording.words[opener].function or wording.words[opener].named:
            return False
        cues = [cue for cue in (wording.head, *wording.cues) if cue and cue.end == opener + 1]
        return not cues or any(cue.noun for cue in cues)

    def _modifies_noun(self) -> bool:
        """As in "Ila-backed firms"."""
        adjacent = not self._gap and self._after == self._cue.end
        return adjacent and is_past(self._word.text) and self._wording.words[self._after].content

    def _has_object(self) -> bool:
        """Whether words that are no name or cue already fill the place of the answer: "uses Rust"."""
        wording = self._wording
        after = wording.after_word(self._after + 1) if self._next in english.PREPOSITIONS else self._after
        if after == NOWHERE or not wording.words[after].content or self._modifies_noun():
            return False
        named = any(after in each.span for each in wording.mentions)
        return not named and not any(cue.start <= after < cue.end for cue in wording.cues)

    def _looks_like_noun(self) -> bool:
        texts = self._wording.texts
        if is_past(self._word.text) or self._word.function:
            return False
        return self._possessed or texts[self._cue.start - 1] in _DETERMINERS or texts[self._cue.end] == "of"

    def _verb_likeness(self) -> float:
        """The strain of taking the word as a noun."""
        wording = self._wording
        if self._possessed or wording.texts[self._cue.start - 1] in _DETERMINERS or english.verb_of(self._word.stem):
            return 0
        if not self.on_left and wording.text_before(self._left) in english.DO and self._after == NOWHERE:
            return 2 * _WRONG
        return _ODD * (wording.text_before(self._cue.start) in ("who", "that", "what"))
