"""`graphsvc serve`."""

import json
import shlex
import shutil
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from graphsvc.cli.common import NoVectorsOption, ReadOnlyOption, VaultOption
from graphsvc.cli.logs import start_logging
from graphsvc.cli.replication import remote_from_here
from graphsvc.config.locating import find_vault
from graphsvc.errors import InvalidInput
from graphsvc.process import cores
from graphsvc.service.core import Service
from graphsvc.service.history import checkpoint
from graphsvc.service.workspace import Workspace

_PATIENCE_SECONDS = 10
_MOST_WORKERS = 3


def serve(
    *,
    demo: Annotated[bool, Parameter(negative=())] = False,
    host: str = "127.0.0.1",
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8420,
    follow: str | None = None,
    read_only: ReadOnlyOption = False,
    log_requests: Annotated[bool, Parameter(negative=())] = False,
    no_vectors: NoVectorsOption = False,
    vault: VaultOption = None,
) -> None:
    """Serve the HTTP API, MCP and the explorer.

    Parameters
    ----------
    demo
        Serve a scratch copy of a small example vault.
    host
        The address to listen on. Anything but loopback needs a token.
    port
        0 takes a free port.
    follow
        Keep this vault current with a git remote, as a replica.
    log_requests
        Log every request, and not only those that fail.
    """
    from graphsvc.api import server
    from graphsvc.demo import DEMO_QUESTION, DEMO_VAULT

    if demo and vault:
        raise InvalidInput("--demo serves its own pages. Leave out --demo or --vault.")
    with ExitStack() as stack:
        if demo:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="graphsvc-demo-"))
            vault = Path(shutil.copytree(DEMO_VAULT, Path(scratch, "vault")))
        workers = min(cores() - 1, _MOST_WORKERS)
        workspace = Workspace(find_vault(vault), vectors=not no_vectors, patience=_PATIENCE_SECONDS, workers=workers)
        stack.enter_context(closing(workspace))
        if demo:
            checkpoint(Service(workspace), "Add the demo pages")

        def announce(address: str) -> None:
            print(f"Serving {workspace.root} at {address}", flush=True)
            if demo:
                body = shlex.quote(json.dumps({"question": DEMO_QUESTION}))
                print(f"Open that address in a browser, or try:\n  curl {address}/v1/query -d {body}", flush=True)

        start_logging(requests=log_requests)
        server.serve(workspace, host, port, read_only=read_only, follow=remote_from_here(follow), announce=announce)
