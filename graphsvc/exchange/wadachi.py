"""Reading a wadachi brain, and writing as Markdown what only its database holds."""

from collections import Counter
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import apsw

from extractors.header import repair_header
from graphsvc.editing.document import Document
from graphsvc.editing.fields import field_value, set_field
from graphsvc.editing.links import Source, Syntax, wikilink
from graphsvc.editing.quoting import frontmatter, literal, one_line
from graphsvc.errors import InvalidInput

DATABASE = "brain.db"
_ID_KEY = "wadachi_id"
_LONGEST_TITLE = 200
_STATUSES = {"active": None, "retired": "deprecated"}


class Memory(NamedTuple):
    id: int
    filepath: str
    confidence: float | None
    status: str | None
    valid_until: str | None
    superseded_by: int | None
    review_reason: str | None

    @property
    def slug(self) -> str:
        return self.filepath.replace("\\", "/").removesuffix(".md")


class Decision(NamedTuple):
    id: int
    project: str
    decision: str
    rationale: str | None
    alternatives: str | None
    context: str | None
    created_at: str

    @property
    def slug(self) -> str:
        """Its file name is what `[[D7]]` looks for."""
        return f"{'global' if self.project == 'global' else f'projects/{self.project}'}/decisions/D{self.id}"


class Brain:
    def __init__(self, folder: Path) -> None:
        path = folder / DATABASE
        if not path.is_file():
            raise InvalidInput(f"{folder} has no {DATABASE}. Name the brain's folder, such as ~/.wadachi.")
        try:
            with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as db, db:
                memories = db.execute(
                    "SELECT id, filepath, confidence, status, valid_until, superseded_by, review_reason"
                    " FROM memories LEFT JOIN beliefs ON memory_id = id ORDER BY id"
                )
                self.memories = {memory.id: memory for memory in map(Memory._make, memories)}
                decisions = db.execute(f"SELECT {', '.join(Decision._fields)} FROM decisions ORDER BY id")
                self.decisions = list(map(Decision._make, decisions))
        except apsw.Error as error:
            raise InvalidInput(f"{path} cannot be read as a wadachi database: {error}") from error
        self._stems = Counter(PurePosixPath(memory.slug).name for memory in self.memories.values())

    def memory_page(self, memory: Memory, data: bytes) -> bytes:
        """The memory's file with its id and its belief. A key that the file already has is left alone."""
        document = Document(memory.slug, data)
        document = Document(memory.slug, document.bom + repair_header(document.data.decode("utf-8-sig")).encode())
        newer = self.memories.get(memory.superseded_by or 0)
        fields = {
            _ID_KEY: memory.id,
            "status": _STATUSES.get(memory.status or "", memory.status),
            "confidence": memory.confidence,
            "stale_after": memory.valid_until,
            "superseded_by": newer and wikilink(newer.slug),
            "review_reason": memory.review_reason,
        }
        for key, value in fields.items():
            if value is not None and field_value(document, key) is None:
                set_field(document, key, value)
        return self._with_ids_as_links(document.data)

    def decision_page(self, decision: Decision) -> bytes:
        title = one_line(decision.decision)[:_LONGEST_TITLE]
        fields = {"type": "decision", "title": title, "project": decision.project, "date": decision.created_at[:10]}
        lines = [*frontmatter(fields | {_ID_KEY: f"D{decision.id}"}), f"# {literal(title)}"]
        if decision.decision.strip() != title or "[[" in title:
            lines += ["", *decision.decision.strip().splitlines()]
        parts = {"Rationale": decision.rationale, "Alternatives": decision.alternatives, "Context": decision.context}
        for heading, text in parts.items():
            lines += ["", f"## {heading}", "", *text.strip().splitlines()] if text and text.strip() else []
        return self._with_ids_as_links("\n".join([*lines, ""]).encode())

    def _with_ids_as_links(self, data: bytes) -> bytes:
        """`[[#12]]` becomes `[[its-file|#12]]`, which both tools follow."""
        source = Source(data)
        for link in source.links():
            is_id = link.syntax is Syntax.WIKILINK and not link.text and link.anchor.isdecimal()
            if is_id and (memory := self.memories.get(int(link.anchor[:18]))):
                stem = PurePosixPath(memory.slug).name
                source.respell(link, stem if self._stems[stem] == 1 else memory.slug, link.label or f"#{memory.id}")
        return source.rewritten()


def is_imported(slug: str, data: bytes, identity: str) -> bool:
    """Whether this page was made from the memory or decision with this id."""
    return bool(field_value(Document(slug, data), _ID_KEY) == identity)
