"""Bringing another machine's commits in, without losing either side."""

import os
from pathlib import Path

import pygit2
from pygit2.enums import FileMode, MergeFlag

from graphsvc.errors import Conflict
from graphsvc.vault.checkpoint import uncommitted
from graphsvc.vault.command import GitFailure, run_git
from graphsvc.vault.commits import KEEPS_EDITS, commit_text
from graphsvc.vault.core import Vault
from graphsvc.vault.reports import differing_paths
from graphsvc.vault.repository import Repository
from graphsvc.vault.revisions import contains
from graphsvc.vault.writer import storage_errors


def integrate(vault: Vault, work_tree: Path, theirs: str) -> list[str]:
    """Moves the branch and files on to include a fetched commit. Gives the pages that changed. Needs the lock."""
    with storage_errors("merge"):
        repository = vault.writer.repository(work_tree)
        if contains(repository.git, theirs):
            return []
        repository.refuse_during_operation()
        vault.writer.reconcile()
        target = _joined(vault, repository, theirs)
        incoming = _differences(repository, target)
        if in_the_way := uncommitted(vault, work_tree).keys() & incoming:
            vault.writer.record(repository, in_the_way, KEEPS_EDITS, None)
            target = _joined(vault, repository, theirs)
            incoming = _differences(repository, target)
        slugs = sorted(slug for file in incoming if (slug := vault.layout.slug_of(str(file))))
        try:
            run_git(work_tree, "merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--quiet", target)
        except GitFailure as error:
            raise Conflict(f"The remote's changes cannot be checked out. {error}") from error
        finally:
            vault.feed.announce(None if any(file.name == ".gitignore" for file in incoming) else slugs)
        return slugs


def conflict_copies(vault: Vault) -> list[tuple[str, str]]:
    """Each page that has an unsettled conflict, with the name of the file that holds its other version."""
    copies = []
    for work_tree in vault.layout.work_trees():
        for name in run_git(work_tree, "ls-files", "-z", "*.md.conflict-*", GIT_LITERAL_PATHSPECS="0").split(b"\0"):
            file = work_tree / os.fsdecode(name)
            if (slug := vault.layout.slug_of_copy(str(file))) and file.exists():
                copies.append((slug, file.name))
    return sorted(copies)


def _differences(repository: Repository, target: str) -> set[Path]:
    paths = differing_paths(repository.work_tree, repository.head().commit, target)
    return {repository.work_tree / path for path in paths}


def _joined(vault: Vault, repository: Repository, theirs: str) -> str:
    """A commit that descends from both sides. It is made in memory, so no half-merged page is ever on disk."""
    git, ours = repository.git, repository.head().commit
    if ours is None or git.descendant_of(theirs, ours):
        return theirs
    merged = git.merge_commits(ours, theirs, flags=MergeFlag(0))
    for _, our_side, their_side in list(merged.conflicts or ()):
        sides = [side for side in (their_side, our_side) if side]
        path = sides[0].path
        if not vault.layout.slug_of(str(repository.work_tree / path)):
            raise Conflict(f"{path} was changed both here and on the remote, and is not a page. Merge it with git.")
        del merged.conflicts[path]
        # The remote's version stays, since others have seen it. An edit outlives a deletion.
        merged.add(sides[0])
        merged.add(pygit2.IndexEntry(f"{path}.conflict-{str(sides[-1].id)[:8]}", sides[-1].id, FileMode.BLOB))
    pygit2.option(pygit2.enums.Option.ENABLE_FSYNC_GITDIR, True)
    text = commit_text(str(merged.write_tree(git)), [ours, theirs], "Merge the remote's changes", *repository.person)
    return str(git.write(pygit2.enums.ObjectType.COMMIT, text))
