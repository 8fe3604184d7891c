"""`graphsvc history`, `show`, `revert`, `log`, `diff` and `checkpoint`."""

import sys
from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, VaultOption, open_service, print_json, say, slug_named, warn
from graphsvc.service import diffs
from graphsvc.service import history as past
from graphsvc.service.past import Operation, Version

Page = Annotated[str, Parameter(help="A slug, or the page's file.")]
Commit = Annotated[str, Parameter(help="A commit id, or a name such as HEAD~2.")]
Limit = Annotated[int, Parameter(help="The most to list.")]
_MORE = "There are more. Raise --limit to see them."


def history(page: Page, /, *, limit: Limit = 100, json: JsonOption = False, vault: VaultOption = None) -> None:
    """List a page's versions, newest first."""
    with open_service(vault, refresh=False) as service:
        found = past.page_history(service, slug_named(service, page), limit=limit)
    if json:
        print_json(found)
        return
    for version in found.versions:
        say(f"{_heading(version)}  {version.action}: {version.subject}")
    if not found.versions:
        warn("The page has never been committed. `graphsvc checkpoint` commits it.")
    if found.next_cursor:
        warn(_MORE)


def show(page: Page, commit: Commit = "HEAD", /, *, vault: VaultOption = None) -> None:
    """Print a page as it was at a commit."""
    with open_service(vault, refresh=False) as service:
        data = past.page_at(service, slug_named(service, page), commit).data
    if sys.stdout.isatty():
        say(data.decode(errors="replace"))
    else:
        sys.stdout.buffer.write(data)


def revert(page: Page, commit: Commit, /, *, json: JsonOption = False, vault: VaultOption = None) -> None:
    """Bring back a page's text from a commit, as a new version. This also undoes a deletion."""
    with open_service(vault) as service:
        written = past.restore_page(service, slug := slug_named(service, page), commit)
    if json:
        print_json(written)
    else:
        edges = f"edges gained: {len(written.edges_added)}, lost: {len(written.edges_removed)}"
        say(f"Restored {slug} in commit {written.commit[:10]} ({edges}).")


def log(
    *,
    since: str | None = None,
    until: str | None = None,
    page: str | None = None,
    author: str | None = None,
    limit: Limit = 100,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """List the commits that changed pages, newest first.

    Parameters
    ----------
    since
        The first year, month or day, in UTC.
    until
        The last one.
    page
        Only commits that changed this page.
    author
        Only those of this person or token.
    """
    with open_service(vault, refresh=False) as service:
        slug = page and slug_named(service, page)
        found = past.operation_log(service, since=since, until=until, page=slug, author=author, limit=limit)
    if json:
        print_json(found)
        return
    for operation in found.operations:
        say(f"{_heading(operation)}  {operation.subject}")
        for changed in operation.pages:
            say(f"    {changed.action} {f'{changed.renamed_from} to ' if changed.renamed_from else ''}{changed.slug}")
    if found.next_cursor:
        warn(_MORE)


def diff(before: Commit, after: Commit = "HEAD", /, *, json: JsonOption = False, vault: VaultOption = None) -> None:
    """Show the edges gained, lost and ended between two commits, as Markdown for a pull request."""
    with open_service(vault) as service:
        found = diffs.diff_edges(service, before, after)
    if json:
        print_json(found)
    else:
        say(diffs.as_markdown(found).rstrip())


def checkpoint(
    *,
    message: Annotated[str | None, Parameter(name=("--message", "-m"), help="The commit's message.")] = None,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Commit the edits to pages that were made outside graphsvc."""
    with open_service(vault, refresh=False) as service:
        made = past.checkpoint(service, message)
    if json:
        print_json(made)
    elif made.commits:
        say(f"Committed {len(made.pages)} file(s) in {', '.join(commit[:10] for commit in made.commits)}.")
    else:
        say("Nothing to commit.")


def _heading(entry: Version | Operation) -> str:
    return f"{entry.commit[:10]}  {entry.time:%Y-%m-%d %H:%M}  {entry.author}"
