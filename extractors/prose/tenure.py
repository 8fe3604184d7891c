"""When a statement holds, going by its dates, its tense and its verbs of joining and leaving."""

import re
from typing import NamedTuple

from extractors.dates import Tenure, find_dates, read_tenure
from extractors.prose.clauses import Clause, Kind, Parse, Tense
from extractors.prose.lexicon import Change
from extractors.prose.sites import Site
from extractors.prose.stance import marks_between

_TRAILING = re.compile(r"(?:[^,;cwrnT<]|n(?=[dx]{0,3}R)){0,14}(?:,?<?[ax]{0,2}(T))?")
_FRONTED = re.compile(r"(?:^|[;n:])a?(T),?(?:[^T;,]{1,8},)?a{0,2}$")


class Timing(NamedTuple):
    tenure: Tenure
    is_inferred: bool = False  # it has ended only as far as a past tense suggests


def timing(
    parse: Parse, site: Site, clause: Clause | None, ends: tuple[int, int], date: str | None, day_first: bool | None
) -> Timing:
    """`ends` are the positions of the holder and the other; `date` is that of the timeline entry."""
    said = _time_words(parse, site, clause, ends)
    tenure = read_tenure(said, day_first) if said else Tenure()
    dates = find_dates(said, day_first)
    point = dates[0].value if dates and not (tenure.since or tenure.until) else None
    marks = _marks(parse, site, clause, max(ends))
    change = _change(parse, site, clause)
    if change is Change.ENDS:
        return Timing(Tenure(None, tenure.until or tenure.since or point or date, True))
    if "over" in marks:
        return Timing(Tenure(None, tenure.until or tenure.since or point, True))
    is_current = clause is not None and clause.tense in (Tense.PRESENT, Tense.PERFECT) or "current" in marks
    if tenure.until:
        return Timing(Tenure(tenure.since, tenure.until, not is_current))
    is_former = "former" in marks and "current" not in marks
    if change is Change.STARTS:
        return Timing(Tenure(tenure.since or point or date), is_inferred=False)
    if is_former or said.lower().startswith("until") or _is_followed_by_until(parse, max(ends)) and not is_current:
        return Timing(Tenure(tenure.since or point, point, True))
    is_past = _is_past(parse, site, clause) and not is_current and not said.lower().startswith(("since", "ever since"))
    if is_past:  # a timeline tells everything in the past tense
        return Timing(Tenure(tenure.since or point, None, ended=not date), is_inferred=True)
    return Timing(Tenure(tenure.since or (point if not is_current else None)))


def event_date(
    parse: Parse, site: Site, clause: Clause | None, ends: tuple[int, int], day_first: bool | None
) -> str | None:
    """When something that cannot end took place."""
    dates = find_dates(_time_words(parse, site, clause, ends), day_first)
    return dates[0].value if dates else None


def _time_words(parse: Parse, site: Site, clause: Clause | None, ends: tuple[int, int]) -> str:
    tags = parse.tags
    last = max(*ends, site.at)
    found = []
    if (trailing := _TRAILING.match(tags, last + 1)) and trailing[1]:
        at = trailing.start(1)
        later = parse.clause_at(at)
        if later is None or later.verb <= last:
            found = [at]
    if not found:
        start = clause.group if clause and clause.verb <= site.at else site.start
        first_name = next((at for at in range(site.at + 1, last) if tags[at] == "E"), last)
        found = [at for at in range(start, first_name) if tags[at] == "T"][-1:]
    if not found and (clause is None or clause.kind is Kind.MAIN):
        start = min(clause.start, site.start) if clause else site.start
        if fronted := _FRONTED.search(tags, max(0, start - 16), start):
            found = [fronted.start(1)]
    return " ".join(parse.text[parse.chunks[at].start : parse.chunks[at].end] for at in found)


def _marks(parse: Parse, site: Site, clause: Clause | None, last: int) -> set[str]:
    start = site.start
    while parse.tag(start - 1) in "ad" or parse.tags[max(0, start - 2) : start] == "ko":
        start -= 1
    marks = marks_between(parse, start, site.at)
    if clause:
        marks |= marks_between(parse, clause.group, clause.verb + 2, "a")
        marks |= marks_between(parse, clause.start - 2, clause.group, "a") & {"former", "current"}
        marks |= marks_between(parse, clause.verb, clause.end, "a") & {"over"}
        if clause.tense is Tense.PRESENT and clause.verb == site.at:
            marks.discard("former")
        if clause.governor and parse.chunks[clause.governor.verb].word.text == "used":
            marks.add("former")
    return marks | marks_between(parse, last + 1, last + 2, "a") & {"former", "current", "over"}


def _change(parse: Parse, site: Site, clause: Clause | None) -> Change:
    """Whether the cue, or the verb that it hangs on, says that the tie starts or ends."""
    if site.cue.change is not Change.NONE or clause is None:
        return site.cue.change
    verb = clause if clause.verb != site.at else clause.governor
    if verb is None or verb.verb > site.at and parse.tags[verb.verb] != "G":
        return Change.NONE
    word = parse.chunks[verb.verb].word
    is_purpose = verb is clause.governor and parse.tag(clause.group - 1) == "t" and word.lemma != "cease"
    if "stopping" in word.marks and not is_purpose:
        return Change.ENDS
    return Change.STARTS if "beginning" in word.marks or (is_purpose and word.text != "used") else Change.NONE


def _is_past(parse: Parse, site: Site, clause: Clause | None) -> bool:
    if clause is None:
        return parse.tag(site.start - 1) == "c" and parse.chunks[site.start - 1].word.text == "after"
    if clause.tense is Tense.NONE and clause.kind is Kind.PARTICIPLE and not clause.passive:
        opener = parse.chunks[clause.group - 1].word.text if clause.group else ""
        return opener == "after" or (clause.sibling is not None and _is_past_state(parse, clause.sibling))
    return clause.tense is Tense.PAST


def _is_past_state(parse: Parse, clause: Clause) -> bool:
    word = parse.chunks[clause.verb].word
    return clause.tense is Tense.PAST and (word.tag == "b" or word.lemma in ("work", "serve", "spend"))


def _is_followed_by_until(parse: Parse, last: int) -> bool:
    return any(chunk.word.text in ("until", "till") for chunk in parse.chunks[last + 1 : last + 4])
