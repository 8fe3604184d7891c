"""One git repository, written to beside the people who use it."""

import itertools
import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pygit2

from graphsvc.errors import Conflict
from graphsvc.vault.command import run_git
from graphsvc.vault.files import Replacements, digest, flush, read_if_present, version_of
from graphsvc.vault.ignore import can_match_a_page, git_folder
from graphsvc.vault.locking import folder_lock, free_git_lock, git_lock
from graphsvc.vault.objects import EXECUTABLE_MODE, FILE_MODE, Entry, Listing, ObjectBatch
from graphsvc.vault.packing import Packer
from graphsvc.vault.revisions import contains, open_git
from graphsvc.vault.staging import StagingArea, read_staging_area

COMMITTER = "graphsvc"
_LISTINGS_KEPT = 64
_FILTER_RULE = re.compile(r"^[ \t]*(\S+).*\bfilter=", re.MULTILINE)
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
        shared = read_if_present(self.folder / "commondir")
        self.shared_folder = (self.folder / os.fsdecode(shared.strip())).resolve() if shared else self.folder
        self._scratch = self.shared_folder / "graphsvc" / "tmp"
        self._wait_seconds = wait_seconds
        self._packer = Packer(work_tree, self._scratch.parent)
        self._listings: dict[str, Listing] = {}
        self._staging: tuple[IndexStamp | None, StagingArea] | None = None

    def path_of(self, file: Path) -> bytes:
        return os.fsencode(file)[len(os.fsencode(self.work_tree).rstrip(b"/")) + 1 :]

    def file_of(self, path: bytes) -> Path:
        return self.work_tree / os.fsdecode(path)

    def head(self) -> Head:
        target = self.git.references["HEAD"].target
        ref = target if isinstance(target, str) else "HEAD"
        if self.git.head_is_unborn:
            return Head(ref, None, None)
        commit = self.git.head.peel(pygit2.Commit)
        return Head(ref, str(commit.id), str(commit.tree_id))

    def contains(self, commit: str) -> bool:
        return contains(self.git, commit)

    def entry(self, tree: str | None, path: bytes) -> Entry | None:
        entry, names = None, path.split(b"/")
        for depth, name in enumerate(names, 1):
            entry = self._listing(tree).get(name, is_folder=depth < len(names)) if tree else None
            tree = entry.id if entry else None
        return entry

    def committed(self, path: bytes) -> str | None:
        """The id of the file's text in the commit that is checked out."""
        entry = self.entry(self.head().tree, path)
        return entry.id if entry else None

    def staged(self, path: bytes) -> str | None:
        entry = self.staging().get(path)
        return entry.id if entry else None

    def content(self, blob: str | None) -> bytes | None:
        return None if blob is None else self.git[blob].read_raw()

    def staging(self) -> StagingArea:
        stamp = self.staging_stamp()
        if self._staging is None or self._staging[0] != stamp:
            self._staging = (stamp, read_staging_area(self.work_tree, self.folder / "index"))
        return self._staging[1]

    def staging_stamp(self) -> IndexStamp | None:
        try:
            status = os.stat(self.folder / "index")
        except FileNotFoundError:
            return None
        return IndexStamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def operation(self) -> str | None:
        """What a person is in the middle of, such as a merge."""
        return next((name for marker, name in _OPERATIONS.items() if os.path.exists(f"{self.folder}/{marker}")), None)

    def refuse_during_operation(self) -> None:
        if operation := self.operation():
            raise Conflict(f"A git {operation} is in progress. Finish or abort it, then write again.")

    def refuse_filtered(self, path: bytes) -> None:
        """A filter may be what encrypts the page, so committing round it could publish a secret."""
        folders = itertools.accumulate(os.fsdecode(path).split("/")[:-1], os.path.join, initial=str(self.work_tree))
        files = [f"{self.shared_folder}/info/attributes", *(f"{folder}/.gitattributes" for folder in folders)]
        rules = "\n".join(Path(file).read_text(errors="replace") for file in files if os.path.isfile(file))
        # Asking git means reading its whole index, so it is asked only if a rule could apply.
        if not any(rule.startswith(('"', "[attr]")) or can_match_a_page(rule) for rule in _FILTER_RULE.findall(rules)):
            return
        name = run_git(self.work_tree, "check-attr", "-z", "filter", "--", os.fsdecode(path)).split(b"\0")[2].decode()
        if name not in ("unspecified", "unset"):
            raise Conflict(f"Git passes {path.decode()} through the filter {name!r}. Edit and commit it with git.")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps git commands from changing the index, the branch, or which branch is checked out."""
        with ExitStack() as stack:
            stack.enter_context(folder_lock(self.shared_folder, self._wait_seconds))
            stack.enter_context(git_lock(self.folder / "index", self._wait_seconds))
            stack.enter_context(git_lock(self.folder / "HEAD", self._wait_seconds))
            if (ref := self.head().ref) != "HEAD":
                (self.shared_folder / ref).parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(git_lock(self.shared_folder / ref, self._wait_seconds))
            self._scratch.mkdir(parents=True, exist_ok=True)
            for leftover in os.listdir(self._scratch):
                os.unlink(self._scratch / leftover)
            yield

    def free_locks(self) -> None:
        """Removes those of git's locks that a killed writer of ours was holding."""
        with folder_lock(self.shared_folder, self._wait_seconds):
            for file in (self.shared_folder / self.head().ref, self.folder / "HEAD", self.folder / "index"):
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
        head, batch = self.head(), ObjectBatch(self._listing)
        staging, self._staging = self.staging(), None  # of no use to the next write if this one fails
        objects, files, pointers = Replacements(), Replacements(), Replacements()
        try:
            edits: dict[bytes, Entry | None] = {}
            for path, data in contents.items():
                before, entry, status = self.entry(head.tree, path), None, None
                if data is not None:
                    mode = EXECUTABLE_MODE if before and before.mode == EXECUTABLE_MODE else FILE_MODE
                    entry = Entry(mode, batch.add(b"blob", data))
                    status = _write_beside(self.file_of(path), data, files) if path in replace else None
                elif path in replace:
                    files.remove(self.file_of(path))
                staging.set(path, entry, status)
                if entry != before:
                    edits[path] = entry
            commit = head.commit
            if edits:
                tree = batch.edit_tree(head.tree, edits)
                commit = batch.add(b"commit", self.commit_text(tree, [head.commit], message, author))
            self._prepare_objects(batch, objects)
            self._prepare_pointers(staging, head, commit, pointers)
            for group in (objects, files, pointers):
                group.sync_contents()
            for path, version in replace.items():
                if version_of(read_if_present(self.file_of(path))) != version:
                    raise Conflict(f"{path.decode()} was saved by another program during this write. Read it again.")
            for stage in ((objects,), (pointers,), (files,)) if files_last else ((objects, files), (pointers,)):
                for group in stage:
                    group.move()
                for group in stage:
                    group.sync_names()
        except BaseException:
            for group in (objects, files, pointers):
                group.discard()
            raise
        self._staging = (self.staging_stamp(), staging)
        for tree, listing in batch.listings.items():
            self._remember(tree, listing)
        if commit != head.commit:
            self._log_move(head, commit, message)
            self._packer.count(batch.loose.values())
        return commit

    def commit_text(self, tree: str, parents: list[str | None], message: str, author: str | None) -> bytes:
        lines = [f"tree {tree}", *(f"parent {parent}" for parent in parents if parent)]
        lines += [f"author {_signature(*((author, '') if author else self._person))}"]
        lines += [f"committer {_signature(COMMITTER, '')}", "", message.replace("\0", "").strip(), ""]
        return "\n".join(lines).encode(errors="replace")

    @cached_property
    def _person(self) -> tuple[str, str]:
        """Whoever git is set up for here."""
        config = self.git.config
        name, email = (config[key] if key in config else "" for key in ("user.name", "user.email"))  # noqa: SIM401
        return name or COMMITTER, email or ""

    def _prepare_objects(self, batch: ObjectBatch, files: Replacements) -> None:
        for object_id, stored in batch.loose.items():
            target = self.shared_folder / f"objects/{object_id[:2]}/{object_id[2:]}"
            files.add(target, self._scratch / object_id, stored, 0o444)

    def _prepare_pointers(self, staging: StagingArea, head: Head, commit: str | None, pointers: Replacements) -> None:
        """The index goes first: `git commit` reads the branch and then the index, so it never pairs new with old."""
        index, stamp = self._scratch / "index", self.staging_stamp()
        pointers.add(self.folder / "index", index, staging.encode())
        if stamp:  # git trusts an entry older than the index without reading the file; it must trust no more of them
            os.utime(index, ns=(stamp.mtime_ns, stamp.mtime_ns))
        if commit != head.commit:
            branch = (self.folder if head.ref == "HEAD" else self.shared_folder) / head.ref
            pointers.add(branch, self._scratch / "branch", f"{commit}\n".encode())

    def _log_move(self, head: Head, commit: str | None, message: str) -> None:
        subject = " ".join(message.strip().partition("\n")[0].split())
        line = f"{head.commit or '0' * 40} {commit} {_signature(COMMITTER, '')}\tcommit: {subject}\n"
        logs = [self.folder / "logs/HEAD"] + [self.shared_folder / "logs" / head.ref] * (head.ref != "HEAD")
        for log in logs:
            with suppress(OSError):  # the reflog is a convenience, and the commit is already safe
                log.parent.mkdir(parents=True, exist_ok=True)
                with log.open("ab") as file:
                    file.write(line.encode(errors="replace"))

    def _listing(self, tree: str) -> Listing:
        known = self._listings.pop(tree, None)
        return self._remember(tree, known or Listing.parse(self.git.odb.read(tree)[1]))

    def _remember(self, tree: str, listing: Listing) -> Listing:
        self._listings[tree] = listing
        if len(self._listings) > _LISTINGS_KEPT:
            del self._listings[next(iter(self._listings))]
        return listing


def _write_beside(page: Path, data: bytes, files: Replacements) -> os.stat_result:
    temporary = temporary_beside(page)
    temporary.unlink(missing_ok=True)
    try:
        permissions = page.stat().st_mode & 0o777
    except FileNotFoundError:
        files.add(page, temporary, data)
    else:
        files.add(page, temporary, data, permissions)
        temporary.chmod(permissions)
    return temporary.stat()


def _signature(name: str, email: str) -> str:
    name, email = (re.sub(r"[<>\x00-\x1f]", " ", text).strip() for text in (name, email))
    return f"{name or COMMITTER} <{email}> {int(time.time())} {time.strftime('%z')}"
