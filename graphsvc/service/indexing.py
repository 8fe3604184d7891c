"""Indexing on request."""

from collections.abc import Iterable
from pathlib import Path

from graphsvc.errors import InvalidInput
from graphsvc.index.indexer import Update
from graphsvc.service.core import Service
from graphsvc.service.grant import EVERY_PAGE


def index_files(service: Service, files: Iterable[Path]) -> Update:
    """Take in single files, or their absence, and have every other index do the same before its next read."""
    vault = service.workspace.vault
    slugs = []
    for file in files:
        if (slug := vault.layout.slug_of(str(file.parent.resolve() / file.name))) is None:
            raise InvalidInput(f"{file} is not a page of the vault {vault.root}. Name a .md file inside it.")
        slugs.append(slug)
    vault.feed.announce(slugs)
    service.index.trust_feed()
    return service.index.catch_up()


def unreadable_files(service: Service) -> list[tuple[str, str]]:
    """Each file or folder that was skipped, with the cause."""
    with service.reading() as graph:
        skipped = dict(graph.db.execute("SELECT slug || '.md', message FROM warnings WHERE unreadable"))
    if service.grant.read == EVERY_PAGE:
        skipped |= service.workspace.vault.skipped
    return sorted(skipped.items())
