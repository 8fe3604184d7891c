"""Turns a label's meanings and values into claims, weighing the notes beside the values."""

import re
from itertools import product

from extractors.dates import find_dates, parse_date
from extractors.identity import text_of
from extractors.model import THIS_PAGE, Claim, Form, Node, Note, Ref, Stance, Strength
from extractors.names import field_key
from extractors.parts import Part
from extractors.passages import one_line
from extractors.schema import Relation, Schema
from extractors.structure.labels import Meaning, relations_of_role, value_types
from extractors.structure.notes import (
    LINK,
    LONGEST_NOTE,
    ambiguous_date,
    doubt_in,
    is_outsider,
    says_it_is_over,
    stints_in,
    tenure_in,
    titles_in,
)
from extractors.structure.rules import Rule
from extractors.structure.values import Value, read_values
from extractors.structure.wording import WORDING

_UNDECLARED = Relation(can_end=True)
_PREDECESSOR = re.compile(rf"\b(?:previously|formerly|was|(?:took|taking) over from):? (?:the )?({LINK}+)", re.I)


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
            for meaning in meanings:
                note = value.note[:LONGEST_NOTE] + meaning.note
                source, target = (value.ref, subject) if meaning.inverse else (subject, value.ref)
                for name, stint in product(self._by_roles(meaning.relation, note), stints_in(note) if note else [""]):
                    claim = Claim(source, name, target, line, said, rule, Strength.STRUCTURED, as_of=as_of)
                    self._qualify(claim, meaning, value, stint, part)
                    self.keep(claim)

    def _by_roles(self, name: str, note: str) -> list[str]:
        """Among a company's people, one who is marked as its adviser or investor is that, and not on its staff."""
        if name != WORDING.tenure.relation or not note:
            return [name]
        job = self._relation(name)
        named = [each for title in titles_in(note) for each in relations_of_role(title, self.schema)]
        alike = [each for each in dict.fromkeys(named) if self._relation(each).targets == job.targets]
        if name not in alike and any(name in self._relation(each).implies for each in alike):
            alike.append(name)  # so that it keeps the note's dates
        return alike or ([] if is_outsider(note) else [name])

    def _qualify(self, claim: Claim, meaning: Meaning, value: Value, note: str, part: Part) -> None:
        claim.stance, claim.needs_types = meaning.stance, meaning.typed
        claim.explicit = claim.reversible = meaning.explicit
        claim.source_types, claim.target_types = (meaning.only, ()) if meaning.inverse else ((), meaning.only)
        relation, is_struck = self._relation(claim.relation), part.is_struck(value.start)
        is_past = meaning.ended or value.ended or (bool(note) and says_it_is_over(note))
        claim.ended = relation.can_end and (is_past or is_struck)
        if note:
            self.set_time(claim, note)
        if meaning.stance is Stance.WITHHELD:
            claim.reason = "the label does not say that it came about"
        elif part.done is False:
            self.withhold(claim, "its box is not ticked")
        elif doubt := doubt_in(note) if note else None:
            self.withhold(claim, f"the note beside it says {doubt!r}")
        elif not relation.can_end and (is_struck or (is_past and not relation.targets and not relation.succession)):
            self.withhold(claim, "it is crossed out or marked as past")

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
