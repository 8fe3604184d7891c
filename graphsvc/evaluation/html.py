"""Reports as one HTML file, with no scripts and nothing to fetch."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from graphsvc.evaluation.metrics import ANSWER_F1
from graphsvc.evaluation.report import Report
from graphsvc.evaluation.tables import Table, misses, tables, verdict

_CHARTED = {
    "R@5": "Share of the answers in the top five",
    "nDCG@10": "Quality of the order of the top ten",
    ANSWER_F1: "The plan's answers against the gold set",
}
_Bars = dict[str, dict[str, float]]  # by group, then series


def html_report(reports: Iterable[Report]) -> str:
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"<title>graphsvc evaluation</title><style>\n{style}</style></head>\n<body><h1>graphsvc evaluation</h1>\n"
        + "\n".join(part for report in reports for part in _suite(report))
        + "\n</body></html>\n"
    )


def _suite(report: Report) -> Iterator[str]:
    state = "" if not report.checks else "passed" if report.passed else "failed"
    yield f'<section><h2>{escape(report.suite)} <span class="verdict {state}">{verdict(report)}</span></h2>'
    yield from (f'<p class="warning">{escape(warning)}</p>' for warning in report.warnings)
    yield f'<div class="charts">{"".join(_charts(report))}</div>'
    yield from map(_table, tables(report))
    if missed := misses(report):
        yield "<h3>Misses</h3>"
    for heading, listed in missed.items():
        yield f"<details><summary>{escape(heading)} ({len(listed)})</summary><dl>"
        for miss in listed:
            yield f"<dt>{escape(miss.headline)}</dt>" + "".join(f"<dd>{escape(line)}</dd>" for line in miss.details)
        yield "</dl></details>"
    yield "</section>"


def _charts(report: Report) -> Iterator[str]:
    for metric, meaning in _CHARTED.items():
        bars: _Bars = {}
        for row in report.families:
            if metric in row.scores:
                bars.setdefault(row.family, {})[row.arm] = row.scores[metric]
        if bars:
            yield _chart(f"{metric} by family and arm", meaning, bars)
    rows = report.edges.rows if report.edges else {}
    bars = {
        relation: {name: row.scores[name] for name in ("precision", "recall")}
        for relation, row in rows.items()
        if row.gold
    }
    if bars:
        yield _chart("Edges by type", "Exact directed triples", bars)


def _chart(title: str, meaning: str, bars: _Bars) -> str:
    """Every bar carries its name and value, so that colour is never the only cue."""
    groups = "".join(
        f'<div class="group"><b>{escape(group)}</b><div>{"".join(_bar(*each) for each in series.items())}</div></div>'
        for group, series in bars.items()
    )
    return f"<figure><figcaption>{title}<small>{escape(meaning)}, 0 to 1</small></figcaption>{groups}</figure>"


def _bar(series: str, value: float) -> str:
    fill = f'<i data-series="{series}" style="width:{value:.1%}"></i>'
    return f'<div class="bar"><span>{series}</span><span class="track">{fill}</span><span>{value:.2f}</span></div>'


def _table(table: Table) -> str:
    def row(cells: list[str], tag: str) -> str:
        kinds = ["" if at < table.labels else ' class="number"' for at in range(len(cells))]
        inner = "".join(f"<{tag}{kind}>{escape(cell)}</{tag}>" for kind, cell in zip(kinds, cells, strict=True))
        return f'<tr class="failed">{inner}</tr>' if cells[0] == "FAILED" else f"<tr>{inner}</tr>"

    body = "\n".join(row(cells, "td") for cells in table.rows)
    head = row(table.header, "th")
    return f'<h3>{table.title}</h3><div class="wide"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'
