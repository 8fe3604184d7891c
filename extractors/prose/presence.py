"""Who was there, on the page of an event: whoever spoke or acted in its running text, and is not said to be absent."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractors.blocks import Block
from extractors.prose.clauses import Clause, Kind, Parse, Tense
from extractors.prose.referents import Sentence
from extractors.prose.stance import clause_doubt, marks_between
from extractors.prose.tags import NOUNS

ABSENT = "said to be absent"

_ELSEWHEN = re.compile(
    r"\b(?:previously|yesterday|ago|originally|the (?:day|night|week) before"
    r"|(?:before|after|ahead of) the (?:meeting|call)"
    r"|(?:last|next|previous) (?:time|week|month|quarter|year|meeting)|earlier (?:this|in the) (?:week|month|year))\b"
)
_NOT_A_RECORD = re.compile(
    r"action|next step|follow.?up|to.?do|regret|apolog|absent|background|context|agenda|pre.?read", re.IGNORECASE
)
_ROLL_CALL = re.compile(
    r"(?:present|attending|attendance|attendees|room|table|call|line|there|here|audience|side|panel|"
    r"joining(?: \w+){0,2}|\bus\W?)\s?$|^(?:it|that|we)\s?$",
    re.IGNORECASE,
)
_NAMES_ALONE = re.compile(r"(?:[dxkT]{1,4}[:,])?a?(?=[EC](?:<[^>]{1,8}>|p[EC])?[,n])")
_COMPANY = re.compile(r"[:pt](?=E(?:,E|,?nE))")
_MINUTES = re.compile(r"^(?:The )?(?:[Nn]otes|[Mm]inutes)(?: (?:were )?(?:taken|kept))?$")
_NOT_THERE = ("absence", "negation", "plan", "rumour", "condition")
_WITH_OTHERS = ("between", "with", "alongside")


class Witness(NamedTuple):
    """A chunk that names someone present, or someone absent with the reason."""

    at: int
    reason: str = ""
    is_stated: bool = False  # the text says that they came, and does not only show them acting


def is_record(block: Block) -> bool:
    """Whether the block tells what happened at the event, and not before or after it."""
    return block.date in (None, block.subject.date) and not _NOT_A_RECORD.search(block.heading)


def witnesses(sentence: Sentence) -> Iterator[Witness]:
    parse = sentence.parse
    if _ELSEWHEN.search(sentence.text.lower()):
        clauses = [clause for clause in parse.clauses if not _ELSEWHEN.search(_words_of(parse, clause).lower())]
    else:
        clauses = parse.clauses
        yield from (Witness(at) for start in _parties(sentence) for at in parse.list_from(start, parse.tags, ()))
    for clause in clauses:
        subject = [at for at in clause.subject or [] if at >= 0 and parse.chunks[at].ref]
        named = _named_by(sentence, clause)
        if not (subject or named):
            continue
        if _says_absent(parse, clause):
            yield from (Witness(at, ABSENT) for at in subject)
        elif clause_doubt(parse, clause) is None:
            yield from (Witness(at, is_stated=parse.tags[clause.verb] == "b") for at in named)
            if subject and _is_witnessed(sentence, clause):
                is_stated = (
                    clause.tense is Tense.PAST
                    and "entering" in parse.chunks[clause.verb].word.marks
                    and parse.tags[clause.verb + 1] not in "dE"
                )
                yield from (Witness(at, is_stated=is_stated) for at in subject)


def _words_of(parse: Parse, clause: Clause) -> str:
    """The clause, with whatever opens the sentence if it is the first."""
    start = 0 if clause is parse.clauses[0] else parse.chunks[clause.start].start
    return parse.text[start : parse.chunks[clause.end - 1].end]


def _says_absent(parse: Parse, clause: Clause) -> bool:
    word = parse.chunks[clause.verb].word
    if "negation" in marks_between(parse, clause.group, clause.verb + 2, "am"):
        return "arriving" in word.marks or "presence as a state" in word.marks
    if "absence" in word.marks:
        if clause.governor and clause.governor.verb == clause.verb - 1:
            return False  # "burned out"
        return parse.tags[clause.verb + 1] not in "dxt" or "absence as a state" in word.marks  # not "missed the start"
    tail = parse.chunks[clause.verb + 1 : min(clause.end, clause.verb + 7)]
    is_copula = parse.tags[clause.verb] == "b"
    absences = [
        chunk for chunk in tail if "absence" in chunk.word.marks and "absence as a state" not in chunk.word.marks
    ]
    return any(is_copula or chunk.tag in NOUNS for chunk in absences)


def _is_witnessed(sentence: Sentence, clause: Clause) -> bool:
    """What someone had said, or is said to have said, happened elsewhere."""
    parse = sentence.parse
    word = parse.chunks[clause.verb].word
    # The opening paragraph is where notes say who came, in any words at all.
    is_scene = (
        sentence.block is sentence.context.first_block and clause.kind is Kind.MAIN and clause.tense is Tense.PAST
    )
    is_scene = is_scene and not (
        word.verb_cues or word.tag or word.marks & {"remote", "absence", "beginning", "stopping"}
    )
    if (
        not (is_scene or "presence" in word.marks)
        or clause.governor
        or (clause.passive and "presence as a state" not in word.marks)
    ):
        return False
    if clause.tense is Tense.PERFECT or parse.chunks[clause.group].word.text == "had":
        return False
    has_named_object = word.verb_cues and "E" in parse.tags[clause.verb + 1 : clause.verb + 3]
    if has_named_object and (clause.tense is Tense.PRESENT or parse.chunks[clause.verb + 1].is_link):
        return False  # "leads the Platform team", "joined Tolvex"
    if parse.tags[clause.start] == "w" and clause.tense is Tense.PRESENT:
        return False
    before = parse.clause_at(clause.start - 1) if clause.start else None
    between = parse.tags[before.verb + 1 : clause.start] if before and before is not clause else ";"
    return parse.tags[clause.start] == "w" or (bool(set(between) - set("awE")) and parse.tags[clause.start - 1] != "w")


def _named_by(sentence: Sentence, clause: Clause) -> list[int]:
    """Those whom a clause puts in the room: "present were A and B", "chaired by A", "met with A", "we had A"."""
    parse = sentence.parse
    verb, after = parse.chunks[clause.verb], clause.verb + 1
    while parse.tags[after] == "a":
        after += 1
    following = parse.chunks[after].word.text if after < len(parse.chunks) else ""
    if "meeting" in verb.word.marks:
        return parse.list_from(after + (following == "with"), parse.tags, ())
    if following == "by" and _MINUTES.search(parse.text, 0, verb.end):
        return parse.list_from(after + 1, parse.tags, ())
    if "convening" in verb.word.marks and following == "by":
        is_event = not any(at >= 0 and parse.chunks[at].is_link for at in clause.subject or [])
        return parse.list_from(after + 1, parse.tags, ()) if is_event or "arriving" in verb.word.marks else []
    if verb.tag in "bhI" and (clause.tense is Tense.PAST or verb.tag == "b"):
        opener = parse.text[parse.chunks[clause.start].start : verb.start]
        names = parse.list_from(after, parse.tags, ())
        is_vague = len(opener) < 6 and len(names) < 2  # "it was Ila's fault"
        if not is_vague and _ROLL_CALL.search(opener or parse.text[max(0, verb.start - 40) : verb.start]):
            return names
    return []


def _parties(sentence: Sentence) -> Iterator[int]:
    """Where a list of those present starts: "a call between A and B", or a first sentence that only names them."""
    parse, node = sentence.parse, sentence.block.subject
    for at, chunk in enumerate(parse.chunks[1:], 1):
        if chunk.word.text in _WITH_OTHERS:
            clause = parse.clause_at(at)
            is_event = node.type in parse.chunks[at - 1].word.types and (
                clause is None or parse.tags[clause.verb] == "b"
            )
            is_beside = chunk.word.text == "alongside" and clause is not None and _is_witnessed(sentence, clause)
            if (is_event and "plan" not in marks_between(parse, 0, at)) or is_beside:
                yield at + 1
    opens_page = sentence.block is sentence.context.first_block and not sentence.block.is_item
    if opens_page and not parse.clauses and parse.tags.startswith("pE") and parse.chunks[0].word.text == "with":
        yield 1
    if opens_page and parse.clauses and marks_between(parse, 0, len(parse.chunks)).isdisjoint(_NOT_THERE):
        yield from (each.end() for each in _COMPANY.finditer(parse.tags) if _brings_company(sentence, each.start()))
    found = _NAMES_ALONE.match(parse.tags) if opens_page and not parse.clauses else None
    if found and marks_between(parse, 0, len(parse.chunks)).isdisjoint(("absence", "negation", "plan")):
        yield found.end()


def _brings_company(sentence: Sentence, at: int) -> bool:
    """Whether the list after `at` shares the scene: "Ila hosted, with A and B", "presented to", "we were three:"."""
    parse = sentence.parse
    clause = parse.clause_at(at)
    if clause is None or clause.tense is not Tense.PAST or parse.tags[clause.verb + 1 : at] not in ("", ",", "x"):
        return False
    if parse.tags[at] == ":":
        return parse.tags[clause.verb] == "b" and parse.chunks[clause.start].word.text == "we"
    return parse.chunks[at].word.text in ("with", "to") and (
        "presence" in parse.chunks[clause.verb].word.marks and parse.tags[at - 1] != "x" and not clause.passive
    )
