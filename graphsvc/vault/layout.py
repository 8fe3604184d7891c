"""Which files are pages, and the slug of each."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from graphsvc.config import CONFIG_FILE, Config
from graphsvc.errors import InvalidConfig, InvalidInput
from graphsvc.vault.files import Stamp
from graphsvc.vault.ignore import IgnoreRules, inherited_rules, work_tree_of

SUFFIX = ".md"
MAX_NAME_BYTES = 255
MAX_SLUG_BYTES = 1024
# Control characters, and the surrogates that stand for bytes that are not UTF-8.
_UNUSABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
# Git refuses the names that another system would take for ".git".
_GIT_ALIAS = re.compile(r"(?:^|[/\\])(?:git~1[. ]*[/\\:]|[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]+\.)", re.I)
_CONFLICT_COPY = re.compile(r"(.+)\.conflict-[0-9a-f]{8}")


class Mount(NamedTuple):
    """A folder of pages: the vault's own, whose prefix is empty, or a source."""

    prefix: str
    folder: Path


class Layout:
    def __init__(self, root: Path, config: Config) -> None:
        self._root = root
        self._config = config
        self.skipped: dict[str, str] = {}  # what the last scan could not take in, with the reason
        self.folders: set[str] = set()  # the full path of each folder that a scan has entered
        self._nested: set[Path] = set()  # those of them that have a repository of their own
        self._heeding_case: set[str] = set()  # folders where names that differ in letter case are known to be two

    @cached_property
    def mounts(self) -> list[Mount]:
        """The sources, then the vault's own folder."""
        for name in self._config.sources:
            if "/" in name or _fault_in_name(name):
                raise InvalidConfig(f"{CONFIG_FILE}: `sources.{name}` must be named as one folder would be.")
        sources = [
            Mount(f"{name}/", (self._root / Path(source.path).expanduser()).resolve())
            for name, source in self._config.sources.items()
        ]
        return [*sources, Mount("", self._root.resolve())]

    def mount_of(self, slug: str) -> Mount:
        return self._sources.get(slug[: slug.find("/") + 1]) or self.mounts[-1]

    def path_of(self, slug: str) -> Path:
        mount = self.mount_of(slug)
        return mount.folder / (slug.removeprefix(mount.prefix) + SUFFIX)

    def slug_of(self, path: str) -> str | None:
        """The slug that a page at this full path has or had, going by the name alone."""
        for prefix, folder in self._innermost_first:
            if path.startswith(folder):
                slug = prefix + path[len(folder) : -len(SUFFIX)]
                fits = path.endswith(SUFFIX) and self.mount_of(slug).prefix == prefix
                return slug if fits and not _fault_in_name(slug) and self._selects(slug) else None
        return None

    def slug_of_copy(self, path: str) -> str | None:
        """The page whose other version, after a conflict, this file holds. Such a file is no page itself."""
        match = _CONFLICT_COPY.fullmatch(path)
        return self.slug_of(match[1]) if match else None

    def is_within(self, folder: str) -> bool:
        """Whether a full path is a mount, or is in one and not in a dot-folder."""
        path = f"{folder}/"
        return any(path.startswith(top) and "/." not in path[len(top) - 1 :] for top in self._mounted)

    def work_trees(self) -> list[Path]:
        """The repositories that hold pages, the vault's own first."""
        folders = [*(mount.folder for mount in reversed(self.mounts)), *sorted(self._nested)]
        return list(dict.fromkeys(top for folder in folders if (top := work_tree_of(folder))))

    def pathspecs(self, work_tree: Path) -> list[str]:
        """The parts of a repository that hold pages, for a git command. None are named if all of it does."""
        if any(work_tree.is_relative_to(mount.folder) for mount in self.mounts):
            return []
        return [str(folder.relative_to(work_tree)) for _, folder in self.mounts if folder.is_relative_to(work_tree)]

    def scan(self) -> dict[str, Stamp]:
        pages: dict[str, Stamp] = {}
        skipped: dict[str, str] = {}
        for mount in self.mounts:
            pending = [(str(mount.folder), mount.prefix, inherited_rules(str(mount.folder)))]
            while pending:
                folder, prefix, rules = pending.pop()
                try:
                    pending += self._scan_folder(folder, prefix, rules.entering(folder), pages, skipped)
                except OSError as error:
                    skipped[prefix or "."] = f"the folder cannot be read: {error.strerror}"
        self.skipped = skipped
        return pages

    def _scan_folder(
        self, folder: str, prefix: str, rules: IgnoreRules, pages: dict[str, Stamp], skipped: dict[str, str]
    ) -> Iterator[tuple[str, str, IgnoreRules]]:
        """Adds the folder's pages, and yields the folders in it."""
        has_rules = any(file.for_pages for file in rules.files)
        selects = self._selects
        self.folders.add(folder)
        with _listed(folder) as (descriptor, entries):
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    if name == ".git":
                        self._nested.add(Path(folder))
                    continue
                is_folder = entry.is_dir(follow_symlinks=False)
                if not is_folder and not name.endswith(SUFFIX):
                    if name.lower().endswith(SUFFIX):
                        skipped[prefix + name] = f"a page's name ends in {SUFFIX}, in lower case; rename it"
                    continue
                if (has_rules or is_folder) and rules.ignores(f"{folder}/{name}", is_folder=is_folder):
                    continue
                if not name.isprintable() and _UNUSABLE.search(name):
                    skipped[ascii(prefix + name)[1:-1]] = "its name is not plain UTF-8 text; rename it"
                elif not is_folder:
                    if selects(slug := prefix + name.removesuffix(SUFFIX)):
                        try:
                            status = os.lstat(name, dir_fd=descriptor)
                        except FileNotFoundError:
                            continue
                        if stat.S_ISREG(status.st_mode):
                            pages[slug] = (status.st_mtime_ns, status.st_size)
                elif f"{folder}/{name}/" in self._mounted:
                    continue
                elif not prefix and name in self._config.sources:
                    skipped[f"{name}/"] = "a source is mounted under the same name; rename one of them"
                else:
                    yield f"{folder}/{name}", f"{prefix}{name}/", rules

    def locate(self, slug: str) -> tuple[str, os.stat_result | None]:
        """A page's path and, if it exists, its status. Refuses every slug that a scan could not yield."""
        if fault := _fault_in_name(slug):
            raise _refusal(slug, fault)
        if not self._selects(slug):
            raise _refusal(slug, f"`include` or `exclude` in {CONFIG_FILE} leaves it out")
        mount = self.mount_of(slug)
        path, status = str(mount.folder), None
        rules = inherited_rules(path)
        names = (slug.removeprefix(mount.prefix) + SUFFIX).split("/")
        for depth, name in enumerate(names, 1):
            folder, path, is_folder = path, f"{path}/{name}", depth < len(names)
            rules = rules.entering(folder)
            if rules.ignores(path, is_folder=is_folder):
                raise _refusal(slug, "git is told to ignore it; choose another slug or change .gitignore")
            if path + "/" in self._mounted:
                raise _refusal(slug, "its folder is mounted as a source; start the slug with the source's name")
            try:
                status = os.lstat(path)
            except FileNotFoundError:
                status = None
                continue
            if folder not in self._heeding_case and not self._is_spelled_so(folder, name, status):
                raise _refusal(slug, f"{name!r} exists in another letter case; spell it as it is on disk")
            if stat.S_ISLNK(status.st_mode):
                raise _refusal(slug, f"{name!r} is a symbolic link, and those are not followed")
            if not (stat.S_ISDIR if is_folder else stat.S_ISREG)(status.st_mode):
                raise _refusal(slug, f"{name!r} exists and is not a {'folder' if is_folder else 'plain file'}")
        return path, status

    def _is_spelled_so(self, folder: str, name: str, status: os.stat_result) -> bool:
        """Where the disk ignores letter case, one file would have many slugs, and git and grants take them for many."""
        if name == name.swapcase():
            return True
        with suppress(OSError):
            if os.path.samestat(status, os.lstat(f"{folder}/{name.swapcase()}")):
                return name in _names_in(folder, os.stat(folder).st_mtime_ns) or name in os.listdir(folder)
        if name.isascii() and os.path.lexists(f"{folder}/{name}"):  # and so was not deleted between the two looks
            self._heeding_case.add(folder)
        return True

    def check_writable(self, slug: str) -> None:
        """Holds a new page to more than one that exists: its name must work in a link and on other systems."""
        if self.locate(slug)[1] is not None:
            return
        if "#" in slug:
            raise _refusal(slug, "'#' marks a place within a page; leave it out")
        if "\\" in slug:
            raise _refusal(slug, "folders are separated by '/', not by a backslash")
        if _GIT_ALIAS.search(slug):
            raise _refusal(slug, "git reserves that name")
        if not (mount := self.mount_of(slug)).folder.is_dir():
            raise _refusal(slug, f"the folder of {mount.prefix or 'the vault'} is missing; see {CONFIG_FILE}")

    @cached_property
    def _sources(self) -> dict[str, Mount]:
        return {mount.prefix: mount for mount in self.mounts[:-1]}

    @cached_property
    def _innermost_first(self) -> list[tuple[str, str]]:
        return sorted(((mount.prefix, f"{mount.folder}/") for mount in self.mounts), key=lambda pair: -len(pair[1]))

    @cached_property
    def _mounted(self) -> set[str]:
        return {folder for _, folder in self._innermost_first}

    @cached_property
    def _selects(self) -> Callable[[str], bool]:
        if not self._config.include and not self._config.exclude:
            return bool
        from pathspec import GitIgnoreSpec

        included = GitIgnoreSpec.from_lines(self._config.include or ["*"]).match_file
        excluded = GitIgnoreSpec.from_lines(self._config.exclude).match_file
        return lambda slug: included(slug + SUFFIX) and not excluded(slug + SUFFIX)


@contextmanager
def _listed(folder: str) -> Iterator[tuple[int, list[os.DirEntry[str]]]]:
    """A folder's descriptor, and its entries in the order of their inodes, which an unread disk yields far sooner."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor, sorted(os.scandir(descriptor), key=os.DirEntry.inode)
    finally:
        os.close(descriptor)


def _fault_in_name(slug: str) -> str | None:
    if _UNUSABLE.search(slug):
        return "it holds a control character or is not UTF-8"
    if "//" in f"/{slug}/":
        return "write it as a path from the vault's folder, such as people/ada, with no empty part"
    if "/." in f"/{slug}":
        return "no part of it may start with a dot"
    encoded = (slug + SUFFIX).encode()
    if len(encoded) > MAX_NAME_BYTES and (
        len(encoded) > MAX_SLUG_BYTES or max(map(len, encoded.split(b"/"))) > MAX_NAME_BYTES
    ):
        return f"the limit is {MAX_NAME_BYTES} bytes for a name and {MAX_SLUG_BYTES} for the whole path"
    return None


@lru_cache(maxsize=32)
def _names_in(folder: str, _mtime_ns: int) -> frozenset[str]:
    return frozenset(os.listdir(folder))


def _refusal(slug: str, reason: str) -> InvalidInput:
    return InvalidInput(f"{slug[:200]!r} cannot be a page's slug: {reason}.")
