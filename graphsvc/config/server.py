"""Settings for serving over HTTP."""

from msgspec import Struct


class ServerConfig(Struct, frozen=True, forbid_unknown_fields=True):
    allowed_hosts: tuple[str, ...] = ()  # names that clients may use for this server, besides loopback
