"""Noticing that a new page may be one that the vault already has."""

from msgspec import Struct

from extractors.model import Role
from extractors.names import name_words
from graphsvc.index.graph import Graph, NodeRow
from graphsvc.index.naming import NameKind
from graphsvc.service.core import Service

MAX_HINTS = 3
_NAMES_TRIED = 4
_NEIGHBOURS = 12  # names read on each side of a name, in alphabetical order
_NEAR_SPELLING = 88
_KINDS = ", ".join(str(kind.value) for kind in (NameKind.FILE, NameKind.TITLE, NameKind.ALIAS))
# Every folder may have one of these.
_COMMON_NAMES = frozenset({"index", "readme", "log", "notes", "overview", "todo", "decisions", "decision log"})
_LEGAL_FORMS = frozenset({"inc", "ltd", "llc", "gmbh", "corp", "co", "plc", "ag", "sa", "bv", "limited", "the"})


class Hint(Struct):
    """The new `page` looks like the existing page `slug`."""

    page: str
    slug: str
    title: str
    type: str
    reason: str

    def __str__(self) -> str:
        return f"{self.page} looks like {self.slug}: {self.reason}. If they are one thing, keep one page."


def similar_pages(service: Service, slug: str) -> list[Hint]:
    """Pages whose name is, or nearly is, a name of this one. The cost does not grow with the vault."""
    with service.reading() as graph:
        node = graph.find(slug)
        if node is None or node.role != Role.CONTENT:
            return []
        rows = graph.db.execute(
            f"SELECT words FROM names WHERE node = ? AND kind IN ({_KINDS}) ORDER BY kind, key", (node.id,)
        )
        names = list(dict.fromkeys(words for (words,) in rows if words and words not in _COMMON_NAMES))
        found: dict[str, tuple[float, Hint]] = {}
        for name in names[:_NAMES_TRIED]:
            for other_name, other, title, kind in _neighbours(graph, node, name):
                if (score := _likeness(name, other_name)) > found.get(other, (0,))[0]:
                    reason = f"both go by {name!r}" if name == other_name else f"{name!r} is close to {other_name!r}"
                    found[other] = score, Hint(slug, other, title, kind, reason)
    return [hint for _, hint in sorted(found.values(), key=lambda each: (-each[0], each[1].slug))[:MAX_HINTS]]


def _neighbours(graph: Graph, node: NodeRow, name: str) -> list[tuple[str, str, str, str]]:
    """Names that sort beside this one or beside its words reversed, on pages whose type could be the same."""
    is_typed = graph.db.execute("SELECT type_known FROM nodes WHERE id = ?", (node.id,)).get
    found = []
    for probe in {name, " ".join(reversed(name.split())), " ".join(_core(name))}:
        for comparison, order in ((">=", "ASC"), ("<", "DESC")):
            rows = graph.db.execute(
                "SELECT words, slug, title, type, type_known, role, page FROM names INDEXED BY names_by_words"
                f" CROSS JOIN nodes ON id = node WHERE words {comparison} ? AND kind IN ({_KINDS})"
                f" ORDER BY words {order}, slug LIMIT {_NEIGHBOURS}",
                (probe,),
            )
            found += [
                (words, slug, title, kind)
                for words, slug, title, kind, known, role, page in rows
                if page != node.page and role == Role.CONTENT and (kind == node.type or not (known and is_typed))
            ]
    return sorted(found)


def _likeness(one: str, other: str) -> float:
    """Names that differ in a number are members of a series, however close they are."""
    if one == other:
        return 101
    words, other_words = _core(one), _core(other)
    if [*filter(str.isdigit, one)] != [*filter(str.isdigit, other)] or not words:
        return 0
    if sorted(words) == sorted(other_words) or "".join(words) == "".join(other_words):
        return 100
    from rapidfuzz import fuzz  # most commands that import this module write no new page

    score = fuzz.ratio(" ".join(words), " ".join(other_words))
    return score if score >= _NEAR_SPELLING else 0


def _core(name: str) -> list[str]:
    return [word for word in name_words(name).split() if word not in _LEGAL_FORMS]
