"""Bringing a wadachi brain into the vault."""

from pathlib import Path

from msgspec import Struct

from extractors.errors import ExtractorError
from graphsvc.config import Config
from graphsvc.errors import Conflict, GraphsvcError, NotFound
from graphsvc.exchange.wadachi import Brain, Decision, Memory, is_imported
from graphsvc.service.core import Changes, Service
from graphsvc.vault import Vault


class Imported(Struct):
    """`commit` is null if there was nothing new. `warnings` names each row that was left out."""

    commit: str | None
    memories: list[str]
    decisions: list[str]
    warnings: list[str]


def import_wadachi(service: Service, folder: Path) -> Imported:
    """The brain may be the vault itself. Otherwise its files are only read. A second run adds only what is new."""
    brain, files = Brain(folder), Vault(folder, Config())
    imported = Imported(None, [], [], [])

    def memory_page(memory: Memory, current: bytes | None) -> bytes:
        original = files.read(memory.slug)
        if current is None and original is None:
            raise NotFound("its file is missing.")
        if current is not None and current != original and not is_imported(memory.slug, current, str(memory.id)):
            raise Conflict("the vault has another page there. Rename that one, and import again.")
        return brain.memory_page(memory, current or original or b"")

    def decision_page(decision: Decision, current: bytes | None) -> bytes:
        if current is not None and not is_imported(decision.slug, current, f"D{decision.id}"):
            raise Conflict("the vault has another page there. Rename that one, and import again.")
        return current or brain.decision_page(decision)

    def prepare() -> Changes:
        changes = {}
        rows: list[Memory | Decision] = [*brain.memories.values(), *brain.decisions]
        for row in rows:
            try:
                current = service.read_file(row.slug)
                data = memory_page(row, current) if isinstance(row, Memory) else decision_page(row, current)
            except (GraphsvcError, ExtractorError, OSError) as error:
                imported.warnings.append(f"{row.slug} was left out: {error}")
                continue
            if data != current:
                changes[row.slug] = data
                (imported.memories if isinstance(row, Memory) else imported.decisions).append(row.slug)
        return changes

    written = service.write(prepare, "Import a wadachi brain")
    imported.commit = written.commit if written.etags else None
    return imported
