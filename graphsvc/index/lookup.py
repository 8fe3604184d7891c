"""Finding nodes by name while remembering what was asked, which is what keeps incremental updates exact."""

from typing import NamedTuple

import apsw

_REMEMBERED_KEYS = 200_000


class Candidate(NamedTuple):
    """A node that has a name. Resolution may rely on these fields only: changes to others are not watched."""

    id: int
    slug: str
    type: str
    type_known: bool
    role: str
    kind: int  # NameKind


def watch_key(key: str) -> str:
    """The paths that are tried for one link share their last segment, so one watch covers them all."""
    return key.rpartition("/")[2]


class Lookup:
    """Valid for as long as the `names` table does not change."""

    def __init__(self, db: apsw.Connection) -> None:
        self.watched: set[str] = set()
        self._db = db
        self._found: dict[str, list[Candidate]] = {}

    def named(self, key: str) -> list[Candidate]:
        """The nodes with this `name_key`, by kind and then slug."""
        self.watched.add(watch_key(key))
        found = self._found.get(key)
        if found is None:
            if len(self._found) > _REMEMBERED_KEYS:
                self._found.clear()
            rows = self._db.execute(
                "SELECT id, slug, type, type_known, role, kind FROM names JOIN nodes ON id = node"
                " WHERE key = ? ORDER BY kind, slug",
                (key,),
            )
            found = self._found[key] = list(map(Candidate._make, rows))
        return found

    def keys_from(self, prefix: str, watch: str) -> list[tuple[str, str]]:
        """The keys that start with `prefix`, each with its node's slug. All of them must have this `watch_key`."""
        self.watched.add(watch)
        rows = self._db.execute(
            "SELECT key, slug FROM names JOIN nodes ON id = node WHERE key > ?1 AND key < ?1 || char(1114111)"
            " ORDER BY key, slug",
            (prefix,),
        )
        return list(rows)
