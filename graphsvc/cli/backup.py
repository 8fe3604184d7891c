"""`graphsvc backup` and `restore`."""

from pathlib import Path

from graphsvc.cli.common import VaultOption, open_service, say, warn
from graphsvc.config import CONFIG_FILE, load_config
from graphsvc.service import backup as backups


def backup(file: Path, /, *, vault: VaultOption = None) -> None:
    """Write one file with the vault's history, its uncommitted pages and its token hashes.

    Parameters
    ----------
    file
        The zip file to write.
    """
    with open_service(vault, refresh=False) as service:
        backups.backup(service.workspace, file)
    say(f"Wrote {file} ({file.stat().st_size:,} bytes).")


def restore(file: Path, folder: Path | None = None, /, *, vault: VaultOption = None) -> None:
    """Unpack a backup into a new or empty folder.

    Parameters
    ----------
    file
        What `graphsvc backup` wrote.
    folder
        Where to put it. Default: --vault, else the current folder.
    """
    root = backups.restore(file, folder or vault or Path())
    say(f"Restored the vault at {root}.")
    for name, source in load_config(root).sources.items():
        if Path(source.path).expanduser().is_absolute():
            warn(f"The source {name} still points at {source.path}. Point it at its restored copy in {CONFIG_FILE}.")
