"""The folder that a suite is scored in."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from graphsvc.config import CONFIG_FILE, STATE_FOLDER
from graphsvc.errors import InvalidInput
from graphsvc.evaluation.files import read_text
from graphsvc.service.tokens import TOKEN_FOLDER

_NOT_PAGES = shutil.ignore_patterns(".git", ".venv", "node_modules", STATE_FOLDER, TOKEN_FOLDER)


def check_page_path(path: str, place: str) -> None:
    """Read as a Windows path, so that either kind of separator and a drive are seen on every system."""
    parsed = PureWindowsPath(path)
    if parsed.anchor or "\0" in path or {"..", ".git", STATE_FOLDER} & {part.lower() for part in parsed.parts}:
        raise InvalidInput(f"{place}: the path {path!r} leaves the suite's pages. Give one such as people/ila.md.")
    if parsed.suffix.lower() != ".md":
        raise InvalidInput(f"{place}: the path {path!r} must end in .md.")


@contextmanager
def scratch_vault(pages: dict[str, str] | Path, config: Path | None) -> Iterator[Path]:
    """A vault of these pages that is gone afterwards, so that scoring leaves nothing in a suite's folder."""
    with TemporaryDirectory(prefix="graphsvc-eval-") as scratch:
        root = Path(scratch, "vault")
        try:
            if isinstance(pages, Path):
                shutil.copytree(pages, root, symlinks=True, ignore=_NOT_PAGES)
                root.chmod(0o700)  # an installed or shared suite may be read-only
            else:
                _write_pages(pages, root)
        except OSError as error:
            raise InvalidInput(f"Cannot lay out the suite's pages: {error}") from error
        if config:
            # The copy may be a link to a file outside, which must not be written through.
            (root / CONFIG_FILE).unlink(missing_ok=True)
            (root / CONFIG_FILE).write_text(read_text(config), "utf-8")
        yield root


def _write_pages(pages: dict[str, str], root: Path) -> None:
    for folder in {root, *((root / path).parent for path in pages)}:
        folder.mkdir(parents=True, exist_ok=True)
    for path, text in pages.items():
        (root / path).write_bytes(text.encode())
