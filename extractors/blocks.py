"""Running text as the Markdown reader hands it to the prose grammar."""

from msgspec import Struct

from extractors.model import Node, Ref


class Link(Struct, gc=False):
    """A link whose label is `text[start:end]` of its block."""

    start: int
    end: int
    ref: Ref


class Block(Struct, gc=False):
    """A paragraph, list item or table cell: markup removed, links reduced to their labels, code and comments blanked.

    Line breaks are kept, so the line of a position is `line` plus the newlines before it.
    """

    text: str
    line: int
    links: list[Link]
    subject: Node  # the page or entry that the block belongs to
    heading: str = ""  # the nearest heading above it
    date: str | None = None  # of the timeline entry that it is, with the date and source cut from `text`
    is_item: bool = False
