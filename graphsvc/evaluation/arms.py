"""The ways of asking that a report compares, each as the stages of a query that it turns on."""

from typing import Literal

Stages = tuple[Literal["graph", "text", "vector"], ...]
FULL = "full"
ARMS: dict[str, Stages] = {
    "text": ("text",),
    "vector": ("vector",),
    "text+vector": ("text", "vector"),
    FULL: ("graph", "text", "vector"),
}
ARMS_WITHOUT_VECTORS: dict[str, Stages] = {"text": ("text",), FULL: ("graph", "text")}
