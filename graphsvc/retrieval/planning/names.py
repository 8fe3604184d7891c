"""Looking pages up by the words of their names."""

from collections.abc import Iterable

from extractors.model import Role
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph
from graphsvc.index.naming import NameKind
from graphsvc.index.tails import TAIL_WORDS
from graphsvc.retrieval.planning.mentions import Named

_MAX_NAME_WORDS = 40
_MAX_SHARING = 60  # part of a name that more pages than this share tells none of them apart
_SHORTENED = f"kind IN ({NameKind.FOLDER}, {NameKind.SHORT})"
_COLUMNS = "slug, id, title, type, date"
_REAL = f"role != '{Role.TEMPLATE}'"
_BEGINS = "words >= {0} AND words < {0} || '!'"  # only a space sorts before "!"
_OPENS_NAME = f"EXISTS (SELECT 1 FROM names WHERE {_BEGINS})"
_IN_NAME = f"EXISTS (SELECT 1 FROM tails WHERE {_BEGINS})"
# Each run of a question's words grows a word at a time, for as long as a name, or the tail of one, begins with it.
_LONGER = "(run || ' ' || (?1 ->> stop))"
_RUNS = f"""WITH RECURSIVE
openings(start, stop, run) AS (
    SELECT key, key + 1, value FROM json_each(?1) WHERE {_OPENS_NAME.format("value")} UNION ALL
    SELECT start, stop + 1, {_LONGER} FROM openings
    WHERE stop - start < {_MAX_NAME_WORDS} AND {_OPENS_NAME.format(_LONGER)}),
parts(start, stop, run) AS (
    SELECT key, key + 1, value FROM json_each(?2) WHERE {_IN_NAME.format("value")} UNION ALL
    SELECT start, stop + 1, {_LONGER} FROM parts WHERE stop - start < {TAIL_WORDS} AND {_IN_NAME.format(_LONGER)})
SELECT 1 AS whole, start, stop FROM openings WHERE EXISTS (SELECT 1 FROM names WHERE words = run)
UNION ALL SELECT 0, start, stop FROM parts"""


class Names:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def runs_in(self, texts: list[str], starts: list[bool]) -> tuple[list[range], list[int]]:
        """The runs of these words that are whole names; and from each start, where the longest in any name ends."""
        firsts = [text if start else None for text, start in zip(texts, starts, strict=True)]
        rows = self._graph.rows("whole, start, stop", _RUNS, (json_list(texts), json_list(firsts)))
        wholes, ends = [], list(range(len(texts)))
        for whole, start, end in sorted(rows):
            if whole:
                wholes.append(range(start, end))
            else:
                ends[start] = end
        return wholes, ends

    def called(self, words: str) -> tuple[list[Named], list[Named]]:
        """The pages that have this name, and those of other types that have it for short."""
        select = (
            f"SELECT DISTINCT {_SHORTENED} AS shortened, {_COLUMNS} FROM names CROSS JOIN nodes ON id = node"
            f" WHERE words = ? AND {_REAL} AND kind NOT IN ({NameKind.NUMBER}, {NameKind.LISTED})"
            f" ORDER BY 1, slug LIMIT {_MAX_SHARING}"
        )
        rows = sorted(self._graph.rows(f"shortened, {_COLUMNS}", select, (words,)))
        pages = [(shortened, Named(*row)) for shortened, *row in rows]
        whole = [page for shortened, page in pages if not shortened]
        types = {page.type for page in whole}
        return whole, [page for _, page in pages if page.type not in types]

    def numbered(self, key: str) -> list[Named]:
        return self._pages("names", f"key = ? AND kind = {NameKind.NUMBER} ORDER BY slug LIMIT {_MAX_SHARING}", key)

    def runs_among(self, runs: Iterable[str]) -> list[str]:
        """Those that are part of some name."""
        select = f"SELECT value FROM json_each(?) WHERE {_IN_NAME.format('value')}"
        return sorted(run for (run,) in self._graph.rows("value", select, (json_list(runs),)))

    def beginning(self, letters: str) -> list[Named]:
        """The pages with a short name, such as a first name, that starts so. None if there are too many."""
        return self._few("names", f"words >= ?1 AND words < ?1 || char(1114111) AND kind = {NameKind.SHORT}", letters)

    def containing(self, run: str) -> list[Named]:
        """The pages with these words in a row in a title or alias. None if there are too many to tell apart."""
        return self._few("tails", _BEGINS.format("?1"), run)

    def _few(self, table: str, condition: str, value: str) -> list[Named]:
        pages = self._pages(table, f"{condition} LIMIT {_MAX_SHARING + 1}", value)
        return pages if len(pages) <= _MAX_SHARING else []

    def _pages(self, table: str, condition: str, value: str) -> list[Named]:
        select = f"SELECT DISTINCT {_COLUMNS} FROM {table} CROSS JOIN nodes ON id = node WHERE {_REAL} AND {condition}"
        return [Named(*row) for row in sorted(self._graph.rows(_COLUMNS, select, (value,)))]
