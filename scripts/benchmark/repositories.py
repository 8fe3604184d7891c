"""Putting a vault in git."""

import subprocess
from pathlib import Path

from scripts.benchmark.processes import run

_GIT = ("git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost", "-c", "commit.gpgsign=false")


def commit_all(vault: Path) -> None:
    run([*_GIT, "init", "--quiet", "--initial-branch=main"], vault)
    # Files over the threshold go straight into a pack, which is how a clone has them.
    run([*_GIT, "-c", "core.bigFileThreshold=1", "add", "--all"], vault)
    run([*_GIT, "-c", "gc.auto=0", "commit", "--quiet", "--no-verify", "--allow-empty", "--message=Add pages"], vault)


def add_commits(vault: Path, slugs: list[str], commits: int) -> None:
    """Each commit changes one of the pages, in turn."""
    texts = {slug: (vault / f"{slug}.md").read_bytes() for slug in slugs}
    stream = []
    for number in range(commits):
        slug = slugs[number % len(slugs)]
        text = texts[slug] + f"\nRevision {number}.\n".encode()
        parent = "" if number else "from refs/heads/main^0\n"
        stream.append(
            f"commit refs/heads/main\ncommitter benchmark <benchmark@localhost> {1_700_000_000 + number} +0000\n"
            f"data 4\nEdit\n{parent}M 100644 inline {slug}.md\ndata {len(text)}\n".encode()
            + text
            + b"\n"
        )
    subprocess.run(["git", "fast-import", "--quiet"], cwd=vault, input=b"".join(stream), check=True)
    run([*_GIT, "reset", "--quiet", "--hard"], vault)
