"""Lines that name a relation outright: `- works_at [[Tolvex]]`, `- [[Ila]] not advises [[Quarn]]`."""

import re

from extractors.dates import parse_date
from extractors.model import Claim, Ref, Stance, Strength
from extractors.parts import Part
from extractors.passages import one_line
from extractors.schema import UNTYPED
from extractors.structure.labels import Meaning, label_key, meanings
from extractors.structure.ledger import Ledger
from extractors.structure.notes import LINK
from extractors.structure.rules import Rule
from extractors.structure.values import masked

_STATEMENT = re.compile(
    rf"(?:(?P<source>{LINK}++) )?(?:(?P<verb>(?i:not|started|ended)) )?\"?(?P<label>[^\W_][\w -]{{0,60}}?)\"? "
    rf"(?:@effective ?\[(?P<since>[\d-]*), ?(?P<until>[\d-]*)[)\]] )?"
    rf"(?P<targets>{LINK}++(?>(?:(?:,| and|, and) {LINK}++)*))(?: \((?P<note>.*)\))?(?>(?: #[\w/-]++)*)\.?"
)
_SNAKE_CASE = re.compile(r"[^\W_]+(?:_[^\W_]+)+")


def read_statement(part: Part, subject: Ref, ledger: Ledger, *, is_listed: bool, date: str | None) -> Stance | None:
    """Claim what the line states, if it is a statement. Any label counts when it `is_listed` under Relations."""
    found = _STATEMENT.fullmatch(masked(part).strip()) if part.links and not part.code else None
    if found is None or part.done is False or part.struck:
        return None
    verb, label = (found["verb"] or "").lower(), found["label"]
    key = label_key(label)
    is_name = key in ledger.schema.relations and (key != UNTYPED or bool(verb) or is_listed)
    # "Ila founded Tolvex" is for the prose grammar, which knows tense and voice.
    is_plain_sentence = found["source"] and not verb and "_" not in label and not found["note"] and not label.islower()
    is_denial = verb == "not" and label.islower() and " " not in label
    if is_plain_sentence or not (
        is_name or is_listed or is_denial or (_SNAKE_CASE.fullmatch(label) and label.islower())
    ):
        return None
    if is_listed and not is_name and found["source"] and " " in label:
        return None
    declared = [] if is_name else [each for each in meanings(label, None, ledger.schema) if not each.typed]
    meaning = declared[0] if declared and not is_denial else Meaning(key)
    if found["source"]:
        subject = part.links[0].ref
    stance = Stance.DENIED if verb == "not" else meaning.stance
    for link in part.links:
        if found.start("targets") <= link.start < found.end("targets"):
            source, target = (link.ref, subject) if meaning.inverse else (subject, link.ref)
            claim = Claim(
                source,
                meaning.relation,
                target,
                part.line,
                one_line(part.text),
                Rule.STATEMENT,
                Strength.STRUCTURED,
                stance,
            )
            claim.explicit = claim.reversible = label == key
            claim.as_of = date
            if found["note"] and stance is Stance.ASSERTED:
                ledger.set_time(claim, found["note"][:200])
            claim.since = parse_date(found["since"] or "") or claim.since or (date if verb == "started" else None)
            claim.until = parse_date(found["until"] or "") or claim.until or (date if verb == "ended" else None)
            claim.ended = claim.ended or verb == "ended" or bool(found["until"])
            ledger.claims.append(claim)
    return stance
