"""`graphsvc init`, `catalog` and `import`."""

import os
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from graphsvc.cli.common import JsonOption, VaultOption, open_service, print_json, say, warn
from graphsvc.service.catalogue import catalogue, write_catalogue
from graphsvc.service.importing import import_wadachi
from graphsvc.service.setup import start_vault

importers = App("import", help="Bring in what another tool keeps outside its Markdown files.")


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
    _print_files(started.written, started.kept, "it is already there")
    say(f"Put Markdown pages in {started.vault}, then run `graphsvc ask` or `graphsvc serve` there.")


def catalog(
    *,
    only_print: Annotated[bool, Parameter(name="--print", negative=(), help="Print the catalogue instead.")] = False,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> None:
    """Write the catalogue as index.md and the operation log as log.md, unless those are your own files."""
    with open_service(vault) as service:
        if only_print:
            say(catalogue(service).removesuffix("\n"))
            return
        done = write_catalogue(service)
    if json:
        print_json(done)
    elif done.written or done.kept:
        _print_files(done.written, done.kept, "graphsvc did not write it. Move it to have one generated")
    else:
        say("index.md and log.md are up to date.")


@importers.command
def wadachi(
    brain: Annotated[Path | None, Parameter(help="The folder that holds brain.db. Default: the vault.")] = None,
    /,
    *,
    vault: VaultOption = None,
    json: JsonOption = False,
) -> int:
    """Turn a brain's decisions, ids and supersessions into Markdown, in one commit. It is safe to run again."""
    with open_service(vault) as service:
        imported = import_wadachi(service, brain.expanduser() if brain else service.workspace.root)
    if json:
        print_json(imported)
    else:
        counts = f"Memories: {len(imported.memories)}. Decisions: {len(imported.decisions)}."
        say(f"Committed {imported.commit[:10]}. {counts}" if imported.commit else "There is nothing new to import.")
        for warning in imported.warnings:
            warn(warning)
    return int(bool(imported.warnings))


def _print_files(written: list[str], kept: list[str], reason: str) -> None:
    for name in written:
        say(f"Wrote {name}.")
    for name in kept:
        say(f"Kept {name}: {reason}.")
