"""A report as Markdown that also reads well in a terminal."""

import re
from collections.abc import Iterator

from graphsvc.evaluation.report import Report
from graphsvc.evaluation.tables import Table, misses, tables, verdict

# An underscore inside a word and an `@` after a letter mean nothing in Markdown, and metric names are full of both.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~]|(?<![^\W_])[_@]|_(?![^\W_])")


def summary(report: Report, max_misses: int) -> str:
    """Up to `max_misses` of each kind. The figures come last, where a terminal leaves them in view."""
    blocks = [f"# {_text(report.suite)}", *_miss_blocks(report, max_misses)]
    for table in tables(report):
        blocks += [f"## {table.title}", markdown_table(table)]
    blocks += [f"Warning: {_text(warning)}" for warning in report.warnings]
    return "\n\n".join([*blocks, f"{_text(report.suite)}: {verdict(report)}"]) + "\n"


def markdown_table(table: Table) -> str:
    rows = [[_text(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width if at < table.labels else "-" * (width - 1) + ":" for at, width in enumerate(widths)])
    padded = (
        [cell.ljust(widths[at]) if at < table.labels else cell.rjust(widths[at]) for at, cell in enumerate(row)]
        for row in rows
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _miss_blocks(report: Report, limit: int) -> Iterator[str]:
    """Indented, which makes a code block: sentences from pages stay text."""
    for heading, listed in misses(report).items() if limit else ():
        yield f"## {_text(heading)} ({len(listed)})"
        for miss in listed[:limit]:
            lines = [f"    {miss.headline}", *(f"      {detail}" for detail in miss.details)]
            yield "\n".join(" ".join(line.splitlines()) for line in lines)
        if len(listed) > limit:
            yield f"And {len(listed) - limit} more, which `--misses {len(listed)}` shows."


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
