"""`graphsvc sync`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from graphsvc.cli.common import JsonOption, VaultOption, open_service, print_json, say
from graphsvc.service import replication


def sync(
    remote: str | None = None,
    /,
    *,
    pull_only: Annotated[bool, Parameter(negative=())] = False,
    json: JsonOption = False,
    vault: VaultOption = None,
) -> None:
    """Pull from the remote, merge, and push. A conflict keeps both versions.

    Parameters
    ----------
    remote
        A name or an address. Default: `git.remote`, else the branch's own, else origin.
    pull_only
        Push nothing.
    """
    with open_service(vault, refresh=False) as service:
        done = replication.sync(service, remote_from_here(remote), push=not pull_only)
    if json:
        print_json(done)
        return
    say(f"Pulled {len(done.pulled)} page(s), and pushed {'the commits made here' if done.pushed else 'nothing'}.")
    for conflict in done.conflicts:
        say(f"Conflict in {conflict.slug}: merge {conflict.copy} into it, delete that file, and checkpoint.")


def remote_from_here(remote: str | None) -> str | None:
    """A path typed in a shell starts from the current folder, while git would start it from the vault."""
    is_path = remote and ("/" in remote or remote.endswith(".git")) and Path(remote).exists()
    return str(Path(remote).resolve()) if remote and is_path else remote
