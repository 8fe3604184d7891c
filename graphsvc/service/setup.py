"""Starting a vault."""

from pathlib import Path

from msgspec import Struct

from graphsvc.config import CONFIG_FILE, load_config
from graphsvc.errors import StorageFailure
from graphsvc.exchange.starter import schema_guide, starter_settings

GUIDE_FILE = "SCHEMA.md"


class Started(Struct):
    vault: str
    written: list[str]
    kept: list[str]


def start_vault(root: Path) -> Started:
    """Writes the files that are missing. One that is there is never touched."""
    started = Started(str(root.resolve()), [], [])
    try:
        root.mkdir(parents=True, exist_ok=True)
        present = {path.name.casefold() for path in root.iterdir()}
        for name, text in {CONFIG_FILE: starter_settings(), GUIDE_FILE: schema_guide(load_config(root).schema)}.items():
            if name.casefold() in present:
                started.kept.append(name)
                continue
            with (root / name).open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
            started.written.append(name)
    except OSError as error:
        raise StorageFailure(
            f"Could not write in {root}: {error.strerror}. Name a folder that you may write."
        ) from error
    return started
