"""`graphsvc import`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from graphsvc.cli.common import JsonOption, VaultOption, open_service, print_json, say, warn
from graphsvc.service.importing import import_wadachi

importers = App("import", help="Bring in what another tool keeps outside its Markdown files.")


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
