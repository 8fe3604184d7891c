"""The kinds of thing that `doctor` finds."""

from enum import StrEnum

from msgspec import Struct

MOST_RELATED = 20


class Kind(StrEnum):
    UNREADABLE = "unreadable"
    FRONTMATTER = "frontmatter"
    SYNC_CONFLICT = "sync_conflict"
    CYCLE = "cycle"
    AMBIGUOUS = "ambiguous"
    CONFLICT = "conflict"
    WRONG_TYPES = "wrong_types"
    WARNING = "warning"
    WANTED = "wanted"
    UNSUPPORTED = "unsupported"
    ORPHAN = "orphan"


# With any of these the graph lacks something that its pages say, or cannot tell what is current.
FAULTS = frozenset([Kind.UNREADABLE, Kind.FRONTMATTER, Kind.SYNC_CONFLICT, Kind.CYCLE, Kind.AMBIGUOUS])


class Finding(Struct):
    kind: Kind
    page: str
    line: int  # 0 for a file or folder that could not be taken in at all
    message: str
    name: str = ""  # that is wanted or ambiguous
    related: list[str] = []  # other pages: those that want a name, fit it, or make up a cycle
    fault: bool = False

    def __post_init__(self) -> None:
        self.fault = self.kind in FAULTS
