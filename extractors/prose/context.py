"""What all the sentences of a page share: its names, and the pronouns that it uses of its subject."""

import re
from collections import Counter
from functools import cached_property

from extractors.blocks import Block
from extractors.prose.lexicon import Lexicon
from extractors.prose.names import KnownNames

_SINGULAR = re.compile(r"\b(?:([Hh](?:e|is|im))|([Ss]he|[Hh]ers?)|I|[Mm]y)\b")
_THEY = re.compile(r"\b[Tt]he(?:y|ir|m)\b")
_WE = re.compile(r"\b(?:[Ww]e|us|[Oo]urs?)\b")


class Context:
    def __init__(self, blocks: list[Block], lexicon: Lexicon, day_first: bool | None) -> None:
        self.day_first = day_first
        self._blocks = blocks
        self.first_block = blocks[0]
        self.lexicon = lexicon

    @cached_property
    def names(self) -> KnownNames:
        return KnownNames(self._blocks, self.lexicon)

    @cached_property
    def _text(self) -> str:
        return "\n".join([block.text for block in self._blocks])

    @cached_property
    def own_pronouns(self) -> set[str]:
        """Of "he", "she" and "I", what the page uses most. Several if that is a tie."""
        uses = Counter("he" if he else "she" if she else "i" for he, she in _SINGULAR.findall(self._text))
        return {person for person, count in uses.items() if count == max(uses.values())}

    @cached_property
    def names_itself(self) -> bool:
        """On a page that calls its subject by name, "I" is whoever keeps the notes."""
        first_name = self.first_block.subject.title.partition(" ")[0]
        return re.search(rf"(?<!m )(?<!is )\b{re.escape(first_name)}\b", self._text) is not None

    def is_own(self, person: str) -> bool:
        return person in self.own_pronouns or (self.own_pronouns == {"i"} and self.names_itself)

    @cached_property
    def is_first_person(self) -> bool:
        """On a customer's page "they" are the customer, and "we" are somebody else."""
        return len(_WE.findall(self._text)) > 2 * len(_THEY.findall(self._text))
