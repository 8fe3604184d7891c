"""`graphsvc serve`."""

import json
import shlex
import shutil
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import NoVectorsOption, VaultOption
from graphsvc.config.locating import find_vault
from graphsvc.errors import InvalidInput
from graphsvc.service.workspace import Workspace

_PATIENCE_SECONDS = 10


def serve(
    *,
    demo: Annotated[bool, Parameter(negative=())] = False,
    host: str = "127.0.0.1",
    port: Annotated[int, Parameter(validator=lambda _, port: _check_port(port))] = 8420,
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
    """
    from graphsvc.api import server
    from graphsvc.demo import DEMO_QUESTION, DEMO_VAULT

    if demo and vault:
        raise InvalidInput("--demo serves its own pages. Leave out --demo or --vault.")
    with ExitStack() as stack:
        if demo:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="graphsvc-demo-"))
            vault = Path(shutil.copytree(DEMO_VAULT, Path(scratch, "vault")))
        workspace = Workspace(find_vault(vault), vectors=not no_vectors, patience=_PATIENCE_SECONDS)
        stack.enter_context(closing(workspace))

        def announce(address: str) -> None:
            print(f"Serving {workspace.root} at {address}", flush=True)
            if demo:
                body = shlex.quote(json.dumps({"question": DEMO_QUESTION}))
                print(f"Open that address in a browser, or try:\n  curl {address}/v1/query -d {body}", flush=True)

        server.serve(workspace, host, port, [], announce)


def _check_port(port: int) -> None:
    if not 0 <= port <= 65535:
        raise ValueError("A port is a number from 0 to 65535.")
