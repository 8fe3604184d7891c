"""Talking to a remote. No lock is held meanwhile, so a slow or absent remote never holds up a write."""

import re
from dataclasses import dataclass
from pathlib import Path

from graphsvc.errors import Conflict
from graphsvc.vault.command import run_git
from graphsvc.vault.revisions import branch_of, open_git

_ASK_SECONDS = 30
_TRANSFER_SECONDS = 600


@dataclass
class Remote:
    work_tree: Path
    name: str  # or an address
    branch: str  # its full name there

    @classmethod
    def of(cls, work_tree: Path, name: str | None) -> "Remote | None":
        """The named remote, else the one that the branch follows, else "origin" if there is one."""
        git = open_git(work_tree)
        if (branch := branch_of(git)) == "HEAD":
            raise Conflict("No branch is checked out, so there is nothing to sync. Switch to one.")
        settings = {entry.name: entry.value for entry in git.config}
        section = f"branch.{branch.removeprefix('refs/heads/')}"
        followed = settings.get(f"{section}.remote")
        name = name or followed or ("origin" if "remote.origin.url" in settings else None)
        return cls(work_tree, name, (name == followed and settings.get(f"{section}.merge")) or branch) if name else None

    def tip(self) -> str | None:
        listed = run_git(self.work_tree, "ls-remote", "--", self.name, self.branch, timeout=_ASK_SECONDS).decode()
        match = re.search(rf"^(\w+)\t{re.escape(self.branch)}$", listed, re.MULTILINE)
        return match[1] if match else None

    def default_branch(self) -> str | None:
        listed = run_git(self.work_tree, "ls-remote", "--symref", "--", self.name, "HEAD", timeout=_ASK_SECONDS)
        match = re.match(r"ref: (refs/heads/\S+)\tHEAD", listed.decode())
        return match[1] if match else None

    def fetch(self) -> None:
        options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        run_git(self.work_tree, "fetch", *options, "--", self.name, self.branch, timeout=_TRANSFER_SECONDS)

    def push(self, commit: str) -> None:
        run_git(self.work_tree, "push", "-q", "--", self.name, f"{commit}:{self.branch}", timeout=_TRANSFER_SECONDS)
