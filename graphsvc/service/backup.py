"""A vault in one file: each repository's history, the edits that git does not have, and the token hashes."""

import os
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec
from msgspec import Struct

from graphsvc.config import CONFIG_FILE
from graphsvc.errors import InvalidInput
from graphsvc.git_folders import shared_folder
from graphsvc.service.tokens import token_file
from graphsvc.service.workspace import Workspace
from graphsvc.vault import Vault
from graphsvc.vault.checkpoint import uncommitted, watched_files
from graphsvc.vault.command import run_git
from graphsvc.vault.files import read_if_present
from graphsvc.vault.ignore import IGNORE_FILE
from graphsvc.vault.replacing import flush
from graphsvc.vault.writer import storage_errors

_MANIFEST = "manifest.json"
_DAMAGED = (zipfile.BadZipFile, zlib.error, KeyError, msgspec.DecodeError)


class _Repository(Struct):
    folder: str
    ref: str
    commit: str
    shallow: str  # in a shallow clone, the commits whose parents it lacks


class Manifest(Struct):
    """Paths start from the folder that holds the vault and all its sources, so their places to each other are kept."""

    format: Literal[1]
    vault: str
    repositories: list[_Repository]
    files: list[str]  # those that differ from the last commit
    deleted: list[str]


def backup(workspace: Workspace, destination: Path) -> Manifest:
    """Safe while a server runs: writes wait only while the uncommitted files are copied."""
    if destination.exists() and not _is_backup(destination):
        raise InvalidInput(f"{destination} exists and is not a backup. Name another file.")
    with storage_errors("write the backup"), TemporaryDirectory(dir=destination.parent, prefix=".backup-") as scratch:
        partial, bundle = Path(scratch, "backup.zip"), Path(scratch, "bundle").resolve()
        partial.touch(0o600)
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            with workspace.writing() as vault:
                base, manifest = _survey(vault)
                for name in manifest.files:
                    archive.write(base / name, f"files/{name}")
            for number, repository in enumerate(manifest.repositories):
                run_git(base / repository.folder, "bundle", "create", "--quiet", str(bundle), "--all")
                archive.write(bundle, f"history/{number}.bundle", zipfile.ZIP_STORED)
            archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        flush([partial])
        os.replace(partial, destination)
        flush([destination.parent])
    return manifest


def restore(source: Path, destination: Path) -> Path:
    """Unpacks a backup into a new or empty folder, whole or not at all. Gives the vault's place in it."""
    destination = destination.resolve()
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise InvalidInput(f"{destination} is not empty. Restore into a new folder, so that nothing is overwritten.")
    if not source.is_file():
        raise InvalidInput(f"There is no file {source}. Name one that `graphsvc backup` wrote.")
    with storage_errors("restore the backup"):
        destination.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=destination.parent, prefix=".restore-") as scratch:
            base = Path(scratch, "restored")
            try:
                with zipfile.ZipFile(source) as archive:
                    manifest = _manifest_of(archive)
                    _unpack(archive, manifest, base)
            except _DAMAGED as error:
                raise InvalidInput(f"{source} is damaged, or is not a graphsvc backup: {error}") from error
            destination.mkdir(exist_ok=True)
            for entry in base.iterdir():  # the folder itself stays, as it may be a shell's or a mount point
                shutil.move(entry, destination)
    return destination / manifest.vault


def _is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return bool(_manifest_of(archive))
    except (OSError, *_DAMAGED):
        return False


def _manifest_of(archive: zipfile.ZipFile) -> Manifest:
    return msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)


def _survey(vault: Vault) -> tuple[Path, Manifest]:
    layout, pages = vault.layout, vault.scan()
    heads = {top: head for top in layout.work_trees() if (head := vault.writer.repository(top).head()).commit}
    base = Path(os.path.commonpath([*heads, *(mount.folder for mount in layout.mounts)]))
    root = layout.mounts[-1].folder
    files = {file for top in heads for file in uncommitted(vault, top)}
    # Git's status is silent on a page that a person's own git settings ignore, and on one that it is told to skip.
    watched = {file for top in heads for file in watched_files(top)}
    files |= {file for file in map(layout.path_of, pages) if str(file) not in watched}
    extras = (root / CONFIG_FILE, root / IGNORE_FILE, token_file(root), token_file(root).with_name(IGNORE_FILE))
    files |= {file for file in extras if file.is_file() and not file.is_symlink()}
    repositories = [
        _Repository(
            str(top.relative_to(base)),
            head.ref,
            head.commit or "",
            (read_if_present(shared_folder(top) / "shallow") or b"").decode(),
        )
        for top, head in sorted(heads.items())
    ]
    present = sorted(str(file.relative_to(base)) for file in files if file.exists())
    deleted = sorted(str(file.relative_to(base)) for file in files if not file.exists())
    return base, Manifest(1, str(root.relative_to(base)), repositories, present, deleted)


def _unpack(archive: zipfile.ZipFile, manifest: Manifest, base: Path) -> None:
    for number, repository in enumerate(manifest.repositories):
        folder = _inside(base, repository.folder)
        folder.mkdir(parents=True, exist_ok=True)
        bundle = archive.extract(f"history/{number}.bundle", base.parent)
        run_git(folder, "init", "--quiet")
        if repository.shallow:
            (folder / ".git/shallow").write_text(repository.shallow)
        run_git(folder, "fetch", "--quiet", "--update-head-ok", bundle, "+refs/*:refs/*", "HEAD")
        if repository.ref != "HEAD":
            run_git(folder, "symbolic-ref", "--", "HEAD", repository.ref)
        run_git(folder, "update-ref", "--no-deref", "--", repository.ref, repository.commit)
        run_git(folder, "reset", "--quiet", "--hard")
    for name in manifest.deleted:
        _inside(base, name).unlink(missing_ok=True)
    for name in manifest.files:
        file = _inside(base, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(archive.read(f"files/{name}"))
        file.chmod(archive.getinfo(f"files/{name}").external_attr >> 16 & 0o777)
    _inside(base, manifest.vault).mkdir(parents=True, exist_ok=True)


def _inside(base: Path, name: str) -> Path:
    path = base / name
    if ".git" in PurePosixPath(name.lower()).parts or path.resolve() != path or not path.is_relative_to(base):
        raise InvalidInput(f"The backup names {name!r}, which is outside the vault. It was not restored.")
    return path
