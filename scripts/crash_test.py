"""Kill a writer at random and check the vault each time; then run a server and git side by side.

python -m scripts.crash_test [--kills 1000] [--seconds 60]
"""

import argparse
import itertools
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import apsw
import httpx

from graphsvc.service.core import Service

BATCH = ("ring/a", "ring/b", "c")
_PERSON = ("-c", "user.name=Tester", "-c", "user.email=tester@example.org", "-c", "gc.auto=0")


def git(folder: Path, *arguments: str, check: bool = True) -> str:
    done = subprocess.run(["git", "-C", str(folder), *_PERSON, *arguments], capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout


def assert_sound(folder: Path) -> None:
    """Git is intact and agrees with the files, and nothing is left lying about."""
    git(folder, "fsck", "--strict", "--no-dangling")
    assert git(folder, "status", "--porcelain") == ""
    assert not [name for _, _, names in os.walk(folder / ".git") for name in names if name.endswith(".lock")]


def _text(number: int) -> bytes:
    return f"Version {number} of [[ring/a]].\n{'filler ' * 200}\nEnd of {number}.\n".encode()


def _write_for_ever(root: Path, first: int, acknowledge: Callable[[int], object]) -> None:
    with Service.open(root, vectors=False) as service:
        for number in itertools.count(first):
            service.write(lambda number=number: dict.fromkeys(BATCH, _text(number)), f"Version {number}")  # type: ignore[misc]
            acknowledge(number)


def kill_at_random(root: Path, kills: int, seed: int = 0) -> int:
    """Gives the number of writes that were acknowledged."""
    chance, version, acknowledged = random.Random(seed), 0, 0
    with Service.open(root, vectors=False) as service:
        service.write(lambda: dict.fromkeys(BATCH, _text(0)), "Version 0")
    del service  # a child must not inherit open databases
    for _ in range(kills):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                _write_for_ever(root, version + 1, lambda number, out=writing: os.write(out, b"%d\n" % number))  # type: ignore[misc]
            finally:
                os._exit(1)
        os.close(writing)
        with open(reading) as pipe:
            numbers = [pipe.readline()]
            time.sleep(chance.uniform(0, 0.03))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the writer failed by itself"
            numbers += pipe.readlines()
        acknowledged += len(numbers)
        version = _check_after_kill(root, int(numbers[-1]))
    return acknowledged


def _check_after_kill(root: Path, last: int) -> int:
    with Service.open(root, vectors=False) as service:
        texts = {service.read_file(slug) for slug in BATCH}
        assert texts in ({_text(last)}, {_text(last + 1)}), "a write was lost, or only part of one arrived"
        version = last if texts == {_text(last)} else last + 1
        with service.reading() as graph:
            summaries = [summary for (summary,) in graph.db.execute("SELECT summary FROM details")]
            assert len(summaries) == len(BATCH)
            assert all(f"Version {version} " in summary for summary in summaries)
        database = apsw.Connection(str(service.index.path))
        assert database.pragma("integrity_check") == "ok"
        database.close()
    assert_sound(root)
    return version


def side_by_side(root: Path, client: httpx.Client, seconds: float) -> tuple[int, int]:
    """A server and the git program commit to one vault at once. Gives how many commits each made."""
    deadline, ours = time.monotonic() + seconds, {}
    theirs: list[str] = []

    def commit_with_git() -> None:
        while time.monotonic() < deadline:
            name = f"by-git-{len(theirs)}.md"
            (root / name).write_text(name)
            # Git gives up at once when the index is locked, as it would beside a second git.
            while not git(root, "ls-tree", "HEAD", name, check=False):
                git(root, "add", name, check=False)
                git(root, "commit", "-m", name, check=False)
            theirs.append(name)

    person = threading.Thread(target=commit_with_git)
    person.start()
    for number in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        slug = f"by-server/{number if number % 2 else 'busy'}"
        client.put(f"/v1/pages/{slug}", content=f"Write {number}").raise_for_status()
        ours[slug] = f"Write {number}"
        time.sleep(0.01)
    person.join()
    settled = time.monotonic() + 3
    while git(root, "--no-optional-locks", "status", "--porcelain") and time.monotonic() < settled:
        time.sleep(0.1)
    assert_sound(root)
    assert all((root / f"{slug}.md").read_text() == text for slug, text in ours.items())
    assert all((root / name).read_text() == name for name in theirs)
    return number + 1, len(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    # Git's checks read all of history, so each hundred kills get a vault of their own.
    for done in range(0, options.kills, 100):
        with tempfile.TemporaryDirectory() as folder:
            kills = min(100, options.kills - done)
            writes = kill_at_random(Path(folder), kills, seed=done)
            print(f"{done + kills} kills: sound, with none of {writes} more acknowledged writes lost", flush=True)
    if options.seconds:
        with tempfile.TemporaryDirectory() as folder:
            git(Path(folder), "init")
            command = [sys.executable, "-m", "graphsvc", "serve", "--no-vectors", "--port", "0", "--vault", folder]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    assert server.stdout
                    address = re.findall(r"http://\S+", server.stdout.readline())[0]
                    with httpx.Client(base_url=address, timeout=60) as client:
                        ours, theirs = side_by_side(Path(folder), client, options.seconds)
                finally:
                    server.terminate()
            repairs = git(Path(folder), "log", "--format=%s").count("Put back")
            print(f"Side by side: {ours} writes and {theirs} git commits, none lost; {repairs} races repaired")


if __name__ == "__main__":
    main()
