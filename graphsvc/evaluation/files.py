"""Reading the files that an evaluation is given, with errors that name the file and line."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from graphsvc.errors import InvalidInput

_Record = TypeVar("_Record")


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from error


def read_rows(path: Path, kind: type[_Record]) -> Iterator[tuple[str, _Record]]:
    """Each row of a JSON Lines file, after its place as `file:line`. A missing file has no rows."""
    if not path.exists():
        return
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            place = f"{path}:{number}"
            yield place, _decode(line, kind, place)


def read_json(path: Path, kind: type[_Record]) -> _Record:
    return _decode(read_text(path), kind, str(path))


def read_toml(path: Path, kind: type[_Record]) -> _Record:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InvalidInput(f"{path}: {error}") from error


def _decode(text: str, kind: type[_Record], place: str) -> _Record:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InvalidInput(f"{place}: {str(error).replace('`$.', '`')}") from error
