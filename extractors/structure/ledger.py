"""Turns a label's meanings and values into claims, weighing the notes beside the values."""

import re

from extractors.dates import find_dates, parse_date
from extractors.identity import text_of
from extractors.markdown import Part
from extractors.model import THIS_PAGE, Claim, Form, Node, Note, Ref, Stance, Strength
from extractors.names import field_key
from extractors.passages import one_line
from extractors.schema import Relation, Schema
from extractors.structure.labels import Meaning, value_types
from extractors.structure.notes import LINK, LONGEST_NOTE, ambiguous_date, doubt_in, says_it_is_over, tenure_in
from extractors.structure.rules import Rule
from extractors.structure.values import Value, read_values
from extractors.structure.wording import WORDING

_UNDECLARED = Relation(can_end=True)
_PREDECESSOR = re.compile(rf"\b(?:previously|formerly|was|(?:took|taking) over from):? (?:the )?({LINK}+)", re.I)


def ref_to(node: Node) -> Ref:
    return Ref(Form.SELF, "", node.anchor) if node.anchor else THIS_PAGE


class Ledger:
    """The structured claims of one page, and its warnings."""

    def __init__(self, page: Node, schema: Schema, day_first: bool | None) -> None:
        self.page = page
        self.schema = schema
        self.day_first = day_first
        self.claims: list[Claim] = []
        self.warnings: list[Note] = []

    def values(
        self, part: Part, meanings: tuple[Meaning, ...], *, strict: bool = False, any_case: bool = False
    ) -> list[Value]:
        """The values in `part`, read as suits what they are values of. An undeclared relation takes links alone."""
        if not meanings:
            return []
        relation = self._relation(meanings[0].relation)
        if relation is _UNDECLARED:
            return [value for value in read_values(part, strict=True) if value.ref.form is not Form.VALUE]
        types = value_types(meanings[0], self.schema)
        numbers = not types and (bool(self.page.numbers) or relation.succession)
        values = read_values(part, people=types == ("person",), numbers=numbers, strict=strict, any_case=any_case)
        before = _PREDECESSOR.search(values[0].note) if relation.can_end and len(values) == 1 else None
        if before and len(before[1]) == values[0].note.count(LINK):
            last = part.links[-1]
            values.append(Value(last.ref, last.start, last.end, ended=True))
        return values

    def add(
        self,
        subject: Ref,
        meanings: tuple[Meaning, ...],
        values: list[Value],
        part: Part,
        said: str,
        rule: Rule,
        as_of: str | None = None,
    ) -> None:
        """Claim each meaning for each value. `part` holds the values, and `said` is the evidence."""
        said, line, counted = one_line(said), part.line, 0
        for value in values:
            line += part.text.count("\n", counted, value.start)
            counted = value.start
            note, is_struck = value.note[:LONGEST_NOTE], part.is_struck(value.start)
            for meaning in meanings:
                source, target = (value.ref, subject) if meaning.inverse else (subject, value.ref)
                claim = Claim(source, meaning.relation, target, line, said, rule, Strength.STRUCTURED, meaning.stance)
                claim.needs_types, claim.as_of = meaning.typed, as_of
                claim.explicit = claim.reversible = meaning.explicit
                relation = self._relation(meaning.relation)
                is_past = meaning.ended or value.ended or says_it_is_over(note)
                claim.ended = relation.can_end and (is_past or is_struck)
                if note:
                    self.set_time(claim, note)
                if meaning.stance is Stance.WITHHELD:
                    claim.reason = "the label does not say that it came about"
                elif part.done is False:
                    self.withhold(claim, "its box is not ticked")
                elif doubt := doubt_in(note) if note else None:
                    self.withhold(claim, f"the note beside it says {doubt!r}")
                elif not relation.can_end and (
                    is_struck or (is_past and not relation.targets and not relation.succession)
                ):
                    self.withhold(claim, "it is crossed out or marked as past")
                self.keep(claim)

    def withhold(self, claim: Claim, reason: str) -> None:
        if claim.stance is Stance.ASSERTED:
            claim.stance, claim.reason = Stance.WITHHELD, reason

    def keep(self, claim: Claim) -> None:
        """Nobody came to a cancelled meeting. A rejected record replaces nothing, though it can be replaced."""
        is_void = self.page.status in WORDING.void_statuses.get(claim.relation, ())
        if is_void and (claim.source if self._relation(claim.relation).succession else claim.target) == THIS_PAGE:
            self.withhold(claim, f"the page's status is {self.page.status}")
        self.claims.append(claim)

    def set_time(self, claim: Claim, note: str) -> None:
        tenure, dates = tenure_in(note, self.day_first), find_dates(note, self.day_first)
        self.warnings += [ambiguous_date(claim.line, note[at.start : at.end]) for at in dates if at.ambiguous]
        if self._relation(claim.relation).can_end:
            claim.since, claim.until, claim.ended = tenure.since, tenure.until, claim.ended or tenure.ended
        else:  # what cannot end happens once
            claim.since = tenure.since or (dates[0].value if len(dates) == 1 and not tenure.until else None)

    def apply_tenure_fields(self) -> None:
        """`started`, `left` and `status: former` beside a single employer. Leaving ends the page's other ties too."""
        words = WORDING.tenure
        ties = [
            each for each in self.claims if each.source == THIS_PAGE and not (each.ended or each.as_of or each.since)
        ]
        jobs = [each for each in ties if each.relation == words.relation]
        if len({each.target for each in jobs}) != 1:
            return
        fields = {field_key(key): text_of(value) for key, value in self.page.fields.items()}
        since, until = (
            next(filter(None, (parse_date(fields.get(key, ""), self.day_first) for key in keys)), None)
            for keys in (words.since_keys, words.until_keys)
        )
        for claim in jobs:
            claim.since = since
        for claim in ties if until or self.page.status in words.ended_statuses else ():
            if claim.relation in words.ended_with:
                claim.until, claim.ended = until, True

    def _relation(self, name: str) -> Relation:
        return self.schema.relations.get(name, _UNDECLARED)
