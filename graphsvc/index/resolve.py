"""Which node a name means. Names are compared by their keys, and never by similarity."""

import posixpath
import re
from collections.abc import Iterator

from extractors.model import Form, Ref, Role
from extractors.names import name_key, stands_for_folder
from extractors.numbers import Number, cited_number, leading_number, path_number
from graphsvc.config import Config
from graphsvc.index.lookup import Candidate, Lookup
from graphsvc.index.naming import HONORIFIC, LEGAL_FORM, NameKind, listing_key
from graphsvc.index.nearness import distance, home_of, projects_holding

_PUBLISHED_SUFFIX = re.compile(r"\.(?:html?|rst|adoc|mediawiki)$")
_SCOPED = re.compile(r"([^\s:/]+):(\S.*)")
_CROWD = 16  # of pages with one name, above which the linking page's folder is tried before comparing them all
_Types = tuple[str, ...]


class Resolver:
    """Learns of other pages through `lookup` alone, and sees them in no order that writes could change."""

    def __init__(self, lookup: Lookup, config: Config) -> None:
        self._lookup = lookup
        self._projects = config.projects
        self._sources = {name: name for name in config.sources}
        self._renamed = {former: name for name, source in config.sources.items() for former in source.former_names}

    def resolve(self, ref: Ref, page: Candidate, types: _Types) -> list[Candidate]:
        """One node if the name is resolved, none if it is wanted, several if it is ambiguous."""
        if not ref.name:
            return self._own(ref, page)
        found = self._pages(ref, page, types)
        if not ref.anchor:
            return found
        if len(found) == 1:
            return self._entry(found[0], ref.anchor) or found
        return found or self._pages(Ref(ref.form, f"{ref.name}#{ref.anchor}"), page, types)  # [[C# notes]]

    def _own(self, ref: Ref, page: Candidate) -> list[Candidate]:
        if not ref.anchor:
            return [page]
        found = self._entry(page, ref.anchor)
        if not found and ref.form is Form.WIKILINK and ref.anchor.isdigit():
            found = self._listed(ref.anchor, page)
        return found or [page]

    def _pages(self, ref: Ref, page: Candidate, types: _Types) -> list[Candidate]:
        name = ref.name
        if ref.form is Form.NUMBER:
            return self._numbered(cited_number(name), page)
        if ref.form is Form.URL:
            return self._published(name, page)
        if ref.form is Form.NAME:
            return self._unlinked(name, page, types)
        if ref.form is Form.PATH or "/" in name:
            found = self._by_path(name, page, types, nearby_first=ref.form is Form.PATH)
            if found or ("/" in name and (ref.form is Form.PATH or name[0] == "/")):
                return found or self._published(name, page, is_route=True)
        if found := self._bare(name, page, types, is_plain=ref.form is Form.VALUE):
            return found
        if ref.form is Form.VALUE and (legal := LEGAL_FORM.search(name)):
            return self._bare(name[: legal.start()], page, types, is_plain=True)
        if ref.form is Form.VALUE and (honorific := HONORIFIC.match(name)):
            return self._bare(name[honorific.end() :], page, types, is_plain=True)
        if ":" in name and (scoped := _SCOPED.fullmatch(name)):
            return self._in_scope(scoped[1], scoped[2], page, types)
        if ref.form is Form.PATH:
            return self._published(name, page, is_route=True)
        return self._numbered(number, page) if (number := cited_number(name)) and number.series else []

    def _by_path(self, name: str, page: Candidate, types: _Types, *, nearby_first: bool) -> list[Candidate]:
        is_anchored = name.startswith(("./", "../", "/")) or name in (".", "..")
        paths = []
        for path in self._paths(name, page, nearby_first):
            paths.append(posixpath.normpath(path))
            if found := self._at(paths[-1]):
                return found
        for path in paths:  # a folder, or where a page was before it moved
            folders = self._named(path.rpartition("/")[2], NameKind.FOLDER)
            inside = [each for each in folders if name_key(each.slug.rpartition("/")[0]) == name_key(path)]
            if found := inside[-1:] or ("/" in path and self._named(path, NameKind.ALIAS, NameKind.PERMALINK)) or []:
                return found
        if name.startswith("/") or not is_anchored:
            return self._choose(self._ending_in(name.strip("/")), page, types) if "/" in name.strip("/") else []
        return []

    def _paths(self, name: str, page: Candidate, nearby_first: bool) -> Iterator[str]:
        folder = page.slug.rpartition("/")[0]
        nearby = f"{folder}/{name}" if folder else name
        if name.startswith(("./", "../")) or name in (".", ".."):
            yield nearby
            return
        if nearby_first and name[0] != "/":
            yield nearby
        path = name.lstrip("/")
        yield from (f"{root}/{path}" for root in self._roots(folder))
        yield path
        first, _, rest = path.partition("/")
        if first in self._renamed:
            yield f"{self._renamed[first]}/{rest}"
        if not nearby_first and name[0] != "/":
            yield nearby

    def _roots(self, folder: str) -> _Types:
        """The projects and the source that hold a folder, innermost first."""
        if not self._projects and not self._sources:
            return ()
        source = self._sources.get(folder.partition("/")[0])
        return (*projects_holding(folder, self._projects), *([source] if source else []))

    def _in_scope(self, scope: str, name: str, page: Candidate, types: _Types) -> list[Candidate]:
        """`source:path` or `project:path`."""
        scope, name = self._renamed.get(scope, scope), name.strip("/")
        if found := self._at(f"{scope}/{name}") or self._ending_in(f"{scope}/{name}"):
            return self._choose(found, page, types)
        named = self._ending_in(name) if "/" in name else self._lookup.named(name_key(name))
        inside = [each for each in named if f"/{name_key(scope)}/" in f"/{name_key(each.slug)}"]
        return self._choose(_best_kind([each for each in inside if each.kind < NameKind.SHORT]), page, types)

    def _bare(self, name: str, page: Candidate, types: _Types, *, is_plain: bool = False) -> list[Candidate]:
        named = self._lookup.named(name_key(name))
        folder = page.slug.rpartition("/")[0]
        roots = self._roots(folder)
        if len(named) > _CROWD and not is_plain:
            for path in (f"{roots[0]}/{name}" if roots else name, f"{folder}/{name}"):
                if found := self._at(path):
                    return found
        named = [each for each in named if each.kind and (each.kind < NameKind.SHORT or (is_plain and types))]
        if is_plain:  # a plain name has no file to go by, so the type comes first
            named = _of_types([each for each in named if each.role == Role.CONTENT], types)
        best = _best_kind(_innermost(named, roots) if roots else named)
        return best if best and best[0].kind == NameKind.SHORT else self._choose(best, page, types)

    def _unlinked(self, name: str, page: Candidate, types: _Types) -> list[Candidate]:
        """A name in prose has to be unique: being near does not settle it."""
        named = [each for each in self._lookup.named(name_key(name)) if each.kind and each.role == Role.CONTENT]
        named = _innermost(named, self._roots(page.slug.rpartition("/")[0]))
        full = [each for each in named if each.kind < NameKind.SHORT]
        return list({each.id: each for each in _of_types(full or named, types)}.values())

    def _choose(self, found: list[Candidate], page: Candidate, types: _Types) -> list[Candidate]:
        """A root page wins, then the nearest by folder, then the one whose type fits."""
        if len(found) < 2:
            return found
        folder = page.slug.rpartition("/")[0]
        root = next(iter(self._roots(folder)), "")
        ranks = [(each.slug.rpartition("/")[0] != root, *distance(folder, each.slug)) for each in found]
        best = min(ranks)
        nearest = [each for each, rank in zip(found, ranks, strict=True) if rank == best]
        return _of_types(nearest, types)

    def _numbered(self, number: Number | None, page: Candidate, *, exact: bool = False) -> list[Candidate]:
        """A number belongs to a series, and each top folder may count its own."""
        if number is None:
            return []
        if number.series:
            found = self._named(number.series_key, NameKind.NUMBER)
            found = found + ([] if exact else self._named(Number("", number.value).series_key, NameKind.NUMBER))
        else:
            found = self._named(number.key, NameKind.NUMBER)
        if own := [each for each in found if each.slug.startswith(page.slug + "#")]:
            return own
        citing = path_number(page.slug)
        if citing and (not citing.series or number.series in ("", citing.series)):
            home = home_of(page.slug)
            found = [each for each in found if home_of(each.slug) == home]
        nearest = self._choose(found, page, ())
        if len(nearest) > 1:  # `adr-20` itself, before `adr-20-appendix`
            nearest = [each for each in nearest if cited_number(each.slug.rpartition("/")[2])] or nearest
        if len(nearest) > 1 and (
            series := self._named(Number(number.series or "d", number.value).series_key, NameKind.NUMBER)
        ):
            return [each for each in nearest if each in series] or nearest
        return nearest

    def _published(self, address: str, page: Candidate, *, is_route: bool = False) -> list[Candidate]:
        """The record behind a repository address or a site's route, by its file name or else its number."""
        address = _PUBLISHED_SUFFIX.sub("", address.rstrip("/"))
        number = path_number(address)
        folder, _, name = address.rpartition("/")
        if stands_for_folder(name):
            name = folder.rpartition("/")[2]
        is_distinctive = not name.isdigit() and (number or name[:8].isdigit())
        if found := _best_kind(self._named(name, NameKind.FILE, NameKind.FOLDER)) if is_distinctive else []:
            return self._choose(found, page, ())
        if found := [] if is_route or number else self._ending_in(f"{folder.rpartition('/')[2]}/{name}"):
            return self._choose(found, page, ())
        # Words after the number that match no file mean another repository's record, unless the link is local.
        is_bare = name.isdigit() or cited_number(name) is not None
        if number is None or not (is_route or (is_bare and number.series)):
            return []
        found = self._numbered(number, page, exact=not is_route)
        if is_route and not address.startswith("/"):
            meant = posixpath.normpath(posixpath.join(posixpath.dirname(page.slug), folder))
            return [each for each in found if posixpath.dirname(each.slug) == meant.removeprefix(".")]
        return found

    def _entry(self, page: Candidate, anchor: str) -> list[Candidate]:
        """By its anchor, its number or its title."""
        if found := self._at(f"{page.slug}#{anchor.lstrip(' ^')}"):
            return found
        number = leading_number(anchor, expected=True)
        named = self._named(number.key, NameKind.NUMBER) if number else self._named(anchor, NameKind.TITLE)
        return [each for each in named if each.slug.startswith(page.slug + "#")][:1]

    def _listed(self, number: str, page: Candidate) -> list[Candidate]:
        """The page that the nearest log lists under this number."""
        prefix, folder = listing_key(number), page.slug.rpartition("/")[0]
        listings = self._lookup.keys_from(prefix, f"#{number}")
        if not listings:
            return []
        key, _ = min(listings, key=lambda listing: distance(folder, listing[1]))
        return self._pages(Ref(Form.WIKILINK, key[len(prefix) :].rpartition("/")[0]), page, ())

    def _ending_in(self, path: str) -> list[Candidate]:
        ending = "/" + name_key(path)
        named = self._named(path.rpartition("/")[2], NameKind.FILE)
        return [each for each in named if f"/{name_key(each.slug)}".endswith(ending)]

    def _named(self, name: str, *kinds: NameKind) -> list[Candidate]:
        return [each for each in self._lookup.named(name_key(name)) if each.kind in kinds]

    def _at(self, path: str) -> list[Candidate]:
        found = self._named(path, NameKind.PATH)
        return found if len(found) < 2 else [exact for exact in found if exact.slug == path] or found


def _best_kind(named: list[Candidate]) -> list[Candidate]:
    return [each for each in named if each.kind == named[0].kind]


def _innermost(named: list[Candidate], roots: _Types) -> list[Candidate]:
    """Those in the linking page's own project or source, if there are any."""
    inside = ([each for each in named if each.slug.startswith(root + "/")] for root in roots)
    return next(filter(None, inside), named)


def _of_types(found: list[Candidate], types: _Types) -> list[Candidate]:
    return [each for each in found if each.type in types] or found
