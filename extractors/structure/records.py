"""How one record speaks of another: `Superseded by ADR-9`, `This RFC replaces [12](0012-x.md)`."""

import re
from bisect import bisect_left

from extractors.blocks import Link
from extractors.links import ELSEWHERE
from extractors.markdown import Part
from extractors.model import Claim, Form, Node, Ref, Stance, Strength
from extractors.numbers import path_number
from extractors.passages import one_line, sentence_span
from extractors.structure.ledger import Ledger, ref_to
from extractors.structure.values import LINK, masked
from extractors.structure.wording import WORDING

_KINDS = ("passive", "plain_passive", "active", "plain_active")
_CUES = [(name, kind) for kind in _KINDS for name in WORDING.records]
_CUE = re.compile(
    r"\b(?:" + "|".join(f"({getattr(WORDING.records[name], kind)})" for name, kind in _CUES) + r")(?:(?<!\w)|(?!\w))"
)
_RECORD = r"(?:adr|rfc|rfd|[a-z]{1,2}[ei]p|erc|decision|record|proposal|document|doc|design|spec|specification|standard|one)s?"
_PLACE = r"(?:made|taken|described|defined|recorded|documented|outlined|proposed|specified|introduced|set out|laid out)"
_DESCRIBED = rf"(?:[\w'’-]+ ){{1,4}}?(?:{_PLACE} (?:in|by)|in|of|from) "
_BEFORE_OBJECT = re.compile(
    rf"[ :*\"“'(\[—–-]*(?:(?:both|all of|parts? of|some of|in part|partially|partly|entirely|fully|by|in full),? )*"
    rf"(?:and (?:\w+s|expands on) )?"
    rf"(?:(?:the|our|an?|that|those) )?(?:(?:earlier|previous|older|old|original|prior|newer|new|later|existing) )?"
    rf"(?:{_RECORD}[,:]? |(?P<described>{_DESCRIBED}))??[\"“'(\[]?(?={LINK}|#?\d)"
)
_BETWEEN_OBJECTS = re.compile(
    rf"[\"”'\])]?(?: ?\([^(){LINK}]{{0,80}}\)|(?::| [-–—]) [^,;.{LINK}]{{1,60}}?)?(?:,? and|,| &| as well as|;| ?/|(?= {LINK}))"
    rf" ?(?:(?:by|also|partially|partly|in part|later|then|the|{_RECORD}) )*(?={LINK}|#?\d)"
)
_BARE_NUMBER = re.compile(r"#?(\d{1,6})\b(?![-./]\d|%)")
_STARTS_CLAUSE = re.compile(r" (?:is|was|are|were|has|have|remains?|still|stays?|will|which is not)\b")
_AUXILIARY = (
    r"(?:(?:is|are|was|were|has|have|had|been|being|now|also|hereby|thus|therefore|effectively|partially|partly|in part"
    r"|largely|mostly|fully|completely|entirely|since|later|subsequently|formally|officially|directly|will|be|an?|the"
    r"|not|never|does|do|did|\w+n['’]t|would|could|should|may|might|to|aims|proposes|intends|intended|meant"
    r"|(?:\w+s|\w+ed|builds on|builds upon),? and),? )*"
)
_THIS = rf"(?:(?:this|the present|the current) (?:[\w-]+ ){{0,2}}?{_RECORD}|this)"
_OPENING = r"(?:^|[,:;(\[|\]—–-] ?|\b(?:and|but|that|so) )[\W_]*"
_NO_SUBJECT = re.compile(rf"(?:^[\W\d_]*|(?:[:(\[|\]—–;]|\s-|\d)[\W_]*|^\W*\w+(?:,| and| but) ){_AUXILIARY}$")
_THIS_SUBJECT = re.compile(rf"(?:\b{_THIS}|{_OPENING}(?:it|we)),? (?:\([^()]*\) )?{_AUXILIARY}$")
_LINK_SUBJECT = re.compile(rf"{LINK}[\"”'\]]?(?:,? (?:which|that)|:| [-–—]| \([^()]*\))? [(\[]?{_AUXILIARY}$")
_PART_OF_THIS = re.compile(rf"^\W*(?:this|these|(?:some|parts?|most|much|portions?) of (?:this|these))\b|\b{_THIS}\b")
_BY_THIS = re.compile(rf" {_THIS}\b")
_HEDGE = re.compile(
    r"\b(not|never|nor|neither|\w+n['’]t|would|could|should|may|might|if|unless|whether|once|eventually|expected|likely"
    r"|for example|e\.g)\b"
)
_HINTS = (
    "supers",
    "superc",
    "obsolet",
    "replac",
    "deprecat",
    "amend",
    "favo",
    "succe",
    "retires",
    "overr",
    "rev",
    "updat",
    "modifie",
    "refine",
    "clarifie",
)


def read_record_statements(part: Part, node: Node, ledger: Ledger, *, is_status: bool = False) -> bool:
    """Claim what `part` says of other records. Returns whether it said anything."""
    if not (part.links or is_status or node.numbers):
        return False
    lowered = part.text.lower()
    if len(lowered) != len(part.text) or not any(hint in lowered for hint in _HINTS):
        return False
    plain = Part(part.kind, part.line, part.without_code().lower(), part.links)
    text = masked(plain).replace("\n", " ")
    reader = _Reader(part, text, node, ledger, is_status)
    count = len(ledger.claims)
    for cue in _CUE.finditer(text):
        reader.read(cue)
    return len(ledger.claims) > count


class _Reader:
    def __init__(self, part: Part, text: str, node: Node, ledger: Ledger, is_status: bool) -> None:
        self.part, self.text, self.node, self.ledger, self.is_status = part, text, node, ledger, is_status
        self.links = [link for link in part.links if link.ref is not ELSEWHERE]
        self.starts = [link.start for link in self.links]
        self.line, self.counted = part.line, 0

    def read(self, cue: re.Match[str]) -> None:
        relation, kind = _CUES[(cue.lastindex or 1) - 1]
        first, last = sentence_span(self.part.text, cue.start(), cue.end())
        line_start = self.part.text.rfind("\n", first, cue.start()) + 1
        if self.part.text[cue.start()].isupper() or ":" in self.text[max(first, line_start) : cue.start()]:
            first = max(first, line_start)  # lines of a header run together as one paragraph
        before = self.text[max(first, cue.start() - 160) : cue.start()]
        subject = self.subject(before, cue.start(), kind)
        objects = self.objects(cue.end(), kind) if subject else []
        if subject is None or relation not in self.ledger.schema.relations:
            return
        self.line += self.part.text.count("\n", self.counted, cue.start())
        self.counted = cue.start()
        said = one_line(self.part.text[first:last])
        hedge = _HEDGE.search(before) or re.search(r"\b(if|unless)\b", self.text[cue.end() : last])
        for other in objects:
            source, target = (other, subject) if kind.endswith("passive") else (subject, other)
            claim = Claim(source, relation, target, self.line, said, "record-status", Strength.STRUCTURED)
            if hedge or said.endswith("?"):
                claim.stance, claim.reason = Stance.WITHHELD, f"it is qualified by {hedge[1] if hedge else '?'!r}"
            elif any(start <= cue.start() < end for start, end in self.part.struck[:50]):
                claim.stance, claim.reason = Stance.WITHHELD, "it is crossed out"
            elif source == ref_to(self.node) and self.node.status in WORDING.void_statuses.get(relation, ()):
                claim.stance, claim.reason = Stance.WITHHELD, f"the page's status is {self.node.status}"
            self.ledger.claims.append(claim)

    def subject(self, before: str, end: int, kind: str) -> Ref | None:
        if found := _LINK_SUBJECT.search(before):
            link = self.links[bisect_left(self.starts, end - len(before) + found.start() + 1) - 1]
            lead = before[: max(0, link.start - end + len(before))]
            if re.search(r"\b(?:by|supersedes|replaces|amends) $", lead) and "which" not in found.group():
                return ref_to(self.node) if self.is_status else None  # "Supersedes ADR-3 Amended by ADR-9"
            is_owned = re.search(r"\b(?:of|in|from) $", lead) is not None and kind.startswith("plain")
            return link.ref if _is_record(link.ref) and not is_owned else None
        if not self.is_record_page():
            return None
        if _THIS_SUBJECT.search(before):
            return ref_to(self.node)
        if LINK in before:
            follows_own = re.search(rf"{LINK}(?:,? and|[,;]) $", before) and (
                self.is_status or _PART_OF_THIS.match(before)
            )
            return ref_to(self.node) if follows_own else None
        if _NO_SUBJECT.search(before) and (self.is_status or self.part.level < 2):
            is_label = len(before.split()) <= 4 or self.is_status
            return ref_to(self.node) if is_label else None
        is_partial = not kind.startswith("plain") and (self.is_status or _PART_OF_THIS.search(before))
        return ref_to(self.node) if is_partial else None

    def is_record_page(self) -> bool:
        declared = self.ledger.schema.types.get(self.node.type)
        return self.is_status or bool(self.node.numbers or self.node.status or (declared and declared.entries))

    def objects(self, position: int, kind: str) -> list[Ref]:
        if _BY_THIS.match(self.text, position) and kind.endswith("passive"):
            return [ref_to(self.node)]
        gap = _BEFORE_OBJECT.match(self.text, position)
        if gap is None or (gap["described"] and kind.startswith("plain") and not re.search(_RECORD + " ", gap.group())):
            return []
        is_field = self.is_status or ":" in gap.group() or re.search(rf"\b{_RECORD} $", gap.group()) is not None
        found: list[Ref] = []
        while gap and (link := self.record_at(gap.end(), is_field)):
            runs_on = self.text.startswith(("'s", "’s"), link.end) and kind.startswith("plain")
            if runs_on or (found and _STARTS_CLAUSE.match(self.text, link.end)):
                break
            found.append(link.ref)
            gap = _BETWEEN_OBJECTS.match(self.text, link.end)
        return found

    def record_at(self, position: int, is_field: bool) -> Link | None:
        index = bisect_left(self.starts, position)
        if index < len(self.links) and self.starts[index] == position:
            link = self.links[index]
            is_page = bool(link.ref.name) or self.node.anchor
            return link if _is_record(link.ref) or (is_page and self.is_status) else None
        number = _BARE_NUMBER.match(self.text, position)
        if number is None or any(link.start <= position < link.end for link in self.part.links[:50]):
            return None
        return Link(position, number.end(), Ref(Form.NUMBER, number[1])) if is_field or number[1][0] == "0" else None


def _is_record(ref: Ref) -> bool:
    """Other links are left to the prose grammar, unless a status holds them."""
    if ref.form in (Form.NUMBER, Form.URL):
        return True
    return path_number(ref.name, expected=True) is not None or (ref.name[:8].isdigit() and len(ref.name) > 9)
