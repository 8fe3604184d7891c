"""Which vault, and which project in it, a command means."""

import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from graphsvc.config import CONFIG_FILE, STATE_FOLDER
from graphsvc.errors import InvalidConfig
from graphsvc.git_folders import git_folder, shared_folder

MARKER_FILE = ".graphsvc.toml"


class Location(NamedTuple):
    vault: Path
    project: str | None = None
    marker: Path | None = None  # the file that chose them


class _Marker(Struct, forbid_unknown_fields=True):
    vault: str | None = None
    project: str | None = None


def locate(named: Path | None) -> Location:
    """`--vault`, else `GRAPHSVC_VAULT`, else the nearest vault or marker upwards, else the current folder."""
    if named is not None:
        return Location(named.expanduser())
    preferred = Path(setting).expanduser() if (setting := os.environ.get("GRAPHSVC_VAULT")) else None
    here = Path.cwd()
    for folder, twin in _upwards(here):
        for place in (folder, twin):
            if (place / MARKER_FILE).is_file():
                return _read_marker(place / MARKER_FILE, twin, preferred)
        if not preferred and ((folder / CONFIG_FILE).is_file() or (folder / STATE_FOLDER).is_dir()):
            return Location(folder)
    return Location(preferred or here)


def find_vault(named: Path | None) -> Path:
    return locate(named).vault


def _upwards(start: Path) -> Iterator[tuple[Path, Path]]:
    """Each folder with its twin in the main checkout: a linked worktree lacks untracked files and sits elsewhere."""
    folders = (start, *start.parents)
    top = next((folder for folder in folders if (folder / ".git").exists()), None)
    main = shared_folder(top).parent if top and shared_folder(top) != git_folder(top) else None
    for folder in folders:
        yield folder, main / folder.relative_to(top) if top and main and folder.is_relative_to(top) else folder


def _read_marker(path: Path, base: Path, preferred: Path | None) -> Location:
    try:
        marker = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), _Marker)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise InvalidConfig(f"{path}: {error}") from error
    own = base / Path(marker.vault).expanduser() if marker.vault else None
    if preferred and own and preferred.resolve() != own.resolve():
        return Location(preferred)
    if (vault := own or preferred) is None:
        raise InvalidConfig(f'{path} names no vault. Add `vault = "PATH"`, or set GRAPHSVC_VAULT.')
    return Location(vault, marker.project, path)
