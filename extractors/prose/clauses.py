"""The clauses of a sentence: each verb with its subject, tense and voice."""

import re
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from extractors.prose.chunks import Chunk
from extractors.prose.inflect import VerbForm
from extractors.prose.phrases import Phrases
from extractors.prose.tags import AUXILIARIES, NAMES, NOUNS, VERBS

# Stands among chunk positions for the page's own subject.
PAGE = -1
# And for what a timeline entry such as "Resigned." leaves to be understood.
UNSAID = -2

_GROUP = re.compile(rf"a{{0,3}}(?:(?:[bhm][aT]{{0,3}}){{0,4}}[{VERBS}]|(?:[bhm]a{{0,3}}){{0,3}}[bh])")
_AGENT = re.compile(rf"(?:,?n[a]?[{VERBS}])?(?:[aT]|[pz][dxkEC]{{1,4}},?){{0,4}}y")
_DESCRIBED = re.compile(r"(?:(?P<copula>ba{0,2}(?:ko)?)|(?P<name>[EC])(?:<[^<>]{0,24}>)?[,<:]|^)$")
_OPENING = re.compile(r"(?:^|(?<=[,;:]))[naT]{0,3}(?=[dxkRNEC])")
_PLAIN_SUBJECT = re.compile(r"d[xkN]{1,3}|^[Cxk][xkN]{0,2}")
_COMMON_ENDING = re.compile(r"(?:ies|tions?|ments?|ures|ets|ings?|ess|als|ols|ers)$")


class Kind(Enum):
    MAIN = auto()
    RELATIVE = auto()
    PARTICIPLE = auto()
    INFINITIVE = auto()


class Tense(Enum):
    NONE = auto()
    PRESENT = auto()
    PERFECT = auto()
    PAST = auto()


class Clause(Struct, gc=False):
    """Positions count chunks. `subject` is empty where it is no name, and None until the main clause supplies it."""

    verb: int
    group: int  # where the auxiliaries and adverbs start
    start: int
    end: int
    subject: list[int] | None = None
    kind: Kind = Kind.MAIN
    tense: Tense = Tense.NONE
    passive: bool = False
    antecedent: list[int] = []  # the object, in "Tolvex, which she founded"
    governor: "Clause | None" = None  # the verb that an infinitive or gerund hangs on
    sibling: "Clause | None" = None  # the verb whose subject and auxiliaries it shares
    is_imperative: bool = False


class Parse(Phrases):
    def __init__(self, text: str, chunks: list[Chunk]) -> None:
        super().__init__(chunks)
        self.text = text
        self.clauses: list[Clause] = []
        self.subjects: set[int] = set()
        self._main: Clause | None = None
        for group in _GROUP.finditer(self.tags):
            self._add(Clause(group.end() - 1, group.start(), group.start(), len(chunks)))
        for clause, following in pairwise(self.clauses):
            clause.end = max(clause.verb + 1, following.start)
        for clause in self.clauses:
            if clause.subject is None:
                clause.subject = self.subject_after(clause.verb)

    @cached_property
    def marks(self) -> set[str]:
        """Those of all its words. Most sentences have none that bears on stance or time, which spares the search."""
        return set().union(*[chunk.word.marks for chunk in self.chunks])

    def clause_at(self, at: int) -> Clause | None:
        """The clause whose verb comes last before `at`."""
        for clause in reversed(self.clauses):
            if clause.verb <= at:
                return clause
        return None

    def predicate_of(self, at: int) -> Clause | None:
        """The clause whose subject holds `at`."""
        for clause in self.clauses:
            if clause.start <= at < clause.verb:
                return clause
        return None

    def subject_after(self, at: int) -> list[int]:
        """Whom an opening phrase is about: the subject of the main clause, if it names one, else the page."""
        for clause in self.clauses:
            if clause.verb > at and clause.kind is Kind.MAIN and clause.start < clause.group:
                before = self.tags[at : clause.start].rstrip("aT")
                if ";" in before or ":" in before or before.endswith(("n", "c", "w", "r")):
                    break
                return clause.subject or []
        return [PAGE]

    def is_own_matter(self, clause: Clause) -> bool:
        """Whether the subject is a plain "the rollout" or "these figures", which can only be the page's own."""
        if clause.kind is not Kind.MAIN or not _PLAIN_SUBJECT.fullmatch(self.tags, clause.start, clause.group):
            return False
        first, *rest = self.chunks[clause.start : clause.group]
        if any(each.word.marks & {"former", "alternative", "negation"} for each in (first, *rest)):
            return False
        if first.tag == "d":
            return first.word.text in ("the", "this", "these", "every")
        return bool(rest) or _COMMON_ENDING.search(self.text, first.start, first.end) is not None

    def _is_bare(self, clause: Clause) -> bool:
        """Whether the verb has no auxiliaries."""
        return not self.tags[clause.group : clause.verb].strip("a")

    def _is_bare_participle(self, clause: Clause) -> bool:
        return bool(self.chunks[clause.verb].word.form & VerbForm.PARTICIPLE) and self._is_bare(clause)

    def _add(self, clause: Clause) -> None:
        previous = self.clauses[-1] if self.clauses else None
        self._conjugate(clause)
        before = clause.group - 1
        while self.tags[before] == "T":
            before -= 1
        if self._main and ";" in self.tags[self._main.verb : before]:
            self._main = None
        self._attach(clause, before, previous)
        self.clauses.append(clause)
        if clause.kind is Kind.MAIN and self.tags[clause.start - 1] != "c":
            self._main = clause

    def _conjugate(self, clause: Clause) -> None:
        verb = self.chunks[clause.verb]
        form = verb.word.form
        is_participle = bool(form & VerbForm.PARTICIPLE) and verb.tag in VERBS
        has_object = self.tags[clause.verb + 1] in "dEC"
        if verb.tag in VERBS and self._is_bare(clause):
            clause.passive = (
                is_participle
                and not has_object
                and (not form & VerbForm.PAST or bool(_AGENT.match(self.tags, clause.verb + 1)))
                and not self._is_by_means(clause.verb)
            )
            if not clause.passive and not form & VerbForm.GERUND:
                clause.tense = Tense.PAST if form & VerbForm.PAST else Tense.PRESENT
            return
        helpers = [chunk for chunk in self.chunks[clause.group : clause.verb + 1] if chunk.tag in AUXILIARIES]
        first = helpers[0].word.text
        contracted = helpers[-1].end - helpers[-1].start == 2 and self.text[helpers[-1].start] in "'’"
        clause.passive = is_participle and helpers[-1].tag == "b" and not (contracted and has_object)
        if first in ("was", "were", "had", "did", "got"):
            clause.tense = Tense.PAST
        elif first not in ("be", "being", "having", "been"):
            is_perfect = len(helpers) > 1 or (is_participle and not clause.passive)
            clause.tense = Tense.PERFECT if is_perfect else Tense.PRESENT

    def _is_by_means(self, verb: int) -> bool:
        """In "joined by video", "by" names no agent."""
        return (
            self.tags[verb + 1 : verb + 3] == "yx" and self.tags[verb + 3] not in NOUNS and self.tags[verb - 1] in NAMES
        )

    def _attach(self, clause: Clause, before: int, previous: Clause | None) -> None:
        tag = self.tags[before]
        if tag == "w":
            clause.kind, clause.start = Kind.RELATIVE, before
            clause.subject = self._antecedent(before)
        elif previous and (tag == "t" or (before == previous.verb and tag in VERBS)):
            self._govern(clause, before, previous)
        elif tag in NOUNS + ">":
            self._after_noun(clause, before, previous)
        elif tag == "<" and before > 0:
            clause.kind, clause.subject = Kind.PARTICIPLE, self._described(before - 1, climbs=False)
        elif tag in "cpoyt" or (clause.tense is Tense.NONE and not previous and not self._opening(before)):
            clause.kind = Kind.INFINITIVE if tag == "t" else Kind.PARTICIPLE
            clause.subject = previous.subject if previous and ";" not in self.tags[previous.verb : before] else None
            if tag in "poy" and self.chunks[before].word.text not in ("upon", "by", "following"):
                clause.governor = previous
        elif tag == "," and self._is_aside(clause):
            self._after_comma(clause, before, previous)
        else:
            self._share_subject(clause, before, previous)

    def _is_aside(self, clause: Clause) -> bool:
        verb = self.chunks[clause.verb]
        if verb.tag == "b":
            return False
        is_state = any(cue.kind == "state" for cue in verb.word.verb_cues) and self.tags[clause.verb + 1] in "pt"
        return clause.tense is Tense.NONE or (is_state and self._is_bare(clause))

    def _govern(self, clause: Clause, before: int, previous: Clause) -> None:
        clause.kind, clause.governor, clause.subject = Kind.INFINITIVE, previous, previous.subject
        clause.tense = Tense.NONE
        if self.tags[previous.verb] == "G" and not previous.passive:  # "hired Ila to run it"
            clause.subject = self.list_from(previous.verb + 1, self.tags, ())

    def _after_noun(self, clause: Clause, last: int, previous: Clause | None) -> None:
        heads, start = self.subject_ending(last)
        is_object = self.tags[start - 1] in VERBS + "b" and not self.is_pronoun(last)
        is_reduced = (is_object or self.tags[start - 1] == ",") and self.tags[clause.verb + 1] in "ptTz;,n"
        is_reduced = is_reduced and self._is_bare_participle(clause)
        if is_reduced and self.tags[start - 1] != "b":
            is_reduced = self.chunks[start].word.text in ("a", "an")
        if clause.tense is Tense.NONE or is_reduced:
            clause.kind, clause.tense = Kind.PARTICIPLE, Tense.NONE
            clause.passive |= is_reduced
            clause.subject = self._described(last, climbs=True)
            if self.tags[start - 1] == "p" and self.chunks[start - 1].word.text == "with":
                clause.subject = heads
                self.subjects.update(heads)
            elif previous and self.tags[previous.verb] == "h":  # "has Ila and Oren reporting to her"
                had = self.list_from(previous.verb + 1, self.tags, ())
                clause.subject = had if last in had else clause.subject
            return
        clause.subject, clause.start = heads, start
        self.subjects.update(heads)
        opener = self.tags[start - 1]
        if opener == "r" or (opener == "w" and self.tags[start - 2] not in VERBS + "abT"):
            clause.kind, clause.start = Kind.RELATIVE, start - 1
            is_piped = self.tags[start - 2] in "ptoy"  # "for which she works"
            clause.antecedent = self._antecedent(start - 1 - is_piped)
        elif previous and self.tags[previous.verb : start] == "bw" and self.chunks[start - 1].word.text != "that":
            clause.kind, clause.antecedent = Kind.RELATIVE, previous.subject or []  # "Oren is who she reports to"
        elif opener == "W":
            clause.kind, clause.subject = Kind.RELATIVE, []
        elif opener == "E" and self.chunks[start - 1].word.types and self.tags[start - 3 : start - 1] == "E,":
            clause.kind, clause.antecedent = Kind.RELATIVE, [start - 3]  # "Tolvex, the firm she founded"
        elif opener in "kxR" and previous:  # "a startup she founded"
            clause.kind, clause.antecedent = Kind.RELATIVE, self._described(start - 1, climbs=False)

    def _after_comma(self, clause: Clause, comma: int, previous: Clause | None) -> None:
        clause.kind, clause.tense = Kind.PARTICIPLE, Tense.NONE
        is_gerund = self.chunks[clause.verb].word.form & VerbForm.GERUND
        clause.passive = not is_gerund and "h" not in self.tags[clause.verb - 1 : clause.verb]
        main = self._main
        if main is None:
            clause.subject = self._opening(comma) or (previous.subject if previous else None)
        elif not clause.passive or self.tags[main.verb] == "b" or main.passive or self.tags[comma - 1] not in NAMES:
            clause.subject = main.subject if not clause.passive or main.passive or self.tags[main.verb] == "b" else []
            clause.sibling = main
            if self.tags[main.verb] == "G" and not main.passive:  # "hired Ila, reporting to Oren"
                clause.subject = self.list_from(main.verb + 1, self.tags, ())
        else:
            clause.subject = self._described(comma - 1, climbs=False)

    def _share_subject(self, clause: Clause, before: int, previous: Clause | None) -> None:
        """A verb with no subject of its own takes that of the verb it is listed with, or the sentence's opening."""
        tag = self.tags[before]
        is_close = tag == "n" and self.tags[before - 1] != ","
        sibling = previous if is_close and previous and self._agrees(previous, clause) else self._main
        if sibling is None and tag in "n;" and previous:
            sibling = previous
        if sibling and tag != ":":
            clause.subject, clause.kind, clause.sibling = sibling.subject, sibling.kind, sibling
            clause.antecedent = sibling.antecedent
            if self._is_bare_participle(clause) and (clause.passive or sibling.tense is Tense.PERFECT):
                clause.tense = sibling.tense
            return
        opening = self._opening(before)
        clause.subject = [PAGE] if opening is None else opening
        if opening:
            clause.start = opening[0] if not previous or previous.verb < opening[0] else clause.start
            self.subjects.update(opening)
        else:
            verb = self.chunks[clause.verb]
            clause.is_imperative = verb.word.form == VerbForm.BASE and self._is_bare(clause)

    def _agrees(self, first: Clause, second: Clause) -> bool:
        """Whether two verbs have forms that "and" can join."""
        if first.kind is Kind.MAIN or first.tense is second.tense:
            return True
        forms = self.chunks[first.verb].word.form & self.chunks[second.verb].word.form
        return bool(forms) and self._is_bare(second) and first.passive == second.passive

    def _opening(self, end: int) -> list[int] | None:
        """The names that open the sentence and still await their verb. None if it opens as a note on the page."""
        if self.tags[max(0, end - 3) : end + 1] == "E,x," and self.text[self.chunks[end - 1].start].isdigit():
            return [end - 3]  # "Ila, 44, ..."
        floor = self.tags.rfind(";", 0, max(0, end)) + 1
        for found in _OPENING.finditer(self.tags, floor, max(0, end)):
            start = found.end()
            stop = self.end_of(start)
            if start in self.subjects or stop - 1 in self.subjects:
                continue
            is_name = self.head(start, stop) is not None and (self.tags[stop - 1] == "E" or self.tags[stop] in ",<n:")
            if is_name:
                heads = self.list_from(start, self.tags, ()) if self.tags[stop] != "," else [stop - 1]
                return heads or [stop - 1]
            if self.tags[end - 2 : end + 1] in (",E,", ",C,"):
                return [end - 1]  # "Its founder, Ila, ..."
            if "s" in self.tags[start:stop] or self.chunks[start].word.text == "the":
                return []
            if self.chunks[start].word.text not in ("a", "an") and "R" not in self.tags[start:stop]:
                return None
        return None

    def _antecedent(self, relative: int) -> list[int]:
        is_set_off = self.tags[relative - 1] in ",<:"
        last = relative - 1 - is_set_off
        while self.tags[last] == "T":
            last -= 1
        if last < 0 or self.tags[last] not in NOUNS + ">":
            return []
        start = self.start_of(last)
        if self.tags[max(0, start - 2) : start] == "Eb" and self.chunks[start - 2].word.text == "it":
            is_set_off = True  # "it was Ila who ..."
        return self._described(last, climbs=not is_set_off)

    def _described(self, last: int, *, climbs: bool) -> list[int]:
        """What the phrase that ends at `last` stands for: in "Tolvex is a startup", "a startup" stands for Tolvex."""
        last = self.before_aside(last)
        start = self.start_of(last)
        head = self.head(start, last + 1)
        nearest = [] if head is None else [head]
        if head is not None and not climbs:
            return nearest
        while True:
            while self.tags[start - 1] == "n" and self.tags[start - 2] == "x" and self.tags[start] == "x":
                start = self.start_of(start - 2)
            if self.tags[start - 1] not in "op" or self.tags[start - 2] not in NOUNS + "V":
                break
            if self.tags[start - 2] == "V":  # "a startup based in Berlin that ..."
                above = self.clause_at(start - 2)
                return (above.subject or []) if above and above.kind is Kind.PARTICIPLE else nearest
            last, start = start - 2, self.start_of(start - 2)
        if self.tags[last] in NAMES:
            return nearest
        found = _DESCRIBED.search(self.tags, max(0, start - 30), start)
        if found and found["name"]:
            return [found.start("name")]
        if found and found["copula"]:
            copula = self.clause_at(start)
            return (copula.subject or []) if copula else []
        return [PAGE] if found and not nearest and "s" not in self.tags[start : last + 1] else nearest
