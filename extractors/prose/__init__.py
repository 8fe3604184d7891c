"""Typed claims from running text."""

from extractors.blocks import Block
from extractors.model import Claim
from extractors.schema import Schema


def prose_claims(blocks: list[Block], schema: Schema, day_first: bool | None) -> list[Claim]:
    """The claims that one page's blocks make, in reading order."""
    return []
