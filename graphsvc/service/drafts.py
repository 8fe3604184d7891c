"""The pages that a batch has changed so far, laid over the vault."""

from collections.abc import Iterator
from contextlib import contextmanager

from extractors.model import Page
from graphsvc.editing.document import Document
from graphsvc.index.graph import no_such_page
from graphsvc.index.loading import read_page
from graphsvc.service.core import Changes, Service


class Drafts:
    """For use under the vault's lock."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self._stored: dict[str, bytes | None] = {}
        self._written: dict[str, bytes | None] = {}

    def __contains__(self, slug: str) -> bool:
        return slug in self._written

    @property
    def changes(self) -> Changes:
        """A page that was made and deleted again is left out."""
        return {slug: data for slug, data in self._written.items() if (data, self.stored(slug)) != (None, None)}

    def stored(self, slug: str) -> bytes | None:
        """The page before the batch."""
        if slug not in self._stored:
            self._stored[slug] = self.service.read_file(slug)
        return self._stored[slug]

    def get(self, slug: str) -> bytes | None:
        return self._written[slug] if slug in self._written else self.stored(slug)

    def require(self, slug: str) -> bytes:
        if (data := self.get(slug)) is None:
            raise no_such_page(slug)
        return data

    def put(self, slug: str, data: bytes | None) -> None:
        self._written[slug] = data

    def extract(self, slug: str) -> Page:
        return read_page(slug, self.require(slug), self.service.config)

    @contextmanager
    def editing(self, slug: str) -> Iterator[Document]:
        document = Document(slug, self.require(slug))
        yield document
        self.put(slug, document.data)
