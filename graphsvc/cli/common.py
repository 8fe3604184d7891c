"""What commands share: their options, opening the vault, and printing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from cyclopts import Parameter

from graphsvc.cli.progress import progress_bar
from graphsvc.config.locating import find_vault, locate
from graphsvc.errors import InvalidInput
from graphsvc.service.core import Service
from graphsvc.service.projects import within

VaultOption = Annotated[
    Path | None,
    Parameter(name="--vault", help="The folder of pages. Default: $GRAPHSVC_VAULT, else the nearest vault upwards."),
]
JsonOption = Annotated[bool, Parameter(name="--json", negative=(), help="Print JSON.")]
ProjectOption = Annotated[
    str | None, Parameter(name="--project", help="Only this project, or * for all. Default: what the marker file says.")
]
ReadOnlyOption = Annotated[bool, Parameter(name="--read-only", negative=(), help="Refuse every write.")]
NoVectorsOption = Annotated[bool, Parameter(name="--no-vectors", negative=(), help="Use graph and text alone.")]
WhenOption = Annotated[str | None, Parameter(help="now (the default), past, ever, or a year, month, date or range.")]
Text = Annotated[str, Parameter(help="The words, or - to read them from standard input.", allow_leading_hyphen=True)]
_Request = TypeVar("_Request")

# Page text must not be able to move the cursor or retitle the terminal.
_CONTROLS = {code: "\ufffd" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\n\t"} | {0x0D: ""}


@contextmanager
def open_service(vault: Path | None, *, vectors: bool = False, refresh: bool = True) -> Iterator[Service]:
    """The vault that the command means, caught up with its files."""
    with Service.open(find_vault(vault), vectors=vectors) as service:
        if refresh:
            service.workspace.semantics.start()  # the model loads while the files are looked at
            with progress_bar("Indexing") as progress:
                service.refresh(progress)
        yield service


@contextmanager
def open_project(vault: Path | None, project: str | None, *, vectors: bool = False) -> Iterator[Service]:
    """As `open_service`, narrowed to the project that is asked for or that a marker file names."""
    location = locate(vault)
    with open_service(location.vault, vectors=vectors) as whole:
        service = within(whole, project or location.project)
        if location.marker:
            warn(f"Scope: {service.scope}, by {location.marker}")
        yield service


def slug_named(service: Service, page: str) -> str:
    """A page may be named by its slug or by its file, as a shell completes it."""
    in_vault = Path(page).is_file() and service.workspace.vault.layout.slug_of(str(Path(page).resolve()))
    return in_vault or page.removesuffix(".md")


def checked(kind: type[_Request], **fields: object) -> _Request:
    """The request, held to the same limits as over HTTP."""
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise InvalidInput(str(error).replace("`$.", "`")) from error


def read_text(text: str) -> str:
    """An argument's words, where - stands for standard input."""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text.encode().decode()
    except UnicodeError as error:
        raise InvalidInput("The text is not UTF-8. Save or type it as UTF-8.") from error


def print_json(value: object, service: Service | None = None) -> None:
    """With `service`, the object gains its `scope`."""
    if service:
        value = msgspec.to_builtins(value) | {"scope": service.scope}
    print(msgspec.json.format(msgspec.json.encode(value)).decode())


def say(text: str = "") -> None:
    """Print text that may come from pages."""
    print(text.translate(_CONTROLS))


def warn(text: str) -> None:
    print(text.translate(_CONTROLS), file=sys.stderr)
