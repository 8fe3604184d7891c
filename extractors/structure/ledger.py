"""Turns a label's meanings and values into claims, weighing the notes beside the values."""

import re

from extractors.dates import Tenure, find_dates, read_tenure
from extractors.markdown import Part
from extractors.model import THIS_PAGE, Claim, Form, Node, Note, Ref, Stance, Strength
from extractors.passages import one_line
from extractors.schema import Relation, Schema
from extractors.structure.labels import Meaning, value_types
from extractors.structure.values import LINK, Value, read_values
from extractors.structure.wording import WORDING

_UNDECLARED = Relation()
_NOT_SO = re.compile(
    r"^[\W_]*(?:\w+\W+){0,3}?(absent|regrets|apologies|excused|declined|invited|invitee|tentative|no[- ]show|ooo|pto"
    r"|out sick|off sick|unable to|missed|skipped|planned|proposed|potential|prospective|possibl[ey]|maybe|probably"
    r"|rumou?red|pending|unconfirmed|tb[cd]|candidate|considering|considered|evaluating|passed|fell through|in talks"
    r"|cancell?ed|called off|rejected|future|incoming|upcoming|soon|someday|will join|to join|offer)\b"
    r"|^[\W_]*(?:(?:but|was|is|we|he|she|they|it|did|does|do|could|has|have)\s+){0,2}"
    r"(not|never|no(?=\W*$)|\w+n['’]t|cannot|would|might|sick|away|out(?=\W*$| of office)|on (?:leave|holiday|vacation))\b"
    r"|^[\s(]*(\?|[✗✘❌])",
    re.IGNORECASE,
)
_GONE = re.compile(
    r"\b(?:removed|dropped|handed (?:over|off)|moved (?:to|on)|transferred|inactive|not any ?more)\b", re.I
)
# In "Ila (ex-Quarn)" it is another tie that has ended.
_ANOTHER_TIE = re.compile(
    rf"\b(?i:ex|former|formerly|previously|was)[- :]+(?:(?:\w+ ){{0,2}}(?:at|on|with|of|in) )?(?:the )?"
    rf"(?:{LINK}|[A-Z][a-z]+\b(?<!Lead)(?<!Head)(?<!Manager)(?<!Engineer)(?<!Director))[^,;)]*"
)
_PREDECESSOR = re.compile(rf"\b(?:previously|formerly|was|took over from|taking over from):? (?:the )?(?={LINK})", re.I)
_LONGEST_NOTE = 300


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

    def values(self, part: Part, meanings: tuple[Meaning, ...], *, strict: bool = False) -> list[Value]:
        """The values in `part`, read as suits what they are values of."""
        types = value_types(meanings[0], self.schema)
        relation = self.schema.relations.get(meanings[0].relation, _UNDECLARED)
        numbers = not types and (bool(self.page.numbers) or relation.succession) and relation is not _UNDECLARED
        values = read_values(part, people=types == ("person",), numbers=numbers, strict=strict)
        if relation.can_end and len(values) == 1 and (before := _PREDECESSOR.search(values[0].note)):
            last = part.links[-1]
            if values[0].note.count(LINK) == last.end - last.start and before:
                values.append(Value(last.ref, last.start, last.end, ended=True))
        return values

    def add(
        self,
        subject: Ref,
        meanings: tuple[Meaning, ...],
        values: list[Value],
        part: Part,
        said: str,
        rule: str,
        as_of: str | None = None,
    ) -> None:
        """Claim each meaning for each value. `part` holds the values, and `said` is the evidence."""
        said, line, counted = one_line(said), part.line, 0
        for value in values:
            line += part.text.count("\n", counted, value.start)
            counted = value.start
            note = value.note[:_LONGEST_NOTE]
            struck = any(start <= value.start < end for start, end in part.struck[:50])
            for meaning in meanings:
                ends = (value.ref, subject) if meaning.inverse else (subject, value.ref)
                claim = Claim(ends[0], meaning.relation, ends[1], line, said, rule, Strength.STRUCTURED, meaning.stance)
                claim.needs_types, claim.as_of = meaning.typed, as_of
                claim.explicit = claim.reversible = meaning.explicit
                relation = self.schema.relations.get(meaning.relation, _UNDECLARED)
                claim.ended = relation.can_end and (meaning.ended or value.ended or struck)
                if note:
                    self.set_time(claim, note)
                if meaning.stance is Stance.WITHHELD:
                    claim.reason = "the label does not say that it came about"
                elif claim.stance is Stance.ASSERTED and (reason := self._doubt(claim, note, part)):
                    claim.stance, claim.reason = Stance.WITHHELD, reason
                elif not relation.can_end and (struck or (value.ended and not relation.sources)):
                    claim.stance, claim.reason = Stance.WITHHELD, "it is crossed out or marked as past"
                self.claims.append(claim)

    def set_time(self, claim: Claim, note: str) -> None:
        note = _ANOTHER_TIE.sub("", note)
        tenure = read_tenure(note, self.day_first)
        dates = find_dates(note, self.day_first)
        self.warnings += [ambiguous_date(claim.line, note[at.start : at.end]) for at in dates if at.ambiguous]
        relation = self.schema.relations.get(claim.relation, _UNDECLARED)
        if relation.can_end or relation is _UNDECLARED:
            claim.since, claim.until = tenure.since, tenure.until
            claim.ended = claim.ended or tenure.ended or _GONE.search(note) is not None
        elif tenure != Tenure() or len(dates) == 1:
            claim.since = tenure.since or (dates[0].value if dates and not tenure.until else None)

    def _doubt(self, claim: Claim, note: str, part: Part) -> str:
        if part.done is False:
            return "its box is not ticked"
        if self.page.status in WORDING.void_statuses.get(claim.relation, ()) and self._is_void(claim):
            return f"the page's status is {self.page.status}"
        for clause in re.split(r"[(;|]", note) if note else ():
            if (found := _NOT_SO.match(clause)) and not _GONE.search(clause):
                return f"the note beside it says {found[found.lastindex or 0]!r}"
        if not self.schema.relations.get(claim.relation, _UNDECLARED).targets and _GONE.match(note.lstrip(" (-—–")):
            return "" if claim.ended else "the note beside it says that it is over"
        return ""

    def _is_void(self, claim: Claim) -> bool:
        """A rejected record replaces nothing, but can itself be replaced."""
        return claim.source == THIS_PAGE or not self.schema.relations[claim.relation].succession


def ambiguous_date(line: int, spelled: str) -> Note:
    return Note(line, f"{spelled} could be day-first or month-first, so only its year is kept: write it as YYYY-MM-DD")
