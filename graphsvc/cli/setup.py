"""`graphsvc init`."""

import os
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, print_json, say
from graphsvc.service.setup import start_vault


def init(
    folder: Annotated[Path | None, Parameter(help="The same as --vault.")] = None,
    /,
    *,
    vault: Annotated[Path | None, Parameter(help="Made if missing. Default: $GRAPHSVC_VAULT, else here.")] = None,
    json: JsonOption = False,
) -> None:
    """Write a commented graphsvc.toml and a SCHEMA.md. Files that are there stay as they are."""
    started = start_vault((folder or vault or Path(os.environ.get("GRAPHSVC_VAULT") or ".")).expanduser())
    if json:
        print_json(started)
        return
    print_files(started.written, started.kept, "it is already there")
    say(f"Put Markdown pages in {started.vault}, then run `graphsvc ask` or `graphsvc serve` there.")


def print_files(written: list[str], kept: list[str], reason: str) -> None:
    for name in written:
        say(f"Wrote {name}.")
    for name in kept:
        say(f"Kept {name}: {reason}.")
