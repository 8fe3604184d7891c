"""Keeping what every name means when one page moves."""

import posixpath
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from extractors.model import Claim, Form, Page, Ref
from extractors.names import name_key
from extractors.schema import Relation
from graphsvc.editing.links import Source, Syntax, Written
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.index.judge import Outcome
from graphsvc.index.lookup import Candidate, Lookup, watch_key
from graphsvc.index.naming import NameKind, names_of
from graphsvc.index.resolve import Resolver

_SUFFIX = ".md"
_REMEMBERED = 1024
_UNDECLARED = Relation()


class Use(NamedTuple):
    """A name in a claim, with the types that its end of the relation takes."""

    line: int
    ref: Ref
    types: tuple[str, ...]


class Referrer(NamedTuple):
    page: Candidate
    uses: list[Use]


class _AfterMove(Lookup):
    """The names as they will be. The moved nodes keep their ids, so that meanings can be compared."""

    def __init__(self, graph: Graph, old: str, new: str, page: Page) -> None:
        super().__init__(graph.db)
        ids = dict(graph.db.execute("SELECT slug, id FROM nodes WHERE page = ?", (old,)))
        self._moved = set(ids.values())
        self._merged: dict[str, list[Candidate]] = {}
        self.gained: dict[str, list[Candidate]] = {}
        for node in page.nodes:
            anchor = f"#{node.anchor}" if node.anchor else ""
            for key, kind in names_of(new, node):
                found = Candidate(ids.get(old + anchor, 0), new + anchor, node.type, node.type_known, node.role, kind)
                self.gained.setdefault(key, []).append(found)

    def named(self, key: str) -> list[Candidate]:
        if key not in self._merged:
            kept = [found for found in super().named(key) if found.id not in self._moved]
            self._merged[key] = sorted(kept + self.gained.get(key, []), key=lambda found: (found.kind, found.slug))
        return self._merged[key]


class Move:
    """`page` is the moved page as it is extracted under its new slug."""

    def __init__(self, graph: Graph, old: str, new: str, page: Page) -> None:
        self._graph, self._old, self._new = graph, old, new
        self._lookup = _AfterMove(graph, old, new, page)
        self._resolve = lru_cache(_REMEMBERED)(Resolver(Lookup(graph.db), graph.config).resolve)
        self._resolve_after = lru_cache(_REMEMBERED)(Resolver(self._lookup, graph.config).resolve)
        self._moved = next(each for each in self._lookup.named(name_key(new)) if each.slug == new)._replace(
            kind=NameKind.PATH
        )

    def referrers(self) -> dict[str, Referrer]:
        """The moved page, and each page with a claim that looked up a name that it had or will have."""
        db = self._graph.db
        former = db.execute("SELECT key FROM nodes JOIN names ON node = id WHERE page = ?", (self._old,))
        keys = {watch_key(key) for key in (*(key for (key,) in former), *self._lookup.gained)}
        rows = db.execute(
            "SELECT nodes.id, slug, nodes.type, type_known, role, claim, outcome FROM claims"
            f" CROSS JOIN nodes ON nodes.id = claims.id >> {claims.POSITION_BITS} WHERE claims.id IN ("
            " SELECT claim FROM json_each(?) AS chosen CROSS JOIN watches ON watches.key = chosen.value"
            " UNION SELECT id FROM claims WHERE id BETWEEN ? AND ?) ORDER BY claims.id",
            (json_list(keys), *claims.claim_ids(self._moved.id)),
        )
        own = db.execute("SELECT id, slug, type, type_known, role FROM nodes WHERE id = ?", (self._moved.id,)).get
        found = {self._old: Referrer(Candidate._make([*own, NameKind.PATH]), [])}
        for *page, encoded, outcome in rows:
            referrer = found.setdefault(page[1], Referrer(Candidate._make([*page, NameKind.PATH]), []))
            if outcome == Outcome.RESOLVED:
                referrer.uses.extend(self._uses(claims.decode_claim(encoded)))
        return found

    def broken(self, referrer: Referrer) -> Iterator[tuple[Use, Candidate]]:
        """The names that will no longer mean what they did, each with what it meant."""
        for use in referrer.uses:
            meant = self._meant(use.ref, referrer.page, use.types)
            if meant and not self._will_mean(use.ref, referrer.page, use.types, meant):
                yield use, meant

    def relink(self, referrer: Referrer, data: bytes, has_file: Callable[[str], bool]) -> bytes:
        """The page with its names mended. `has_file` says whether there is an attachment at a path."""
        source = Source(data)
        respelled: dict[Ref, str] = {}
        for link in source.links():
            ref = link.ref if link.ref and link.ref.form is not Form.URL else None
            found, types = self._link_meaning(ref, source.line_of(link), referrer) if ref else ([], ())
            if ref and len(found) == 1 and self._is_outdated(ref, referrer.page, types, found[0], is_link=True):
                respelled[ref] = self._spell(ref, referrer.page, types, found[0])
                name, anchor_mark, anchor = respelled[ref].partition("#")
                is_folder = link.syntax is not Syntax.WIKILINK and not self._names_file(ref, found[0])
                suffix = _SUFFIX if link.text.lower().endswith(_SUFFIX) or is_folder else ""
                source.retarget(link, name + suffix + anchor_mark + anchor)
            elif not found and referrer.page.slug == self._old and (path := self._rebased(link, has_file)):
                source.retarget(link, path)
        for use in dict.fromkeys(referrer.uses):
            if use.line < source.body_line:
                self._mend_value(source, use, referrer.page)
            else:
                self._mend_name(source, use, referrer.page, respelled)
        return source.rewritten()

    def _link_meaning(self, ref: Ref, line: int, referrer: Referrer) -> tuple[list[Candidate], tuple[str, ...]]:
        """A tie may be settled by the types of the relation that the link is used in, which are given too."""
        found = self._resolve(ref, referrer.page, ())
        if len(found) < 2:
            return found, ()
        uses = [use for use in referrer.uses if use.ref.name == ref.name and use.line <= line]
        types = max(((use.line, use.types) for use in uses), default=(line, ()))[1]
        return self._resolve(ref, referrer.page, types), types

    def _mend_value(self, source: Source, use: Use, page: Candidate) -> None:
        meant = self._meant(use.ref, page, use.types)
        if meant and self._is_outdated(use.ref, page, use.types, meant, is_link="/" in use.ref.name):
            like = Ref(Form.VALUE, use.ref.name) if use.ref.form is Form.NUMBER else use.ref
            source.replace_value(use.line, use.ref.name, self._spell(like, page, use.types, meant))

    def _mend_name(self, source: Source, use: Use, page: Candidate, respelled: dict[Ref, str]) -> None:
        """In prose, a name that is also a wikilink's file name follows that link, so respelling one can move it."""
        ref, name = use.ref, posixpath.basename(use.ref.name)
        if ref.form is Form.WIKILINK and ref in respelled and source.says(name):
            ref = Ref(Form.NAME, name)
        elif ref.form in (Form.WIKILINK, Form.PATH, Form.URL):
            return
        if meant := self._meant(use.ref, page, use.types):
            namesakes = [link for link, spelled in respelled.items() if posixpath.basename(spelled) == name]
            followed = [self._meant(link, page, use.types) == meant for link in namesakes]
            if page.slug == self._old and ref.name == posixpath.basename(self._new):  # it would mean the page itself
                followed.append(meant.slug == self._old)
            is_kept = all(followed) and (
                followed or not self._is_outdated(ref, page, use.types, meant, is_link="/" in ref.name)
            )
            if not is_kept:
                source.link_name(use.line, ref.name, self._spell(Ref(Form.WIKILINK, "/"), page, use.types, meant))

    def _is_outdated(
        self, ref: Ref, page: Candidate, types: tuple[str, ...], meant: Candidate, *, is_link: bool
    ) -> bool:
        """A link that spells the old path is outdated even if a title or alias would still take it there."""
        if not self._will_mean(ref, page, types, meant):
            return True
        if not is_link or not self._names_file(ref, meant):
            return False
        if ref.form is Form.PATH and self._old in (page.slug, meant.slug):
            return self._spell(ref, page, types, meant) != ref.name
        return meant.slug == self._old and not f"/{_key(self._new)}".endswith(f"/{_key(ref.name).lstrip('/')}")

    def _spell(self, like: Ref, page: Candidate, types: tuple[str, ...], meant: Candidate) -> str:
        """A name for the node after the move, in the style of `like` if that can mean it."""
        slug = self._new + meant.slug[len(self._old) :] if meant.slug.partition("#")[0] == self._old else meant.slug
        name, folder = like.name, posixpath.dirname(self._placed(page).slug)
        relative = posixpath.relpath(f"/{slug}", f"/{folder}")
        dotted = relative if relative.startswith("../") else f"./{relative}"
        base = meant.slug[: -len(name.lstrip("/"))] if f"/{meant.slug}".endswith(f"/{name.lstrip('/')}") else ""
        was_relative = posixpath.join(posixpath.dirname(page.slug), name) == meant.slug
        if name.startswith(("./", "../")):
            options = [relative if like.form is Form.PATH and name.startswith("../") else dotted]
        elif name.startswith("/") and name != "/":
            options = [f"/{slug.removeprefix(base)}"]
        elif like.form is Form.PATH and (was_relative or "/" not in name):
            options = [relative]
        else:
            options = [slug.removeprefix(base) if "/" in name else posixpath.basename(slug)]
        options += [slug, f"/{slug}"]
        fitting = (
            each for each in options if all(self._will_mean(_ref(like, each), page, of, meant) for of in {types, ()})
        )
        return next(fitting, slug)

    def _rebased(self, link: Written, has_file: Callable[[str], bool]) -> str | None:
        """The moved page's relative link to an attachment or a missing page, from its new folder."""
        old_folder, new_folder = posixpath.dirname(self._old), posixpath.dirname(self._new)
        written = unquote(link.text)
        if old_folder == new_folder or written.startswith("/") or ":" in written:
            return None
        path = posixpath.normpath(posixpath.join(old_folder, written))
        if not written.startswith(("./", "../")):
            is_sibling = link.ref is not None and "/" not in written
            if link.syntax is Syntax.WIKILINK or not (is_sibling or (link.ref is None and has_file(path))):
                return None
        outside = "/_" * path.count("../")  # room for a path that leaves the vault
        relative = posixpath.relpath(f"{outside}/{path}", f"{outside}/{new_folder}")
        return relative if relative.startswith("../") or not written.startswith(".") else f"./{relative}"

    def _uses(self, claim: Claim) -> Iterator[Use]:
        relation = self._graph.schema.relations.get(claim.relation, _UNDECLARED)
        for ref, types in ((claim.source, relation.sources), (claim.target, claim.target_types or relation.targets)):
            if ref.name:
                yield Use(claim.line, Ref(ref.form, ref.name), types)

    def _meant(self, ref: Ref, page: Candidate, types: tuple[str, ...]) -> Candidate | None:
        found = self._resolve(ref, page, types)
        return found[0] if len(found) == 1 else None

    def _will_mean(self, ref: Ref, page: Candidate, types: tuple[str, ...], meant: Candidate) -> bool:
        return [found.id for found in self._resolve_after(ref, self._placed(page), types)] == [meant.id]

    def _placed(self, page: Candidate) -> Candidate:
        return self._moved if page.slug == self._old else page

    @staticmethod
    def _names_file(ref: Ref, meant: Candidate) -> bool:
        return watch_key(_key(ref.name)) == watch_key(_key(meant.slug))


def _ref(like: Ref, spelling: str) -> Ref:
    name, _, anchor = spelling.partition("#")
    return Ref(like.form, name, anchor)


def _key(path: str) -> str:
    return "/".join(map(name_key, path.split("/")))
