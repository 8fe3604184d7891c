"""How near two pages are by their folders, which settles names that several pages share."""

from functools import lru_cache
from itertools import takewhile
from operator import eq
from pathlib import PurePosixPath

from extractors.numbers import leading_number

_STATUSES = (
    "accepted active approved implemented proposed draft drafts rejected withdrawn superseded deprecated obsolete"
)
_STATUS_FOLDERS = frozenset([*_STATUSES.split(), "archive", "archived"])


def distance(folder: str, slug: str) -> tuple[int, bool]:
    """Smaller for a page that shares more folders, and smaller still for one that is right in the shared folder."""
    other = slug.split("/")[:-1]
    shared = sum(takewhile(bool, map(eq, folder.split("/"), other)))
    return -shared, len(other) > shared


def home_of(slug: str) -> str:
    """The top folder of a record, not counting a folder of its own or one that only gives its status."""
    top, slash, _ = slug.partition("/")
    return top if slash and top.lower() not in _STATUS_FOLDERS and leading_number(top) is None else ""


@lru_cache(maxsize=1 << 12)
def projects_holding(folder: str, globs: tuple[str, ...]) -> tuple[str, ...]:
    """Innermost first."""
    path = PurePosixPath("/", folder)
    patterns = ["/" + glob.strip("/") for glob in globs]
    return tuple(str(each)[1:] for each in (path, *path.parents) if any(map(each.match, patterns)))
