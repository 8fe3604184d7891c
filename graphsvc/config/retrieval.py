"""Settings for search."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

_Name = Annotated[str, Meta(min_length=1)]
_Prefixes = Annotated[tuple[str, ...], Meta(max_length=100)]


class EmbeddingConfig(Struct, frozen=True, forbid_unknown_fields=True):
    model: _Name = "Xenova/all-MiniLM-L6-v2"  # a name on Hugging Face, a folder, or the endpoint's name for its model
    url: Annotated[str, Meta(pattern="^https?://")] | None = None  # an OpenAI-compatible endpoint, up to /v1
    pooling: Literal["mean", "first"] = "mean"
    query_prefix: str = ""
    passage_prefix: str = ""


class DecayConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """Halves a page's score for every `half_life_days` of its age. Of the path prefixes, `exclude` wins."""

    enabled: bool = False
    half_life_days: Annotated[float, Meta(ge=0.001, le=1e6)] = 90
    include: _Prefixes = ()
    exclude: _Prefixes = ()


class RerankConfig(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = False
    model: _Name = "cross-encoder/ms-marco-MiniLM-L6-v2"
    depth: Annotated[int, Meta(ge=2, le=100)] = 15  # how many of the best results it reads
