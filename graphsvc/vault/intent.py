"""The record of a write in progress, from which the next writer finishes or undoes it."""

from pathlib import Path

import msgspec
from msgspec import Struct

from graphsvc.config import STATE_FOLDER
from graphsvc.git_folders import git_folder
from graphsvc.vault.files import digest, read_if_present, state_folder
from graphsvc.vault.ignore import work_tree_of
from graphsvc.vault.replacing import flush


class Step(Struct, array_like=True):
    """One page, with the ids of its text before and after. None is no page."""

    work_tree: str
    slug: str
    path: bytes
    old: str | None
    new: str | None


class Intent:
    def __init__(self, root: Path) -> None:
        self._root = root

    def exists(self) -> bool:
        return self._file().exists()

    def record(self, steps: list[Step]) -> None:
        file = self._file()
        if file.parent.name == STATE_FOLDER:
            state_folder(self._root)
        file.write_bytes(msgspec.json.encode(steps))
        if len(steps) > 1:  # one page is replaced in one step, so a power cut cannot split it
            flush([file, file.parent])

    def steps(self) -> list[Step]:
        try:
            return msgspec.json.decode(read_if_present(self._file()) or b"[]", type=list[Step])
        except msgspec.DecodeError:  # the writer stopped while recording, before it had changed anything
            return []

    def clear(self) -> None:
        self._file().unlink(missing_ok=True)

    def _file(self) -> Path:
        """In git's folder if there is one, since people delete the state folder after a crash."""
        work_tree = work_tree_of(self._root)
        if work_tree is None:
            return self._root / STATE_FOLDER / "intent"
        return git_folder(work_tree) / f"graphsvc-intent-{digest(bytes(self._root.relative_to(work_tree)))[:12]}"
