"""Why a statement is not a fact: it is negated, planned, rumoured, asked or supposed."""

import re

from extractors.prose.clauses import Clause, Kind, Parse, Tense
from extractors.prose.inflect import VerbForm
from extractors.prose.lexicon import Change
from extractors.prose.sites import Site

NEGATED = "negated"
PLANNED = "a plan, not yet a fact"
RUMOURED = "a rumour or belief"
PAST = "no longer so"
ASKED = "a question"
SUPPOSED = "conditional"
STANDBY = "only a stand-in"
INFORMAL = "said to be informal"

_REASONS = {"negation": NEGATED, "rumour": RUMOURED, "condition": SUPPOSED, "plan": PLANNED}
_QUESTION = re.compile(r"""\?["'”’)\s]{0,4}$""")
_HEDGING = re.compile(r"[^,;ECnz]{0,6}z[dxa]{1,3}|[,<]?a{1,2}(?=[,;>])")
_REMARK = re.compile(r",?[c;]([^,;C]{1,8}?)b[dxa]{1,3}")
_CONDITIONS = frozenset(("if", "unless", "whether", "in case", "assuming", "provided that", "suppose"))


def marks_between(parse: Parse, start: int, end: int, tags: str = "") -> set[str]:
    """The marks of the words in a stretch, or of those with one of `tags`."""
    marks: set[str] = set()
    for chunk in parse.chunks[start if start > 0 else 0 : end]:
        if not tags or chunk.tag in tags:
            marks |= chunk.word.marks
    return marks


def doubt(parse: Parse, site: Site, clause: Clause | None, other: int, *, can_end: bool) -> str | None:
    """The reason to withhold what a cue says of `other`, if there is one. `clause` is the one that says it."""
    is_question = "?" in parse.text and _QUESTION.search(parse.text)
    if clause and is_question:
        return ASKED
    if "hedge" in parse.marks and _is_hedged(parse, site, other):
        return INFORMAL
    if site.cue.kind == "role" and site.start < site.at and "standby" in parse.chunks[site.at - 1].word.marks:
        return STANDBY
    if site.at != site.start or not clause or clause.verb != site.at:
        marks = marks_between(parse, site.start, site.at)
        if not clause:
            if is_question and not parse.clauses:
                return ASKED
            start = site.start
            while parse.tags[start - 1] in "ad":
                start -= 1
            marks |= marks_between(parse, start, site.start)
        if reason := _reason(marks - {"condition"}):
            return reason
    near = parse.chunks[max(0, site.start - 1) : other + 2] if other > site.at and "condition" in parse.marks else ()
    if any(chunk.word.text == "or" for chunk in near):
        return (clause and clause_doubt(parse, clause)) or SUPPOSED
    if site.cue.kind == "noun" and _comes_to_nothing(parse, site, can_end):
        return PLANNED
    if not clause or has_lapsed(parse, clause):
        return None
    is_underway = parse.chunks[clause.verb].word.form & VerbForm.GERUND and clause.tense in (Tense.PRESENT, Tense.PAST)
    if is_underway and (
        site.cue.change is not Change.NONE
        or marks_between(parse, clause.verb, clause.verb + 1) & {"beginning", "stopping"}
    ):
        return PLANNED
    if clause.verb < site.start and "negation" in marks_between(parse, clause.verb, site.start, "a"):
        return _reason(marks_between(parse, clause.verb, clause.end, "a"))
    return clause_doubt(parse, clause)


def has_lapsed(parse: Parse, clause: Clause) -> bool:
    """Whoever "has not worked there since 2020" once did."""
    if clause.tense is not Tense.PERFECT or not any(
        each.word.text in ("not", "n't", "n’t") for each in parse.chunks[clause.group : clause.verb]
    ):
        return False
    times = (each for each in parse.chunks[clause.verb : clause.end] if each.tag == "T")
    return any(parse.text.startswith("since", each.start) for each in times)


def _comes_to_nothing(parse: Parse, site: Site, can_end: bool) -> bool:
    verb = parse.predicate_of(site.at)
    if verb is None:
        return False
    marks = parse.chunks[verb.verb].word.marks
    return ("failing" in marks and not (can_end and "stopping" in marks)) or clause_doubt(parse, verb) is not None


def _is_hedged(parse: Parse, site: Site, other: int) -> bool:
    """In "informally advises Tolvex", "as an informal advisor" and "advises Tolvex, though that is informal"."""
    start = site.own_clause.group if site.own_clause else site.start
    end = max(site.at, other) + 1
    if aside := _HEDGING.match(parse.tags, end):
        end = aside.end()
    elif (remark := _REMARK.match(parse.tags, end)) and "tie" in marks_between(parse, *remark.span(1)):
        end = remark.end()
    return "hedge" in marks_between(parse, start, end)


def clause_doubt(parse: Parse, clause: Clause) -> str | None:
    if clause.is_imperative:
        return PLANNED
    if not parse.marks.isdisjoint(_REASONS):
        if reason := _reason(_own_marks(parse, clause)):
            return reason
        floor = parse.tags.rfind(";", 0, clause.verb) + 1
        if clause.kind is not Kind.RELATIVE and "rumour" in marks_between(parse, floor, clause.verb):
            return RUMOURED
        if _is_supposed(parse, clause, floor):
            return SUPPOSED
    if clause.governor:
        return _governed_doubt(parse, clause, clause.governor)
    if clause.sibling and _shares_auxiliaries(parse, clause, clause.sibling):
        return clause_doubt(parse, clause.sibling)
    return _reported_doubt(parse, clause.sibling or clause)


def _own_marks(parse: Parse, clause: Clause) -> set[str]:
    verb_end = clause.verb + 1
    while parse.tags[verb_end] == "a":
        verb_end += 1
    marks = marks_between(parse, clause.group, verb_end, "abhm")
    marks |= marks_between(parse, clause.start - 1, clause.group, "adp") & {"negation", "rumour", "plan"}
    if clause.kind is Kind.PARTICIPLE or clause.sibling:
        marks |= marks_between(parse, clause.group - 1, clause.group, "pn") & {"negation"}
    comma = parse.tags.find(",", verb_end, clause.end)
    tail = marks_between(parse, verb_end, clause.end if comma < 0 else comma, "a")
    marks |= tail & {"over", "rumour"} if clause.tense is Tense.PAST else tail & {"over", "rumour", "plan"}
    return marks | (marks_between(parse, clause.end - 3, clause.end, "a") & {"rumour"})


def _reason(marks: set[str]) -> str | None:
    if "over" in marks:  # "does not work there any more" says that it once held
        marks = marks - {"negation"}
    return next((reason for mark, reason in _REASONS.items() if mark in marks), None) if marks else None


def _is_supposed(parse: Parse, clause: Clause, floor: int) -> bool:
    """A clause under "if" is supposed, and so is a present-tense one that depends on it."""
    for at in range(floor, parse.tags.find(";", clause.verb)) if "c" in parse.tags else ():
        if parse.tags[at] == "c" and parse.chunks[at].word.text in _CONDITIONS:
            if at < clause.verb and "," not in parse.tags[at : clause.verb]:
                return True
            is_main = clause.kind is Kind.MAIN and clause.tense is Tense.PRESENT
            if (
                is_main
                and at == clause.end - 1
                and parse.tags[at - 1] != ","
                and parse.chunks[at].word.text != "whether"
            ):
                return True
    return False


def _shares_auxiliaries(parse: Parse, clause: Clause, sibling: Clause) -> bool:
    """In "will join Tolvex and lead sales", "will" covers both."""
    if set(parse.tags[clause.group : clause.verb + 1]) & set("bhm") or parse.tags[clause.group - 1] == ";":
        return False
    form = parse.chunks[clause.verb].word.form
    if clause.kind is Kind.PARTICIPLE and form & VerbForm.GERUND:
        return clause_doubt(parse, sibling) != NEGATED
    return bool(form & parse.chunks[sibling.verb].word.form & (VerbForm.BASE | VerbForm.GERUND)) or (
        parse.chunks[clause.group - 1].word.text in ("or", "nor")
    )


def _governed_doubt(parse: Parse, clause: Clause, governor: Clause) -> str | None:
    is_gerund = parse.chunks[clause.verb].word.form & VerbForm.GERUND
    marks = parse.chunks[governor.verb].word.marks
    if not marks.isdisjoint(("continuing", "stopping") if is_gerund else ("achieving",)):
        return clause_doubt(parse, governor)
    return RUMOURED if "rumour" in marks else PLANNED


def _reported_doubt(parse: Parse, clause: Clause) -> str | None:
    """What somebody only thinks, denies or hopes is no fact, and neither is what they did not say."""
    if clause.kind is not Kind.MAIN and parse.tags[clause.start] != "w":
        return None
    before = parse.clause_at(clause.start - 1) if clause.start else None
    if before is None or before is clause or set(parse.tags[before.verb + 1 : clause.start]) - set("awExd"):
        return None
    if clause.kind is Kind.RELATIVE and not clause.antecedent:
        return None
    if "doubting" in parse.chunks[before.verb].word.marks:
        return RUMOURED
    return clause_doubt(parse, before) if clause.kind is Kind.MAIN else None
