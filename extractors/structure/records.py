"""How one record speaks of another: `Superseded by ADR-9`, `This RFC replaces [12](0012-x.md)`."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache

from msgspec.structs import replace

from extractors.blocks import Link
from extractors.links import ELSEWHERE
from extractors.model import Claim, Form, Node, Ref, Strength
from extractors.numbers import cited_number, path_number
from extractors.parts import Part
from extractors.passages import one_line, sentence_span
from extractors.structure.ledger import Ledger
from extractors.structure.notes import LINK
from extractors.structure.rules import Rule
from extractors.structure.values import masked
from extractors.structure.wording import WORDING

_KINDS = ("passive", "by_this", "plain_passive", "active", "plain_active")
_CUES = [(name, kind) for kind in _KINDS for name, words in WORDING.records.items() if getattr(words, kind)]
_CUE = re.compile(rf"\b(?:{'|'.join(f'({getattr(WORDING.records[name], kind)})' for name, kind in _CUES)})(?!\B\w)")
_REACH = 160

_RECORD = (
    r"(?:adr|rf[cd]|\w\w?[ei]p|erc|decision|record|proposal|doc|document|design|spec|specification|standard|one)s?"
)
_WHOLE = re.compile(rf"\b(?:{_RECORD}|approach) ")
_THIS = rf"(?:(?:this|the present|the current) (?:[\w-]+ ){{0,2}}?{_RECORD}|this)"
_DEGREE = r"in part|in full|partially|partly|largely|mostly|fully|completely|entirely"
_AUXILIARIES = (
    r"(?:(?:is|are|was|were|has|have|had|been|being|be|now|also|hereby|thus|therefore|effectively|since|later|then"
    rf"|subsequently|formally|officially|directly|will|an?|the|{_DEGREE}|not|never|does|do|did|\w+n['’]t|would|could"
    r"|should|may|might|to|aims|proposes|intends|intended|meant"
    r"|(?:\w+s|\w+ed|obsolete|builds (?:up)?on),? and),? ){0,7}$"
)
_NO_SUBJECT = re.compile(rf"(?:^[\W\d_]*+|(?:[:(\[|\]—–;]|\s-|\d)[\W_]*+|^\W*+\w+(?:,| and| but) ){_AUXILIARIES}")
_THIS_SUBJECT = re.compile(rf"(?:\b{_THIS}|(?:^\W*+|[,:;] |\b(?:and|but|that|so) )(?:it|we)),? {_AUXILIARIES}")
_LINK_SUBJECT = re.compile(rf"{LINK}[\"”'\]]?(,? (?:which|that)|:| [-–—]| \([^()]*\))? [(\[]?{_AUXILIARIES}")
_LISTED_SUBJECT = re.compile(rf"[^\w{LINK}]*+{LINK}++[^{LINK}]{{1,120}}(?:[(\[]| [-–—] ){_AUXILIARIES}")
_PARTICIPLE = re.compile(rf"\W*+(?:we|this)\b[^{LINK}]*, (?:thereby |thus |(?:{_DEGREE}) )?$")
_PART_OF_THIS = re.compile(rf"^\W*(?:this|these)\b|\b{_THIS}\b|\b(?:here|below|above)\b")
_ASIDE = re.compile(r"\([^()]*\) ?")
# A template's choice of statuses, left in.
_OPTIONS = re.compile(r"\w ?\| ?[^|]+\|.*\| ?$|(?:proposed|draft) ?[|/] ?\w+ ?[|/].*$")

_DESCRIBED = r"(?:[\w'’-]+ ){1,8}?(?:in|of|from|by) "
_BEFORE_OBJECT = re.compile(
    rf"[ :*\"“'(\[—–-]*+(?:(?:both|all of|parts? of|some of|by|{_DEGREE}),? ){{0,3}}(?:and (?:\w+s|expands on) )?"
    r"(?:(?:the|our|an?|that|those) )?(?:(?:following(?::|(?= [a-z]))|earlier|previous|older|old|original"
    r"|prior|newer|new|later|existing) )?"
    rf"(?:(?P<noun>{_RECORD})[,:]? |(?P<described>{_DESCRIBED}))??[\"“'(\[]?(?={LINK}|#?\d|(?:adr|rfc)-?\d)"
)
_BETWEEN_OBJECTS = re.compile(
    rf"[\"”'\])]?(?: ?\([^(){LINK}]{{0,80}}\)|(?::| [-–—]) [^,;.{LINK}]{{1,60}}?)?"
    rf"(?:,? and|,| &| as well as|;| ?/|(?= {LINK})) ?(?:(?:by|also|later|then|the|{_DEGREE}|{_RECORD}) ){{0,3}}"
    rf"(?={LINK}|#?\d)"
)
_BARE_NUMBER = re.compile(r"#?((?:(?:adr|rfc)[- ]?)?\d{1,6})\b(?![-./]\d|%)")
_STARTS_CLAUSE = re.compile(r" (?:is|was|are|were|has|have|remains?|still|stays?|will)\b")
_THIS_OBJECT = re.compile(rf" (?:(?:this|the present|the current) {_RECORD}\b|this(?! \w))")
_THAT_OBJECT = re.compile(rf" (?:that {_RECORD}|it)(?:$|[.,;]| and| entirely| in )")
_IT = re.compile(r" it\b")
# A status has one thing to say, so any words may lead up to the successor, or its title stand for it.
_BEFORE_SUCCESSOR = re.compile(rf"(?P<described>[^.;{LINK}]{{1,100}})(?P<noun>)(?={LINK})")
# "our earlier decision to use queues (ADR-3)"
_NAMED_RECORD = re.compile(
    rf" (?:the|our|an?) (?:\w+ )?{_RECORD} (?P<described>(?:to|on|about|for) [^.;{LINK}]{{1,80}}(?:, | \(| in ))"
    rf"(?P<noun>)(?={LINK})"
)
_TITLE = re.compile(r":? [\"“]?([A-Z][^\n\"”]{3,120}?)[\"”]?\.?$")
_CONDITION = re.compile(r"\b(if|unless|whether|once|for example|e\.g)\b")
_HEDGE = re.compile(
    r"\b(not|never|nor|neither|\w+n['’]t|would|could|should|may|might|eventually|expected|likely|rather than"
    r"|instead of|without|to be(?= $))\b"
    r"(?!.*(?:, (?:and|but|so|therefore)|[;:]| but| therefore) )"
)


def read_record_statements(
    part: Part, node: Node, ledger: Ledger, *, is_status: bool = False, subject: Ref | None = None
) -> bool:
    """Claim what `part` says of other records, and return whether it did. `subject` stands in for an unspoken one."""
    if not (is_status or node.numbers or any(is_record(link.ref) for link in part.links)):
        return False
    text = part.text if is_status else part.without_code()
    lowered = text.replace("İ", "I").lower()  # the one letter that grows in lower case
    if not any(map(lowered.__contains__, WORDING.record_stems)):
        return False
    part = replace(part, links=[_past_cue(link, lowered) for link in part.links])
    text = masked(part, lowered).replace("\n", " ")
    reader, count = _Reader(part, text, node, ledger, is_status, subject), len(ledger.claims)
    for cue in _CUE.finditer(text):
        reader.read(cue)
    return len(ledger.claims) > count


def _past_cue(link: Link, lowered: str) -> Link:
    """In `[Superseded by ADR 9](0009-x.md)` the statement is inside the link's label."""
    cue = _CUE.match(lowered, link.start, link.end)
    is_statement = cue and cue.end() < link.end - 1 and not _CUES[(cue.lastindex or 1) - 1][1].startswith("plain")
    return Link(cue.end() + 1, link.end, link.ref) if cue and is_statement else link


@lru_cache(maxsize=1 << 14)
def is_record(ref: Ref) -> bool:
    """Other links are left to the prose grammar, unless a status holds them."""
    is_dated = ref.name[:8].isdigit() and len(ref.name) > 9
    return ref is not ELSEWHERE and (ref.form in (Form.NUMBER, Form.URL) or is_dated or _number(ref) is not None)


def _number(ref: Ref) -> int | None:
    number = cited_number(ref.name) if ref.form is Form.NUMBER else path_number(ref.name, expected=True)
    return number.value if number else None


class _Reader:
    """`text` is the part's text on one line, in lower case, with its links masked."""

    def __init__(
        self, part: Part, text: str, node: Node, ledger: Ledger, is_status: bool, unspoken: Ref | None
    ) -> None:
        self.part, self.text, self.node, self.ledger, self.is_status = part, text, node, ledger, is_status
        self.own = unspoken or node.ref
        self.starts = [link.start for link in part.links]
        self.line, self.counted = part.line, 0
        declared = ledger.schema.types.get(node.type)
        self.speaks_of_itself = bool(is_status or node.numbers or node.status or (declared and declared.entries))

    def read(self, cue: re.Match[str]) -> None:
        relation, kind = _CUES[(cue.lastindex or 1) - 1]
        is_passive, is_plain = not kind.endswith("active"), kind.startswith("plain")
        objects = [self.node.ref] if kind == "by_this" else self.objects(cue.end(), is_passive, is_plain)
        if not objects or relation not in self.ledger.schema.relations:
            return
        first, last = sentence_span(self.part.text, cue.start(), cue.end())
        line_start = max(first, self.part.text.rfind("\n", first, cue.start()) + 1)
        if self.part.text[cue.start()].isupper() or ":" in self.text[line_start : cue.start()]:
            first = line_start  # the lines of a header run together as one paragraph
        before = self.text[max(first, cue.start() - _REACH) : cue.start()]
        subject, is_sure = self.subject(before, cue.start(), is_plain)
        if _OPTIONS.search(before):
            subject = self.own
        if subject is None:
            return
        if kind == "by_this" and not (self.speaks_of_itself and self.is_in_order(subject, is_newer=False)):
            return
        if subject == self.own and not (is_sure and ("by" in cue.group() or not is_passive)):
            objects = [each for each in objects if self.is_in_order(each, is_passive)]
        self.line += self.part.text.count("\n", self.counted, cue.start())
        self.counted = cue.start()
        said = one_line(self.part.text[first:last])
        hedge = _HEDGE.search(_ASIDE.sub("", before)) or _CONDITION.search(self.text, first, last)
        for other in objects:
            source, target = (other, subject) if is_passive else (subject, other)
            claim = Claim(source, relation, target, self.line, said, Rule.RECORD_STATUS, Strength.STRUCTURED)
            if hedge or said.endswith("?"):
                self.ledger.withhold(claim, f"it is qualified by {hedge[1]!r}" if hedge else "it is a question")
            elif _OPTIONS.search(before):
                self.ledger.withhold(claim, "it is one of a choice of statuses")
            elif self.part.done is False:
                self.ledger.withhold(claim, "its box is not ticked")
            elif self.part.is_struck(cue.start()):
                self.ledger.withhold(claim, "it is crossed out")
            self.ledger.keep(claim)

    def is_in_order(self, other: Ref, is_newer: bool) -> bool:
        """Where the wording leaves room for doubt, the numbers must agree with it."""
        own, number = _number(self.own) if self.own.name else None, _number(other)
        own = int(self.node.numbers[0][1:]) if own is None and self.node.numbers else own
        return own is None or number is None or (number > own) == is_newer

    def subject(self, before: str, end: int, is_plain: bool) -> tuple[Ref | None, bool]:
        """What the words in front of a cue stand for, and whether they say so outright."""
        if found := _LINK_SUBJECT.search(before):
            link = self.part.links[bisect_right(self.starts, end - len(before) + found.start()) - 1]
            lead = before[: max(0, link.start - end + len(before))]
            if lead.endswith(("by ", "supersedes ", "replaces ", "amends ")) and "which" not in (found[1] or ""):
                return self.own if self.is_status else None, False  # "Supersedes ADR-3 amended by ADR-9"
            names_a_part = is_plain and lead.endswith((" of ", " in ", " from "))
            return link.ref if is_record(link.ref) and not names_a_part else None, True
        if _LISTED_SUBJECT.match(before) and not self.is_status:  # "ADR-3: Queues (superseded by ADR-9)"
            link = self.part.links[bisect_right(self.starts, end - len(before) + before.index(LINK)) - 1]
            return link.ref if is_record(link.ref) else None, True
        if not self.speaks_of_itself:
            return None, False
        before = _ASIDE.sub("", before)
        if _THIS_SUBJECT.search(before):
            return self.own, True
        is_about_this = self.is_status or bool(self.node.anchor) or _PART_OF_THIS.search(before) is not None
        if LINK in before:
            return self.own if is_about_this and before.endswith((f"{LINK}, ", f"{LINK}; ", " and ")) else None, False
        if _PARTICIPLE.match(before):
            return self.own, False
        if _NO_SUBJECT.search(before) and (self.is_status or len(before.split()) <= 4):
            return self.own, self.is_status or self.part.level < 2
        return self.own if self.is_status or (is_about_this and not is_plain) else None, False

    def objects(self, position: int, is_passive: bool, is_plain: bool) -> list[Ref]:
        if _THIS_OBJECT.match(self.text, position) or (self.is_status and _IT.match(self.text, position)):
            return [self.node.ref]
        if _THAT_OBJECT.match(self.text, position):
            near = self.part.links[bisect_left(self.starts, position - 2 * _REACH) : bisect_left(self.starts, position)]
            records = {link.ref for link in near if is_record(link.ref)}
            return list(records) if len(records) == 1 else []
        gap = _BEFORE_OBJECT.match(self.text, position) or (
            None if is_plain else _NAMED_RECORD.match(self.text, position)
        )
        if gap is None and self.is_status and is_passive and not is_plain:
            gap = _BEFORE_SUCCESSOR.match(self.text, position)
            if gap is None and (title := _TITLE.match(self.part.text, position)) and not self.part.links:
                return [Ref(Form.VALUE, title[1])]
        # "replaces the retry loop in ADR-3" is about the loop, and "replaces the design in ADR-3" about the record.
        if gap is None or (gap["described"] and is_plain and not _WHOLE.search(gap["described"])):
            return []
        in_log = bool(self.node.anchor) and self.text.startswith("#", gap.end())
        takes_numbers = self.is_status or in_log or ":" in gap.group() or gap["noun"] is not None
        found: list[Ref] = []
        while gap and (link := self.record_at(gap.end(), takes_numbers)):
            is_owner = is_plain and self.text.startswith(("'s", "’s"), link.end)
            if is_owner or (found and _STARTS_CLAUSE.match(self.text, link.end)):
                break
            found.append(link.ref)
            gap = _BETWEEN_OBJECTS.match(self.text, link.end)
        return found

    def record_at(self, position: int, takes_numbers: bool) -> Link | None:
        index = bisect_left(self.starts, position + 1) - 1
        if index >= 0 and position < (link := self.part.links[index]).end:
            is_page = link.ref is not ELSEWHERE and bool(link.ref.name or self.node.anchor)
            return link if is_record(link.ref) or (is_page and self.is_status) else None
        number = _BARE_NUMBER.match(self.text, position)
        if number and (takes_numbers or number[1][0] == "0"):
            return Link(position, number.end(), Ref(Form.NUMBER, number[1]))
        return None
