"""`graphsvc.toml`, read and checked."""

import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from extractors.errors import InvalidSchema
from extractors.schema import Schema, load_schema
from graphsvc.config.retrieval import DecayConfig, EmbeddingConfig, RerankConfig
from graphsvc.config.server import ServerConfig
from graphsvc.config.storage import GitConfig, SourceConfig
from graphsvc.errors import InvalidConfig

CONFIG_FILE = "graphsvc.toml"
STATE_FOLDER = ".graphsvc"


class Config(Struct, forbid_unknown_fields=True, dict=True):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    untrusted: tuple[str, ...] = ()  # folders whose pages yield only untyped links
    projects: tuple[str, ...] = ()  # globs for folders that links resolve in first, as they do in a source
    sources: dict[str, SourceConfig] = {}
    types: dict[str, dict[str, Any]] = {}
    relations: dict[str, dict[str, Any]] = {}
    git: GitConfig = GitConfig()
    embedding: EmbeddingConfig = EmbeddingConfig()
    decay: DecayConfig = DecayConfig()
    rerank: RerankConfig = RerankConfig()
    server: ServerConfig = ServerConfig()

    @cached_property
    def schema(self) -> Schema:
        return load_schema(self.types, self.relations)


def load_config(root: Path) -> Config:
    path = root / CONFIG_FILE
    try:
        config = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}, Config)
        _ = config.schema  # a mistake in a relation is reported now, not at the first write
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError, msgspec.ValidationError, InvalidSchema) as error:
        raise InvalidConfig(f"{CONFIG_FILE}: {str(error).replace('`$.', '`')}") from error
    return config
