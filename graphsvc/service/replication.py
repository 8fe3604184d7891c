"""Keeping several machines alike, with git as the only channel."""

import re
import threading
import time
from pathlib import Path

from msgspec import Struct
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from graphsvc.errors import Busy, InvalidInput, NotAllowed
from graphsvc.service.core import Service
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.service.workspace import Workspace
from graphsvc.vault.command import GitFailure
from graphsvc.vault.ignore import work_tree_of
from graphsvc.vault.merging import conflict_copies, integrate
from graphsvc.vault.remotes import Remote
from graphsvc.vault.repository import create_repository
from graphsvc.vault.revisions import contains, head_of, open_git

COMMIT_WAIT_SECONDS = 5.0
_ATTEMPTS = 5
_POLL_SECONDS = 0.1


class SyncConflict(Struct):
    """A page that was changed in two places. `copy` is the file beside it that holds this side's version."""

    slug: str
    copy: str


class Synced(Struct):
    pulled: list[str]  # the pages that changed here
    pushed: bool
    conflicts: list[SyncConflict]


def sync(service: Service, remote: str | None = None, *, push: bool = True) -> Synced:
    """Pulls, merges and pushes the vault's repository, and that of each source that has a remote."""
    if service.grant.write != EVERY_PAGE:
        raise NotAllowed("Syncing changes any page, so it takes the right to write them all.")
    pulled, pushed = _sync_all(service.workspace, remote, push=push, attempts=_ATTEMPTS)
    return Synced(pulled, pushed, sync_conflicts(service))


def sync_conflicts(service: Service) -> list[SyncConflict]:
    copies = conflict_copies(service.workspace.vault)
    return [SyncConflict(slug, copy) for slug, copy in copies if _may_know(service, slug)]


def follow(workspace: Workspace, stop: threading.Event, remote: str | None = None) -> None:
    """Pulls from `remote` if one is given, and pulls and pushes while `git.sync` is set. Otherwise it idles."""
    while not stop.is_set():
        settings, feed = workspace.config.git, workspace.vault.feed
        position, due = feed.position(), time.monotonic() + settings.sync_seconds
        if remote or settings.sync:
            _sync_all(workspace, remote, push=settings.sync, attempts=2)
        # A write here is pushed at once.
        while time.monotonic() < due and not (settings.sync and feed.position() != position):
            if stop.wait(_POLL_SECONDS if settings.sync else due - time.monotonic()):
                return


def wait_for_commit(workspace: Workspace, commit: str) -> None:
    """Returns once reads here reflect a commit that another machine made."""
    if not re.fullmatch(r"[0-9a-f]{40}", commit):
        raise InvalidInput(f"{commit[:80]!r} is not a commit id. Send the 40 characters that the write returned.")
    vault, deadline = workspace.vault, time.monotonic() + COMMIT_WAIT_SECONDS
    while not any(contains(open_git(work_tree), commit) for work_tree in vault.layout.work_trees()):
        if time.monotonic() > deadline:
            raise Busy(f"Commit {commit} has not reached this server within {COMMIT_WAIT_SECONDS:g} s. Try again.")
        time.sleep(_POLL_SECONDS / 4)
    with vault.locked():  # a pull announces its pages before it lets go
        pass


def _may_know(service: Service, slug: str) -> bool:
    return service.grant.read == EVERY_PAGE or service.read_file(slug) is not None


def _sync_all(workspace: Workspace, name: str | None, *, push: bool, attempts: int) -> tuple[list[str], bool]:
    name = name or workspace.config.git.remote
    if name and not work_tree_of(workspace.root):
        with workspace.writing():
            if not work_tree_of(workspace.root):
                create_repository(workspace.root)
    own = work_tree_of(workspace.root)
    found = (Remote.of(top, name if top == own else None) for top in _mounted_repositories(workspace))
    remotes = [remote for remote in found if remote]
    if not remotes:
        raise InvalidInput("There is no remote. Name one, set `git.remote`, or run `git remote add origin ADDRESS`.")
    retrying = Retrying(
        retry=retry_if_exception_type(GitFailure),
        stop=stop_after_attempt(attempts),
        wait=wait_random_exponential(0.1, max=2),
        reraise=True,
    )
    pulled: set[str] = set()
    pushed, failure = False, None
    for remote in remotes:
        try:
            pushed |= retrying(_exchange, workspace, remote, pulled, push=push)
        except GitFailure as error:  # one absent remote does not hold up the others
            failure = error
    if failure:
        raise Busy(f"The remote cannot be reached or refuses. Every write is safe here meanwhile. {failure}")
    return sorted(pulled), pushed


def _mounted_repositories(workspace: Workspace) -> list[Path]:
    """A clone that merely lies in the vault, such as a submodule, is its owner's to push."""
    folders = (mount.folder for mount in reversed(workspace.vault.layout.mounts))
    return list(dict.fromkeys(top for folder in folders if (top := work_tree_of(folder))))


def _exchange(workspace: Workspace, remote: Remote, pulled: set[str], *, push: bool) -> bool:
    """Says whether it pushed. A push that loses a race fails, and the next attempt merges first."""
    git = open_git(remote.work_tree)
    theirs = remote.tip()
    if theirs is None and head_of(git) is None and (branch := remote.default_branch()):
        with workspace.writing():
            if head_of(git) is None:  # a new replica names its branch as the remote does
                git.references.create("HEAD", branch, force=True)
                remote.branch = branch
        theirs = remote.tip()
    if theirs and not contains(git, theirs):
        remote.fetch()
        with workspace.writing() as vault:
            pulled.update(integrate(vault, remote.work_tree, theirs))
    ours = head_of(git)
    if not push or ours is None or ours == theirs:
        return False
    remote.push(ours)
    return True
