"""Who was there, on the page of an event: whoever spoke or acted in its running text, and is not said to be absent."""

import re
from collections.abc import Iterator

from extractors.prose.clauses import PAGE, Clause, Kind, Parse, Tense
from extractors.prose.referents import Sentence
from extractors.prose.stance import NEGATED, clause_doubt, marks_between
from extractors.prose.tags import NOUNS

ABSENT = "said to be absent"

_ELSEWHEN = re.compile(
    r"\b(?:previously|earlier|yesterday|ago|(?:last|next) (?:time|week|month|quarter|year|meeting)|before the|after the)\b",
    re.IGNORECASE,
)
_NOT_A_RECORD = re.compile(
    r"action|next step|follow.?up|to.?do|regret|apolog|absent|background|context|agenda", re.IGNORECASE
)
_COMPANY = re.compile(r"[pt]")


def is_record(sentence: Sentence) -> bool:
    """Whether the block tells what happened at the event, and not before or after it."""
    block = sentence.block
    return block.date in (None, block.subject.date) and not _NOT_A_RECORD.search(block.heading)


def witnesses(sentence: Sentence) -> Iterator[tuple[int, str | None]]:
    """Each chunk that names someone present, or someone absent with the reason."""
    parse = sentence.parse
    is_elsewhen = _ELSEWHEN.search(sentence.text) is not None
    for clause in parse.clauses:
        subject = [at for at in clause.subject or [] if at != PAGE]
        marks = parse.chunks[clause.verb].word.marks
        reason = clause_doubt(parse, clause)
        if _says_absent(parse, clause, reason):
            yield from ((at, ABSENT) for at in subject)
        elif reason is None and not is_elsewhen and "presence" in marks and _is_witnessed(parse, clause):
            yield from ((at, None) for at in subject)
    for start in _party_lists(sentence):
        yield from ((at, None) for at in parse.list_from(start, parse.tags, ()))


def _says_absent(parse: Parse, clause: Clause, reason: str | None) -> bool:
    word = parse.chunks[clause.verb].word
    has_object = parse.tags[clause.verb + 1] in "dx" and parse.tags[clause.verb + 2] != "o"
    if reason == NEGATED or "negation" in marks_between(parse, clause.group, clause.verb, "a"):
        return word.lemma in ("attend", "join", "come", "make it", "show", "dial") or (
            "presence" in word.marks and not word.lemma
        )
    if "absence" in word.marks:
        return not has_object
    tail = parse.chunks[clause.verb + 1 : min(clause.end, clause.verb + 7)]
    return any(
        "absence" in chunk.word.marks and (chunk.tag in NOUNS or parse.tags[clause.verb] == "b" or chunk.tag == "a")
        for chunk in tail
    )


def _is_witnessed(parse: Parse, clause: Clause) -> bool:
    """What someone had said, or is said to have said, happened elsewhere."""
    word = parse.chunks[clause.verb].word
    if clause.governor or (clause.passive and word.lemma) or parse.chunks[clause.group].word.text == "had":
        return False
    if clause.kind is Kind.RELATIVE or clause.tense is Tense.PERFECT:
        return False
    before = parse.clause_at(clause.start - 1) if clause.start else None
    is_reported = (
        before is not None and before is not clause and not set(parse.tags[before.verb + 1 : clause.start]) - set("awE")
    )
    return not is_reported and parse.tag(clause.start - 1) != "w"


def _party_lists(sentence: Sentence) -> Iterator[int]:
    """Where a list of those present starts: "a call between A and B", "in the room were A and B", "joined by A"."""
    parse, node = sentence.parse, sentence.block.subject
    chunks = parse.chunks
    for at, chunk in enumerate(chunks[:-1]):
        if chunk.word.text in ("between", "with") and at and not _ELSEWHEN.search(sentence.text):
            before = chunks[at - 1]
            clause = parse.clause_at(at)
            is_event = node.type in before.word.types and (clause is None or parse.tags[clause.verb] == "b")
            is_meeting = clause is not None and clause.verb == at - 1 and before.word.lemma in ("meet", "catch up")
            if is_event or (is_meeting and clause and clause_doubt(parse, clause) is None):
                yield at + 1
    for clause in parse.clauses:
        verb = chunks[clause.verb]
        if clause_doubt(parse, clause) is not None:
            continue
        opener = parse.text[: chunks[clause.group].start].strip().lower()
        if verb.tag == "b" and _is_roll_call(opener):
            yield clause.verb + 1
        elif verb.word.lemma == "meet" and parse.tags[clause.verb + 1] == "E" and not _ELSEWHEN.search(sentence.text):
            yield clause.verb + 1
        elif clause.passive and "presence" in verb.word.marks and parse.tags[clause.verb + 1] == "y":
            if verb.word.lemma in ("join", "present", "represent", "open", "lead", "chair", "host", "facilitate"):
                yield clause.verb + 2


def _is_roll_call(opener: str) -> bool:
    return bool(
        re.search(
            r"(?:present|attending|attendance|room|table|call|line|there|joining(?: \w+){0,2}|\bus\W?)$", opener[-40:]
        )
    )
