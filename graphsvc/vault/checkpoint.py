"""Edits that were made outside graphsvc and that git does not have yet."""

import os
from collections.abc import Callable
from pathlib import Path

from graphsvc.config import CONFIG_FILE
from graphsvc.vault.command import run_git
from graphsvc.vault.core import Vault
from graphsvc.vault.files import MAX_PAGE_BYTES
from graphsvc.vault.ignore import work_tree_of
from graphsvc.vault.writer import storage_errors

_STATUS = ("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")


def uncommitted(vault: Vault, work_tree: Path) -> dict[Path, str]:
    """The files of one repository that differ from its last commit: pages, with their slugs, and the settings."""
    settings = vault.layout.mounts[-1].folder / CONFIG_FILE
    files = {}
    for line in run_git(work_tree, *_STATUS, "--", *vault.layout.pathspecs(work_tree)).split(b"\0")[:-1]:
        file = work_tree / os.fsdecode(line[3:])
        if file == settings and not file.is_symlink():
            files[file] = CONFIG_FILE
        elif (slug := vault.layout.slug_of(str(file))) and (vault.stamp(slug) or not os.path.lexists(file)):
            files[file] = slug
        elif (slug := vault.layout.slug_of_copy(str(file))) and not os.path.lexists(file):
            files[file] = slug  # its deletion says that the conflict is settled
    return files


def watched_files(work_tree: Path) -> list[str]:
    """The full paths of the files whose edits git would notice."""
    listed = os.fsdecode(run_git(work_tree, "ls-files", "-vz")).split("\0")
    return [f"{work_tree}/{line[2:]}" for line in listed if line.startswith("H ")]


def checkpoint(vault: Vault, message: str, author: str | None, wanted: Callable[[str], bool]) -> dict[str, list[str]]:
    """Commits the wanted ones as they are, and gives what each commit holds. The caller holds the lock."""
    commits = {}
    with storage_errors("commit the edits"):
        outside_git = {mount for mount in vault.layout.mounts if not work_tree_of(mount.folder)}
        for slug in vault.scan():  # which also finds the repositories that lie within the vault
            if outside_git and (mount := vault.layout.mount_of(slug)) in outside_git and wanted(slug):
                vault.writer.repository_for(slug)
                outside_git.remove(mount)
        for work_tree in vault.layout.work_trees():
            files = {file: name for file, name in uncommitted(vault, work_tree).items() if wanted(name) and _fits(file)}
            if files:
                commit = vault.writer.record(vault.writer.repository(work_tree), files, message, author)
                commits[commit] = sorted(set(files.values()))
    return commits


def _fits(file: Path) -> bool:
    """One file that is no usable page must not hold up the rest."""
    return not file.exists() or (os.access(file, os.R_OK) and file.stat().st_size <= MAX_PAGE_BYTES)
