"""When a statement holds, going by its dates, its tense and its verbs of joining and leaving."""

import re

from msgspec import Struct

from extractors.dates import MONTHS, Tenure, find_dates, read_tenure
from extractors.prose.clauses import Clause, Kind, Parse, Tense
from extractors.prose.lexicon import Change
from extractors.prose.referents import Sentence
from extractors.prose.sites import Site
from extractors.prose.stance import has_lapsed, marks_between

_TRAILING = re.compile(r"(?:[^,;cwrnT<]|n(?=[dxa]{0,3}R)){0,14},?<?[ax]{0,2}T")
_FRONTED = re.compile(r"(?:^|[;n:,])a?(T),?(?:[^T;,]{1,8},)?a{0,2}$")
_WHEN = re.compile(r"(T),c$")
_UNTIL_CLAUSE = re.compile(r"[^,;cwrn]{0,8}(c)[^,;cwrnT]{0,8}(T?)")
_REFERS_BACK = re.compile(r"then|point|same")


class Timing(Struct, frozen=True, gc=False):
    tenure: Tenure
    is_inferred: bool = False  # it is past only as far as a tense suggests


class Timer:
    """Reads the time of what one cue says of one pair. `clause` is the one that says it, if any does."""

    def __init__(self, sentence: Sentence, site: Site, clause: Clause | None, last: int) -> None:
        self._sentence = sentence
        self._parse: Parse = sentence.parse
        self._site = site
        self._clause = clause
        self._last = max(last, site.at)
        predicate = self._parse.predicate_of(site.at) if site.cue.kind == "noun" else None
        if predicate and "stopping" in self._parse.chunks[predicate.verb].word.marks:  # "her time at Tolvex ended"
            self._clause, self._last = predicate, predicate.verb
        self._words = self._time_words() if "T" in self._parse.tags else ""

    def moment(self) -> Timing:
        """When something that cannot end took place."""
        said = self._stated()
        return Timing(
            Tenure(said.since or said.until or self._point() or (self._sentence.block.date if self._clause else None))
        )

    def is_over(self) -> bool:
        """Whether the wording says that it held once and holds no more."""
        return self._is_used_to() or "over" in self._marks() or self._change() is Change.ENDS

    def period(self) -> Timing:
        clause, date = self._clause, self._sentence.block.date
        said, point, marks, change = self._stated(), self._point(), self._marks(), self._change()
        if change is Change.ENDS or "over" in marks or (clause and has_lapsed(self._parse, clause)):
            return Timing(Tenure(None, said.until or said.since or point or date, True))
        is_current = "current" in marks or (clause is not None and clause.tense in (Tense.PRESENT, Tense.PERFECT))
        if said.until:
            return Timing(Tenure(said.since, said.until, not is_current))
        if said.ended and not is_current:
            return Timing(Tenure(said.since or point, None, True))
        if not point and any(word in MONTHS for word in self._words.lower().split()):
            date = None  # "in September" is not the day of the entry
        if change is Change.STARTS or (date and "current" in marks and "ongoing" not in marks):
            return Timing(Tenure(said.since or point or date))
        if "former" in marks and "current" not in marks:
            return Timing(Tenure(said.since or point, point, True))
        if not is_current and self._is_past():  # a timeline tells everything in the past tense
            return Timing(Tenure(said.since or point, None, ended=not date), is_inferred=True)
        return Timing(Tenure(said.since or (None if is_current else point)))

    def _stated(self) -> Tenure:
        """The bounds that are spelled out, as in "from 2019 until she left in May 2022"."""
        words, day_first = self._words, self._sentence.context.day_first
        if not words and "c" not in self._parse.tags:
            return Tenure()
        if self._clause and _WHEN.search(self._parse.tags, max(0, self._clause.start - 3), self._clause.start):
            words = "" if words.startswith(("until", "till")) else words  # "until May, when she joined"
        said = read_tenure(words, day_first) if words else Tenure()
        if words.lower().startswith(("since", "from")) and _REFERS_BACK.search(words):
            said = Tenure(self._point(), said.until, said.ended)
        parse = self._parse
        later = _UNTIL_CLAUSE.match(parse.tags, self._last + 1)
        if not said.until and later and parse.chunks[later.start(1)].word.text in ("until", "till"):
            dates = find_dates(self._text(later.start(2)), day_first) if later[2] else []
            return Tenure(said.since, dates[-1].value if dates else None, True)
        return Tenure(said.since, said.until, said.ended or "until" in words.lower())

    def _point(self) -> str | None:
        words, day_first = self._words, self._sentence.context.day_first
        if not words:
            return None
        if not _REFERS_BACK.search(words):
            dates = find_dates(words, day_first)
            return dates[0].value if dates else None
        previous = self._sentence.previous
        before = (previous.text if previous else "") + " " + self._parse.text.partition(words)[0]
        dates = find_dates(before, day_first)
        size = 4 if "year" in words else 7 if "month" in words else 10
        return dates[-1].value[:size] if dates else None

    def _time_words(self) -> str:
        at = self._trailing_time() or self._inner_time() or self._fronted_time()
        return self._text(at[0]) if at else ""

    def _text(self, at: int) -> str:
        chunk = self._parse.chunks[at]
        return self._parse.text[chunk.start : chunk.end]

    def _trailing_time(self) -> list[int]:
        found = _TRAILING.match(self._parse.tags, self._last + 1)
        later = self._parse.clause_at(found.end() - 1) if found else None
        return [found.end() - 1] if found and (later is None or later.verb <= self._last) else []

    def _inner_time(self) -> list[int]:
        """One between the verb, or the verb that it hangs on, and the first name after it."""
        tags, site, clause = self._parse.tags, self._site, self._clause
        start = (clause.governor or clause).group if clause and clause.verb <= site.at else site.start
        if clause and clause.kind is Kind.PARTICIPLE and clause.sibling and self._change() is Change.STARTS:
            start = clause.sibling.group
        name = tags.find("E", site.at + 1, self._last)
        at = tags.rfind("T", start, self._last if name < 0 else name)
        return [at] if at >= 0 else []

    def _fronted_time(self) -> list[int]:
        clause = self._clause
        if clause and clause.kind is not Kind.MAIN:
            return []
        start = min(clause.start, self._site.start) if clause else self._site.start
        found = _FRONTED.search(self._parse.tags, max(0, start - 16), start)
        if (
            found
            and self._parse.tags[found.start(1) - 1] == ","
            and not _REFERS_BACK.search(self._text(found.start(1)))
        ):
            found = found if clause is self._parse.clauses[0] or clause is None else None
        found = found or _WHEN.search(self._parse.tags, max(0, start - 3), start)
        return [found.start(1)] if found else []

    def _marks(self) -> set[str]:
        parse, site, clause = self._parse, self._site, self._clause
        if parse.marks.isdisjoint(("former", "current", "over")):
            return {"former"} if self._is_used_to() else set()
        start = site.start
        while parse.tags[start - 1] in "ad":
            start -= 1
        marks = marks_between(parse, start, site.at)
        if clause:
            marks |= marks_between(parse, clause.group, clause.verb + 2, "a")
            marks |= marks_between(parse, clause.start - 2, clause.group, "a") & {"former", "current"}
            marks |= marks_between(parse, clause.verb, clause.end, "a") & {"over"}
            if clause.tense is Tense.PRESENT and clause.verb == site.at and parse.tags[site.at] != "b":
                marks.discard("former")
            if self._is_used_to():
                marks.add("former")
        return marks | marks_between(parse, self._last + 1, self._last + 2, "a") & {"former", "current", "over"}

    def _is_used_to(self) -> bool:
        governor = self._clause.governor if self._clause else None
        return governor is not None and self._parse.chunks[governor.verb].word.text == "used"

    def _change(self) -> Change:
        """Whether the cue, or the verb that it hangs on, says that the tie starts or ends."""
        parse, site, clause = self._parse, self._site, self._clause
        if site.cue.change is not Change.NONE or clause is None:
            return site.cue.change
        verb = clause if clause.verb != site.at else clause.governor
        if verb is None and clause.kind is Kind.PARTICIPLE and clause.sibling:  # "joined Tolvex, reporting to Ila"
            is_start = "beginning" in parse.chunks[clause.sibling.verb].word.marks
            return Change.STARTS if is_start else Change.NONE
        if verb and "abstract" in parse.chunks[site.at].word.marks and "passing" in parse.chunks[verb.verb].word.marks:
            return Change.STARTS  # "ownership passed to Ila"
        if verb is None or (verb.verb > site.at and parse.tags[verb.verb] != "G" and verb.verb != self._last):
            return Change.NONE
        word = parse.chunks[verb.verb].word
        is_purpose = verb is clause.governor and parse.tags[clause.group - 1] == "t" and word.lemma != "cease"
        if "stopping" in word.marks and not is_purpose:
            return Change.ENDS
        starts = "beginning" in word.marks or (is_purpose and word.lemma not in ("use", "continue"))
        return Change.STARTS if starts else Change.NONE

    def _is_past(self) -> bool:
        parse, clause = self._parse, self._clause
        if clause is None:
            opener = parse.chunks[self._site.start - 1].word.text if self._site.start else ""
            return opener in ("after", "during")
        if clause.tense is not Tense.NONE:
            if parse.chunks[clause.verb].word.lemma == "stay" and parse.tags[clause.verb + 1 : clause.verb + 3] == "pz":
                return False  # "stayed on as"
            is_pluperfect = parse.chunks[clause.group].word.text == "had"
            return clause.tense is Tense.PAST and (is_pluperfect or "since" not in self._words.lower())
        above = clause.governor or clause.sibling
        if clause.passive or above is None:
            return clause.group > 0 and parse.chunks[clause.group - 1].word.text == "after"
        word = parse.chunks[above.verb].word
        return above.tense is Tense.PAST and (word.tag == "b" or word.lemma in ("work", "serve", "spend"))
