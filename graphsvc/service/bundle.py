"""Writing the vault out as an Open Knowledge Format bundle."""

import posixpath
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from extractors.errors import ExtractorError
from extractors.model import Ref, Role
from graphsvc.errors import GraphsvcError, InvalidInput, StorageFailure
from graphsvc.exchange.okf import RESERVED_NAMES, ROOT_HEADER, Concept, okf_page
from graphsvc.index.lookup import Candidate, Lookup
from graphsvc.index.naming import NameKind
from graphsvc.index.resolve import Resolver
from graphsvc.service.catalogue import is_generated, render_catalogue, render_log
from graphsvc.service.core import Service
from graphsvc.service.listing import page_lines


class Bundled(Struct):
    output: str
    pages: int
    warnings: list[str]


def export_bundle(service: Service, output: Path) -> Bundled:
    """`output` must be new or empty. Catalogues are left out, since the bundle has its own."""
    _check_output(service, output)
    bundled = Bundled(str(output), 0, [])
    with service.reading() as graph:
        rows = graph.db.execute(
            "SELECT id, slug, type, type_known, role FROM nodes WHERE slug = page AND role != ? ORDER BY slug",
            (Role.CATALOGUE,),
        )
        generated = {
            slug for slug in RESERVED_NAMES if graph.find(slug) and is_generated(service.read_file(slug) or b"")
        }
        pages = [Candidate._make([*row, NameKind.PATH]) for row in rows if row[1] not in generated]
        paths = _paths([page.slug for page in pages])
        resolver = Resolver(Lookup(graph.db), graph.config)

        def locate(page: Candidate, ref: Ref) -> str | None:
            found = resolver.resolve(ref, page, ())
            return paths.get(found[0].slug.partition("#")[0]) if len(found) == 1 else None

        listed = []
        for page, line in zip(pages, page_lines(graph, [page.id for page in pages]), strict=True):
            concept = Concept(line.slug, line.title, line.type, line.status, line.summary, line.tags)
            try:
                data = okf_page(concept, service.read_file(page.slug) or b"", partial(locate, page))
            except (GraphsvcError, ExtractorError, UnicodeDecodeError) as error:
                bundled.warnings.append(f"{page.slug} was left out: {error}")
                continue
            if paths[page.slug] != page.slug:
                bundled.warnings.append(f"{page.slug} has a reserved name, and is written as {paths[page.slug]}.")
            _write(output / f"{paths[page.slug]}.md", data)
            listed.append(msgspec.structs.replace(line, slug=paths[page.slug]))
        unreadable = graph.db.execute("SELECT slug, message FROM warnings WHERE unreadable ORDER BY slug")
        bundled.warnings += [f"{slug} was left out: {message}" for slug, message in unreadable]
    _write(output / "index.md", (ROOT_HEADER + render_catalogue(listed)).encode())
    _write(output / "log.md", render_log(service).encode())
    bundled.pages = len(listed)
    return bundled


def _check_output(service: Service, output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InvalidInput(f"--output: {output} is not an empty folder. Name a new one.")
    if service.workspace.vault.layout.slug_of(str(output.resolve() / "index.md")):
        raise InvalidInput(f"--output: {output} is in the vault, which would then hold every page twice.")


def _paths(slugs: list[str]) -> dict[str, str]:
    """Where each page goes in the bundle."""
    paths, taken = {}, set(slugs)
    for slug in slugs:
        path = slug
        while posixpath.basename(path).lower() in RESERVED_NAMES or (path != slug and path in taken):
            path += "-page"
        paths[slug] = path
    return paths


def _write(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise StorageFailure(f"Could not write {path}: {error.strerror}.") from error
