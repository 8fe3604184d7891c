"""Which node a name means."""

import posixpath

from extractors.model import Form, Ref
from extractors.names import name_key
from graphsvc.config import Config
from graphsvc.index.lookup import Candidate, Lookup
from graphsvc.index.naming import NameKind


class Resolver:
    """Learns of other pages through `lookup` alone, and sees them in no order that writes could change."""

    def __init__(self, lookup: Lookup, config: Config) -> None:
        self._lookup = lookup
        self._config = config

    def resolve(self, ref: Ref, page: Candidate, types: tuple[str, ...]) -> list[Candidate]:
        """One node if the name is resolved, none if it is wanted, several if it is ambiguous."""
        found = [page] if ref.form is Form.SELF else self._pages(ref, page, types)
        if ref.anchor and len(found) == 1:
            return self._at(f"{found[0].slug}#{ref.anchor}") or found
        return found

    def _pages(self, ref: Ref, page: Candidate, types: tuple[str, ...]) -> list[Candidate]:
        if ref.form is Form.PATH or "/" in ref.name:
            relative = posixpath.normpath(posixpath.join(posixpath.dirname(page.slug), ref.name))
            if found := self._at(relative.lstrip("/")) or self._at(ref.name):
                return found
        named = [found for found in self._lookup.named(name_key(ref.name)) if found.kind != NameKind.PATH]
        best = [found for found in named if found.kind == named[0].kind]
        return [found for found in best if found.type in types] or best

    def _at(self, path: str) -> list[Candidate]:
        found = [found for found in self._lookup.named(name_key(path)) if found.kind == NameKind.PATH]
        return [exact for exact in found if exact.slug == path] or found
