"""Progress on standard error, shown only once work turns out to take a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from graphsvc.index.indexer import Progress

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on a terminal, and a line now and then in a log."""
    with ExitStack() as stack:
        due = time.monotonic() + _QUIET_SECONDS
        draw: Progress | None = None

        def report(done: int, total: int) -> None:
            nonlocal due, draw
            if time.monotonic() < due:
                return
            if sys.stderr.isatty():
                draw = draw or stack.enter_context(_terminal_bar(label))
                draw(done, total)
            else:
                print(f"{label}: {done} of {total}", file=sys.stderr)
                due = time.monotonic() + _SECONDS_BETWEEN_LINES

        yield report


@contextmanager
def _terminal_bar(label: str) -> Iterator[Progress]:
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label)
        yield lambda done, total: bar.update(task, completed=done, total=total)
