"""Following what editors and git do to the files while a server runs."""

import logging
import os
import threading
import time
from collections.abc import Collection
from contextlib import suppress

import watchfiles

from graphsvc.errors import Busy, Conflict
from graphsvc.index.indexer import Progress
from graphsvc.service.core import Service
from graphsvc.service.workspace import Workspace
from graphsvc.vault import Vault
from graphsvc.vault.ignore import IGNORE_FILE

QUIET_SECONDS = 2.0  # how long files must rest before outside edits are committed
_TICK_MS = 250
# The system drops events in a flood, such as a switch to a very different branch.
_FLOOD = 2000


def watch(workspace: Workspace, stop: threading.Event) -> None:
    logging.getLogger("watchfiles").setLevel(logging.WARNING)
    while not stop.is_set():
        _watch_until_reconfigured(workspace, stop)


def unless_stopped(stop: threading.Event) -> Progress:
    """Gives up a pass over the files when told to stop, so that a long build does not hold up a shutdown."""

    def check(_done: int, _total: int) -> None:
        if stop.is_set():
            raise Busy("Indexing was stopped. It starts again with the server.")

    return check


def _watch_until_reconfigured(workspace: Workspace, stop: threading.Event) -> None:
    vault = workspace.vault
    folders = _folders(vault)
    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        debounce=_TICK_MS,
        step=30,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    edited_at, is_behind = None, False
    for number, events in enumerate(batches):
        if workspace.vault is not vault or _folders(vault) != folders:
            return
        # The first look covers whatever changed before the watch began.
        slugs = _pages_in(vault, events) if number else None
        vault.feed.announce(slugs)
        if slugs is None or slugs:
            edited_at, is_behind = time.monotonic(), True
        with suppress(Busy, Conflict):  # the feed keeps the news, and the next tick tries again
            # A read catches up by itself, so this can wait for a lull and not compete with a run of writes.
            if is_behind and not slugs:
                for index in workspace.open_indexes():
                    with index.exclusive():
                        if not stop.is_set():  # the lock may have come from a build that was given up
                            index.keep_up(unless_stopped(stop))
                    workspace.semantics.wake(index)
                is_behind = False
            vault.reconcile()
            if vault.config.git.commit_outside_edits and edited_at and time.monotonic() - edited_at > QUIET_SECONDS:
                from graphsvc.service.history import checkpoint

                checkpoint(Service(workspace))
                edited_at = None
    with suppress(Busy, Conflict):
        vault.reconcile()


def _folders(vault: Vault) -> list[str]:
    return [str(mount.folder) for mount in vault.layout.mounts if mount.folder.is_dir()]


def _pages_in(vault: Vault, events: Collection[tuple[watchfiles.Change, str]]) -> set[str] | None:
    """The pages that the events are about, or None if only a look at every file can tell."""
    if len(events) > _FLOOD:
        return None
    layout, slugs = vault.layout, set()
    for change, path in events:
        if not layout.is_within(os.path.dirname(path)):
            continue
        is_folder = path in layout.folders or (layout.is_within(path) and os.path.isdir(path))
        if os.path.basename(path) == IGNORE_FILE or (is_folder and change is not watchfiles.Change.modified):
            return None
        if slug := layout.slug_of(path):
            slugs.add(slug)
    return slugs
