"""Looking pages up by the words of their names."""

from collections.abc import Iterable

from extractors.model import Role
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.index.naming import NameKind
from graphsvc.retrieval.planning.mentions import Named

_MAX_SHARING = 60  # part of a name that more pages than this share tells none of them apart
_SHORTENED = f"kind IN ({NameKind.FOLDER}, {NameKind.SHORT})"
_COLUMNS = "slug, nodes.id, title, type, date"
_REAL = f"role != '{Role.TEMPLATE}'"
_BEGINS_TAIL = "words >= {0} AND words < {0} || '!'"  # only a space sorts before "!"


class Names:
    def __init__(self, graph: Graph) -> None:
        self._execute = graph.db.execute

    def following(self, words: str) -> str:
        """The first name, in order, that is not before these words."""
        return self._execute("SELECT min(words) FROM names WHERE words >= ?", (words,)).get or ""

    def called(self, words: str) -> tuple[list[Named], list[Named]]:
        """The pages that have this name, and those of other types that have it for short."""
        rows = self._execute(
            f"SELECT DISTINCT {_SHORTENED}, {_COLUMNS} FROM names CROSS JOIN nodes ON id = node"
            f" WHERE words = ? AND {_REAL} AND kind NOT IN ({NameKind.NUMBER}, {NameKind.LISTED})"
            f" ORDER BY 1, slug LIMIT {_MAX_SHARING}",
            (words,),
        )
        pages = [(shortened, Named._make(row)) for shortened, *row in rows]
        whole = [page for shortened, page in pages if not shortened]
        types = {page.type for page in whole}
        return whole, [page for _, page in pages if page.type not in types]

    def numbered(self, key: str) -> list[Named]:
        rows = self._execute(
            f"SELECT {_COLUMNS} FROM names CROSS JOIN nodes ON id = node"
            f" WHERE key = ? AND kind = {NameKind.NUMBER} AND {_REAL} ORDER BY slug LIMIT {_MAX_SHARING}",
            (key,),
        )
        return list(map(Named._make, rows))

    def has_run(self, run: str) -> bool:
        return bool(self._execute(f"SELECT 1 FROM tails WHERE {_BEGINS_TAIL.format('?1')} LIMIT 1", (run,)).get)

    def runs_among(self, runs: Iterable[str]) -> list[str]:
        select = (
            f"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM tails WHERE {_BEGINS_TAIL.format('value')})"
        )
        return sorted(run for (run,) in self._execute(select, (json_list(runs),)))

    def beginning(self, letters: str) -> list[Named]:
        """The pages with a short name, such as a first name, that starts so. None if there are too many."""
        rows = list(
            self._execute(
                f"SELECT DISTINCT {_COLUMNS} FROM names CROSS JOIN nodes ON id = node"
                f" WHERE words >= ?1 AND words < ?1 || char(1114111) AND kind = {NameKind.SHORT} AND {_REAL}"
                f" LIMIT {_MAX_SHARING + 1}",
                (letters,),
            )
        )
        return sorted(map(Named._make, rows)) if len(rows) <= _MAX_SHARING else []

    def containing(self, run: str) -> list[Named]:
        """The pages with these words in a row in a title or alias. None if there are too many to tell apart."""
        rows = list(
            self._execute(
                f"SELECT DISTINCT {_COLUMNS} FROM tails CROSS JOIN nodes ON id = node"
                f" WHERE {_BEGINS_TAIL.format('?1')} AND {_REAL} LIMIT {_MAX_SHARING + 1}",
                (run,),
            )
        )
        return sorted(map(Named._make, rows)) if len(rows) <= _MAX_SHARING else []
