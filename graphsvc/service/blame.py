"""The commit that wrote a line of a page."""

from functools import cache
from itertools import takewhile
from pathlib import Path

from msgspec import Struct

from graphsvc.errors import InvalidInput
from graphsvc.service.core import Service
from graphsvc.service.pages import get_page
from graphsvc.service.past import Past, Version
from graphsvc.vault.log import PageChange
from graphsvc.vault.revisions import open_git


class Blame(Struct):
    """`version` is null for a line that is not committed yet."""

    version: Version | None


def blame(service: Service, slug: str, line: int) -> Blame:
    """The oldest version since which the page has always held the line. Moving or indenting it does not count."""
    lines = get_page(service, slug).data.splitlines()
    if not 1 <= line <= len(lines):
        raise InvalidInput(f"line: {slug} has {len(lines)} lines now, so there is no line {line}.")
    wanted, git = lines[line - 1].strip(), cache(open_git)

    def holds_line(change: PageChange) -> bool:
        text = git(Path(change.work_tree))[change.after].read_raw() if change.after else b""
        return wanted in map(bytes.strip, text.splitlines())

    with service.workspace.vault.log.reading() as log:
        past = Past(service, log)
        holding = list(takewhile(holds_line, past.changes_to(slug)))
        return Blame(past.version(holding[-1]) if holding else None)
