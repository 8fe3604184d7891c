"""Where git keeps its own files for a work tree."""

import os
from pathlib import Path


def git_folder(work_tree: Path) -> Path:
    """`.git`, or where it points in a linked work tree or a submodule."""
    marker = work_tree / ".git"
    return marker if marker.is_dir() else _pointed_at(marker)


def shared_folder(work_tree: Path) -> Path:
    """The one with the objects and branches, which for a linked work tree is the main checkout's."""
    own = git_folder(work_tree)
    return _pointed_at(own / "commondir") if (own / "commondir").is_file() else own


def _pointed_at(file: Path) -> Path:
    return (file.parent / os.fsdecode(file.read_bytes().removeprefix(b"gitdir:").strip())).resolve()
