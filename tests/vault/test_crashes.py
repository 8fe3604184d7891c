import errno
import io
import itertools
import os
import shutil
import signal

import pytest

from graphsvc.config import load_config
from graphsvc.errors import StorageFailure
from graphsvc.vault import Vault
from scripts.crash_test import assert_sound, git, kill_at_random

OLD = {"a": "old", "gone": "old", "src/s": "old"}
CHANGES = {"a": "new", "gone": None, "deep/b": "new", "src/s": "new"}
NEW = {slug: text for slug, text in CHANGES.items() if text}
NEEDS_ROOM = [(os, "write"), (os, "symlink"), (os, "mkdir")]
STEPS = [*NEEDS_ROOM, (os, "replace"), (os, "unlink")]


def interfere(patch, calls, first, act, lasting=False):
    """Runs `act` before the `first` of these calls to the system, and with `lasting` before every later one."""
    counter = itertools.count()

    def wrapped(real):
        def call(*arguments, **options):
            if (number := next(counter)) == first or (lasting and number > first):
                act()
            return real(*arguments, **options)

        return call

    for module, name in calls:
        patch.setattr(module, name, wrapped(getattr(module, name)))
    return counter


def pages(root):
    vault = Vault(root, load_config(root))
    vault.recover()
    return {slug: vault.read(slug).decode() for slug in vault.scan()}


@pytest.fixture
def fresh(root, save, write, tmp_path):
    """Gives copies of a vault that spans two repositories."""
    (tmp_path / "source").mkdir()
    save({"graphsvc.toml": '[sources.src]\npath = "../source"'})
    write(OLD)
    git(root, "add", ".")
    git(root, "commit", "-m", "Settings")

    def copy(step):
        for folder in (root, tmp_path / "source"):
            shutil.copytree(folder, tmp_path / str(step) / folder.name, ignore=shutil.ignore_patterns("hooks"))
        return tmp_path / str(step) / root.name

    return copy


def test_a_kill_at_each_step_leaves_the_old_state_or_the_new(fresh, write):
    outcomes = []
    for step in itertools.count():
        folder = fresh(step)
        if not (child := os.fork()):
            try:
                interfere(pytest.MonkeyPatch(), STEPS, step, lambda: os.kill(os.getpid(), signal.SIGKILL))
                write(CHANGES, folder=folder)
            finally:
                os._exit(0)
        if os.waitpid(child, 0)[1] == 0:
            break
        shutil.rmtree(folder / ".graphsvc")
        outcomes.append(pages(folder))
        assert outcomes[-1] in (OLD, NEW), step
        assert_sound(folder)
        assert_sound(folder.parent / "source")
    assert pages(folder) == NEW
    assert OLD in outcomes
    assert NEW in outcomes


@pytest.mark.parametrize(
    ("code", "calls"), [(errno.ENOSPC, NEEDS_ROOM), (errno.EIO, [(os, "replace"), (os, "fsync"), (io, "open")])]
)
def test_an_error_at_each_step_leaves_the_old_state_or_the_new(fresh, write, code, calls):
    def fail():
        raise OSError(code, os.strerror(code))

    failures = 0
    for step in itertools.count():
        folder = fresh(step)
        vault, allowed = Vault(folder, load_config(folder)), (NEW,)
        encoded = {slug: text and text.encode() for slug, text in CHANGES.items()}
        with vault.locked(), pytest.MonkeyPatch.context() as patch:
            counter = interfere(patch, calls, step, fail, lasting=code == errno.ENOSPC)
            try:
                vault.commit(encoded, "Write", None)
            except StorageFailure as error:
                assert os.strerror(code) in str(error)
                failures, allowed = failures + 1, (OLD, NEW)
        assert pages(folder) in allowed, step
        assert git(folder, "status", "--porcelain") == git(folder.parent / "source", "status", "--porcelain") == ""
        if next(counter) <= step:
            break
    assert failures > 10


def test_a_crash_does_not_cost_an_edit_made_before_recovery(root, save, write):
    write({"a": "old", "b": "old"})
    if not (child := os.fork()):
        replace = os.replace
        os.replace = lambda old, new: os._exit(0) if str(new).endswith("/b.md") else replace(old, new)
        try:
            write({"a": "new", "b": "new"})
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    save({"a.md": "edited since"})
    assert pages(root) == {"a": "edited since", "b": "old"}


def test_kills_at_random(root):
    assert kill_at_random(root, 25) >= 25
