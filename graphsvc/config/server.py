"""Settings for serving over HTTP."""

from typing import Annotated

from msgspec import Meta, Struct


class ServerConfig(Struct, frozen=True, forbid_unknown_fields=True):
    allowed_hosts: tuple[str, ...] = ()  # names that clients may use for this server, besides localhost and addresses
    rate_limit: Annotated[float, Meta(gt=0)] = 1000  # requests a second for each token
    workers: Annotated[int, Meta(ge=0, le=64)] | None = None  # further processes for a queue of questions
