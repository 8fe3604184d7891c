"""`graphsvc index`."""

import time
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, NoVectorsOption, VaultOption, open_service, print_json, say, warn
from graphsvc.cli.progress import progress_bar
from graphsvc.service.indexing import index_files, unreadable_files
from graphsvc.service.status import status


def index(
    *files: Path,
    rebuild: Annotated[bool, Parameter(negative=())] = False,
    no_vectors: NoVectorsOption = False,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring the index up to date with the pages.

    Parameters
    ----------
    files
        Refresh only these files.
    rebuild
        Throw the index away and build it from the pages.
    """
    started = time.monotonic()
    with open_service(vault, vectors=not no_vectors, refresh=False) as service:
        with progress_bar("Indexing") as progress:
            if rebuild:
                update = service.index.rebuild(progress)
            else:
                update = index_files(service, files) if files else service.refresh(progress)
        for name, cause in unreadable_files(service):
            warn(f"{name} was skipped: {cause}")
        if files:  # a hook that refreshes one file does not take on a whole vault's backlog
            service.workspace.semantics.settle(service.index)
        else:
            with progress_bar("Embedding") as progress:
                trouble = service.workspace.semantics.wait(service.index, progress)
            if trouble:
                warn(f"The graph and the text are ready, but {trouble}.")
        counts = status(service)
    seconds = round(time.monotonic() - started, 2)
    if as_json:
        print_json(msgspec.to_builtins(counts) | {"read": update.stored, "removed": update.removed, "seconds": seconds})
    else:
        say(f"{counts.pages} pages, {counts.edges} edges ({update.stored} read, {update.removed} removed, {seconds} s)")
