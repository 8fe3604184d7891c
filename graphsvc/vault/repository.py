"""One git repository, written to beside the people who use it."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pygit2

from graphsvc.errors import Conflict
from graphsvc.git_folders import git_folder, shared_folder
from graphsvc.vault.commits import commit_text, reflog_line
from graphsvc.vault.files import digest, read_if_present, version_of
from graphsvc.vault.locking import folder_lock, free_git_lock, git_lock
from graphsvc.vault.objects import EXECUTABLE_MODE, FILE_MODE, Entry, Listings, ObjectBatch
from graphsvc.vault.packing import Packer
from graphsvc.vault.replacing import Replacements, flush
from graphsvc.vault.revisions import branch_of, head_of, open_git
from graphsvc.vault.staging import Staged, StagingArea, read_staging_area

_NO_FILES: Mapping[bytes, str | None] = {}
_FORMATS = {"extensions.refstorage": "files", "extensions.objectformat": "sha1"}
_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}


class Head(NamedTuple):
    ref: str  # "HEAD" when no branch is checked out
    commit: str | None
    tree: str | None


class IndexStamp(NamedTuple):
    inode: int
    size: int
    mtime_ns: int
    ctime_ns: int


def create_repository(folder: Path) -> None:
    """Makes it aside and moves it in whole, so that a crash cannot leave half a repository."""
    aside = folder / ".graphsvc-new"
    shutil.rmtree(aside, ignore_errors=True)
    try:
        pygit2.init_repository(aside, initial_head="main")
        flush(aside.rglob("*"))
        os.replace(aside / ".git", folder / ".git")
        flush([folder])
    finally:
        shutil.rmtree(aside, ignore_errors=True)


def temporary_beside(page: Path) -> Path:
    return page.with_name(f".graphsvc-{digest(os.fsencode(page.name))[:16]}.tmp")


class Repository:
    """Paths are bytes, relative to the work tree. Only the holder of the vault's lock uses it."""

    def __init__(self, work_tree: Path, wait_seconds: float) -> None:
        self.work_tree = work_tree
        self.git = open_git(work_tree)
        if any(key in self.git.config and self.git.config[key] != usual for key, usual in _FORMATS.items()):
            raise Conflict("The repository uses reftable or SHA-256. Clone it with --ref-format=files, on SHA-1.")
        self.folder = git_folder(work_tree)
        self.shared_folder = shared_folder(work_tree)
        self._scratch = self.shared_folder / "graphsvc" / "tmp"
        self._wait_seconds = wait_seconds
        self._packer = Packer(work_tree, self._scratch.parent)
        self._listings = Listings(self.git)
        self._staging: tuple[IndexStamp | None, StagingArea] | None = None
        self._held: Head | None = None  # while `locked`, when only this object can move it

    def path_of(self, file: Path) -> bytes:
        return os.fsencode(file)[len(os.fsencode(self.work_tree).rstrip(b"/")) + 1 :]

    def file_of(self, path: bytes) -> Path:
        return self.work_tree / os.fsdecode(path)

    def head(self) -> Head:
        if self._held:
            return self._held
        commit = head_of(self.git)
        return Head(branch_of(self.git), commit, commit and str(self.git[commit].peel(pygit2.Commit).tree_id))

    def committed(self, path: bytes) -> str | None:
        """The id of the file's text in the commit that is checked out."""
        entry = self._listings.find(self.head().tree, path)
        return entry.id if entry else None

    def staged(self, path: bytes) -> str | None:
        entry = self._staging_area().get(path)
        return entry.id if entry else None

    def on_disk(self, path: bytes) -> str | None:
        return version_of(read_if_present(self.file_of(path)))

    def content(self, blob: str | None) -> bytes | None:
        return None if blob is None else self.git[blob].read_raw()

    def staging_stamp(self) -> IndexStamp | None:
        try:
            status = os.stat(f"{self.folder}/index")
        except FileNotFoundError:
            return None
        return IndexStamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def operation(self) -> str | None:
        """What a person is in the middle of, such as a merge."""
        return next((name for marker, name in _OPERATIONS.items() if os.path.exists(f"{self.folder}/{marker}")), None)

    def refuse_during_operation(self) -> None:
        if operation := self.operation():
            raise Conflict(f"A git {operation} is in progress. Finish or abort it, then write again.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps git commands from changing the index, the branch, or which branch is checked out."""
        with ExitStack() as stack:
            stack.enter_context(folder_lock(self.shared_folder, self._wait_seconds))
            stack.enter_context(git_lock(self.folder / "index", self._wait_seconds))
            stack.enter_context(git_lock(self.folder / "HEAD", self._wait_seconds))
            if (ref := branch_of(self.git)) != "HEAD":
                (self.shared_folder / ref).parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(git_lock(self.shared_folder / ref, self._wait_seconds))
            self._scratch.mkdir(parents=True, exist_ok=True)
            for leftover in os.listdir(self._scratch):
                os.unlink(self._scratch / leftover)
            self._held = self.head()
            try:
                yield
            finally:
                self._held = None

    def free_locks(self) -> None:
        """Removes those of git's locks that a killed writer of ours was holding."""
        with folder_lock(self.shared_folder, self._wait_seconds):
            for file in (self.shared_folder / branch_of(self.git), self.folder / "HEAD", self.folder / "index"):
                free_git_lock(file)

    def write(
        self,
        contents: Mapping[bytes, bytes | None],
        message: str,
        author: str | None,
        *,
        replace: Mapping[bytes, str | None] = _NO_FILES,
        files_last: bool = False,
    ) -> str | None:
        """Stages and commits these contents. The caller holds `locked`.

        Those in `replace` go into the work tree too, provided that each file is still the version given there.
        An undo changes them last: while a file is still to be restored, recovery knows that there is work left.
        """
        head, batch = self.head(), ObjectBatch(self._listings.get)
        with Replacements() as objects, Replacements() as files, Replacements() as pointers:
            staged: dict[bytes, Staged | None] = dict.fromkeys(contents)
            edits: dict[bytes, Entry | None] = {}
            for path, data in contents.items():
                before, entry = self._listings.find(head.tree, path), None
                if data is not None:
                    mode = EXECUTABLE_MODE if before and before.mode == EXECUTABLE_MODE else FILE_MODE
                    entry = Entry(mode, batch.add(b"blob", data))
                    status = _write_beside(self.file_of(path), data, files) if path in replace else None
                    staged[path] = Staged(entry, status)
                elif path in replace:
                    files.remove(self.file_of(path))
                if entry != before:
                    edits[path] = entry
            moved, staging = head, self._staging_area().changed(staged)
            if edits:
                tree = batch.edit_tree(head.tree, edits)
                text = commit_text(tree, [head.commit], message, *((author, "") if author else self.person))
                moved = Head(head.ref, batch.add(b"commit", text), tree)
            for name, stored in batch.loose.items():
                objects.add(
                    f"{self.shared_folder}/objects/{name[:2]}/{name[2:]}", f"{self._scratch}/{name}", [stored], 0o444
                )
            self._prepare_pointers(staging, moved if edits else None, pointers)
            for group in (objects, files, pointers):
                group.sync_contents()
            for path, version in replace.items():
                if self.on_disk(path) != version:
                    raise Conflict(f"{path.decode()} was saved by another program during this write. Read it again.")
            for stage in ((objects,), (pointers,), (files,)) if files_last else ((objects, files), (pointers,)):
                for group in stage:
                    group.move()
                for group in stage:
                    group.sync_names()
        self._held, self._staging = moved, (self.staging_stamp(), staging)
        for tree, listing in batch.listings.items():
            self._listings.keep(tree, listing)
        if moved.commit and edits:
            self._add_to_reflog(head.ref, reflog_line(head.commit, moved.commit, message))
            self._packer.count(batch.loose.values())
        return moved.commit

    @cached_property
    def person(self) -> tuple[str, str]:
        """The name and address of whoever git is set up for here."""
        config = self.git.config
        name, email = (config[key] if key in config else "" for key in ("user.name", "user.email"))  # noqa: SIM401
        return name or "", email or ""

    def _staging_area(self) -> StagingArea:
        stamp = self.staging_stamp()
        if self._staging is None or self._staging[0] != stamp:
            self._staging = (stamp, read_staging_area(self.work_tree, self.folder / "index"))
        return self._staging[1]

    def _prepare_pointers(self, staging: StagingArea, moved: Head | None, pointers: Replacements) -> None:
        """The index goes first: `git commit` reads the branch and then the index, so it never pairs new with old."""
        index, stamp = self._scratch / "index", self.staging_stamp()
        pointers.add(self.folder / "index", index, staging.encode())
        if stamp:  # git trusts an entry older than the index without reading the file; it must trust no more of them
            os.utime(index, ns=(stamp.mtime_ns, stamp.mtime_ns))
        if moved:
            branch = (self.folder if moved.ref == "HEAD" else self.shared_folder) / moved.ref
            pointers.add(branch, self._scratch / "branch", [f"{moved.commit}\n".encode()])

    def _add_to_reflog(self, ref: str, line: bytes) -> None:
        for log in [self.folder / "logs/HEAD"] + [self.shared_folder / "logs" / ref] * (ref != "HEAD"):
            with suppress(OSError):  # the reflog is a convenience, and the commit is already safe
                if not log.exists():
                    log.parent.mkdir(parents=True, exist_ok=True)
                with log.open("ab", buffering=0) as file:
                    file.write(line)


def _write_beside(page: Path, data: bytes, files: Replacements) -> os.stat_result:
    temporary = temporary_beside(page)
    temporary.unlink(missing_ok=True)
    try:
        permissions = page.stat().st_mode & 0o777
    except FileNotFoundError:
        files.add(page, temporary, [data])
    else:
        files.add(page, temporary, [data], permissions)
        temporary.chmod(permissions)
    return temporary.stat()
