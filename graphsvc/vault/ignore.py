"""What `.gitignore` files leave out, and which repository a folder belongs to. Neither needs git itself."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

IGNORE_FILE = ".gitignore"


class _Pattern(NamedTuple):
    regex: re.Pattern[str]
    ignores: bool  # false for a line that starts with "!"


class _RuleFile(NamedTuple):
    start: int  # where, in a full path, the part that the patterns speak of begins
    for_folders: tuple[_Pattern, ...]
    for_pages: tuple[_Pattern, ...]


class IgnoreRules(NamedTuple):
    """The rules in force in one folder, nearest file first."""

    files: tuple[_RuleFile, ...] = ()

    def entering(self, folder: str, rule_file: str = IGNORE_FILE) -> "IgnoreRules":
        path = f"{folder}/{rule_file}"
        try:
            status = os.stat(path)
            patterns = _read_patterns(path, status.st_mtime_ns, status.st_size)
        except OSError:
            return self
        return IgnoreRules((_RuleFile(len(folder.rstrip("/")) + 1, *patterns), *self.files))

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        for start, for_folders, for_pages in self.files:
            relative = path[start:]
            for regex, ignores in for_folders if is_folder else for_pages:
                # A match that ends at a slash is about a parent folder, which has been let in already.
                if (match := regex.search(relative)) and not match.lastgroup:
                    return ignores
        return False


@lru_cache(maxsize=1024)
def _read_patterns(path: str, _mtime_ns: int, _size: int) -> tuple[tuple[_Pattern, ...], tuple[_Pattern, ...]]:
    text = Path(path).read_text("utf-8-sig", "replace")
    lines = [line for line in reversed(text.splitlines()) if line.strip() and not line.startswith("#")]
    return _compile([line.rstrip().rstrip("/") for line in lines]), _compile(
        [line for line in lines if can_match_a_page(line)]
    )


def _compile(lines: list[str]) -> tuple[_Pattern, ...]:
    patterns = []
    for line in lines:
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        try:
            pattern = GitIgnoreSpecPattern(line)
        except (ValueError, re.error):  # git too passes over a line that it cannot read
            continue
        if pattern.regex is not None:
            patterns.append(_Pattern(pattern.regex, bool(pattern.include)))
    return tuple(patterns)


def can_match_a_page(line: str) -> bool:
    """Most lines name folders or other kinds of file, and trying them on every page would slow a scan."""
    ending = re.split(r"[*?\]]", line.rstrip())[-1]
    return ending.endswith(".md") or ".md".endswith(ending)


def upwards(folder: str) -> Iterator[str]:
    """A folder and each one above it."""
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def work_tree_of(folder: Path) -> Path | None:
    """The repository that holds a folder. One that the repository around it ignores is no part of that repository."""
    if os.path.exists(f"{folder}/.git"):
        return folder
    top = _enclosing(str(folder))[0]
    return Path(top) if top else None


def inherited_rules(folder: str) -> IgnoreRules:
    """The rules that reach a folder from the repository that holds it."""
    return _enclosing(folder)[1]


def _enclosing(folder: str) -> tuple[str | None, IgnoreRules]:
    below: list[str] = []
    for top in upwards(folder):
        if os.path.exists(f"{top}/.git"):
            break
        below.append(top)
    else:
        return None, IgnoreRules()
    rules = IgnoreRules().entering(top, ".git/info/exclude")
    for inner in reversed(below):
        rules = rules.entering(os.path.dirname(inner))
        if rules.ignores(inner, is_folder=True):
            return None, IgnoreRules()
    return top, rules
