"""The `git` program, for what it does best: the network, with a person's own credentials, and bulk work."""

import os
import re
import subprocess
from pathlib import Path

from graphsvc.errors import StorageFailure

# Git sets these for hooks. They would turn a command on another repository than the one that it is run in.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class GitFailure(StorageFailure):
    """A git command ended with an error."""


def git_environment() -> dict[str, str]:
    """No prompts, no locks for a mere look, and file names taken as they are spelled."""
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATIONS}
    return inherited | {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}


def run_git(folder: Path, *arguments: str, given: bytes = b"", timeout: float | None = None, **variables: str) -> bytes:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), "-c", "core.fsync=committed,reference", *arguments],
            input=given,
            capture_output=True,
            env=git_environment() | variables,
            timeout=timeout,
            start_new_session=True,  # so that Ctrl-C does not stop it half-way
        )
    except FileNotFoundError as error:
        raise StorageFailure("This needs the `git` program. Install it and put it on the PATH.") from error
    except subprocess.TimeoutExpired as error:
        raise GitFailure(f"`git {arguments[0]}` did not finish within {timeout:g} s.") from error
    if done.returncode:
        said = re.sub(r"(?<=://)[^/\s]+@", "", done.stderr.decode(errors="replace"))  # an address may hold a password
        raise GitFailure(f"`git {arguments[0]}` failed: {' '.join(said.split())}")
    return done.stdout
