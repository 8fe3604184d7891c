"""What a meeting is about, when its title or its text leaves no doubt."""

import re

from extractors.blocks import Block, Link
from extractors.model import THIS_PAGE, Claim, Form, Node, Strength
from extractors.names import name_words
from extractors.passages import sentence_at
from extractors.schema import Schema
from extractors.structure.rules import Rule
from extractors.structure.wording import WORDING

_FEWEST_MENTIONS = 2


def subject_claims(page: Node, blocks: list[Block], schema: Schema) -> list[Claim]:
    """A linked page that the title names. Else the only one that could be the subject, if the text dwells on it."""
    title = f" {name_words(page.title)} "
    first: dict[str, tuple[Block, Link]] = {}
    for block in blocks:
        for link in block.links:
            if link.ref.form in (Form.WIKILINK, Form.PATH) and link.ref.name:
                first.setdefault(link.ref.name, (block, link))
    named = [(block, link) for block, link in first.values() if f" {name_words(_label(block, link))} " in title]
    claims = [_claim(block, link, Rule.MEETING_TITLE) for block, link in named]
    # Only a link's folder can tell here that it is not to somebody who came.
    kinds = {name: schema.type_named(link.ref.folder) for name, (_, link) in first.items()}
    possible = [first[name] for name, kind in kinds.items() if kind in WORDING.subjects.types]
    if len(possible) == 1 and possible[0] not in named and None not in kinds.values():
        block, link = possible[0]
        label = re.compile(rf"\b{re.escape(_label(block, link))}\b")
        if sum(len(label.findall(each.text)) for each in blocks) >= _FEWEST_MENTIONS:
            claims.append(_claim(block, link, Rule.MEETING_FOCUS))
    return claims


def _label(block: Block, link: Link) -> str:
    return block.text[link.start : link.end].rpartition("/")[2]


def _claim(block: Block, link: Link, rule: Rule) -> Claim:
    line = block.line + block.text.count("\n", 0, link.start)
    said = sentence_at(block.text, link.start, link.end)
    subjects = WORDING.subjects
    return Claim(
        THIS_PAGE,
        subjects.relation,
        link.ref,
        line,
        said,
        rule,
        Strength.HINT,
        needs_types=True,
        target_types=subjects.types,
    )
