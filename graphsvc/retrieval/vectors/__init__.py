"""Search by meaning."""

from collections.abc import Collection, Sequence
from typing import Any


class Vectors:
    def embed(self, texts: Sequence[str], *, keep: bool = False) -> Any:
        return None

    def nearest(self, graph: Any, text: str, depth: int, among: Collection[int] | None) -> dict[int, Any]:
        return {}
