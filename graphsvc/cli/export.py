"""`graphsvc export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, ProjectOption, VaultOption, open_project, print_json, say, slug_named, warn
from graphsvc.errors import InvalidInput
from graphsvc.exchange.graphs import GraphFormat
from graphsvc.service.core import Service
from graphsvc.service.export import ExportQuery, export_graph


def export(
    *,
    chosen: Annotated[
        Literal[GraphFormat, "okf"] | None, Parameter(name="--format", help="Default: jsonl, or json with --json.")
    ] = None,
    around: Annotated[str | None, Parameter(help="Only this page's neighbourhood.")] = None,
    hops: Annotated[int, Parameter(help="How far the neighbourhood reaches.")] = 1,
    relations: Annotated[
        list[str] | None, Parameter(name="--type", negative=(), consume_multiple=True, help="Only these relations.")
    ] = None,
    when: Annotated[str, Parameter(help="now, past, ever, or a year, month, date or range.")] = "now",
    output: Annotated[Path | None, Parameter(help="For okf: a new or empty folder.")] = None,
    project: ProjectOption = None,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """Print the graph in another tool's format, or write the pages as an OKF bundle."""
    if (chosen == "okf") != (output is not None):
        raise InvalidInput("--output DIR and --format okf go together. Every other format goes to standard output.")
    if chosen == "okf" and (around or relations or when != "now"):
        raise InvalidInput("An OKF bundle holds whole pages. Leave out --around, --type and --when.")
    with open_project(vault, project) as service:
        if chosen == "okf":
            _bundle(service, Path(output or "").expanduser(), json)
            return
        around = around and slug_named(service, around)
        query = ExportQuery(chosen or ("json" if json else "jsonl"), around, hops, relations or [], when)
        for piece in export_graph(service, query):
            sys.stdout.buffer.write(piece.encode())


def _bundle(service: Service, output: Path, json: bool) -> None:
    from graphsvc.service.bundle import export_bundle

    bundled = export_bundle(service, output)
    if json:
        print_json(bundled)
        return
    say(f"Wrote {bundled.pages} pages, index.md and log.md to {bundled.output}.")
    for warning in bundled.warnings:
        warn(warning)
