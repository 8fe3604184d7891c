"""`graphsvc mcp`."""

from contextlib import closing

from graphsvc.cli.common import NoVectorsOption, ProjectOption, ReadOnlyOption, VaultOption
from graphsvc.cli.logs import start_logging
from graphsvc.config.locating import locate
from graphsvc.service.core import Service
from graphsvc.service.grant import NO_PAGE, OWNER, Grant
from graphsvc.service.workspace import Workspace

# Most clients give up on a call after a minute. One that has waited this long is told how far indexing has got.
_PATIENCE_SECONDS = 40


def mcp(
    *,
    read_only: ReadOnlyOption = False,
    project: ProjectOption = None,
    no_vectors: NoVectorsOption = False,
    vault: VaultOption = None,
) -> None:
    """Serve MCP on standard input and output."""
    from graphsvc.mcp.server import serve_stdio
    from graphsvc.service.background import running

    start_logging()
    location = locate(vault)
    workspace = Workspace(location.vault, vectors=not no_vectors, patience=_PATIENCE_SECONDS)
    with closing(workspace), running(workspace):
        serve_stdio(Service(workspace, Grant(write=NO_PAGE) if read_only else OWNER), project or location.project)
