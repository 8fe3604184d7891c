"""Settings for search."""

from msgspec import Struct


class EmbeddingConfig(Struct, frozen=True, forbid_unknown_fields=True):
    model: str = "Xenova/all-MiniLM-L6-v2"


class DecayConfig(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = False


class RerankConfig(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = False
