"""Pages as files, and their history in git."""

from graphsvc.vault.core import Vault
from graphsvc.vault.feed import ChangeFeed
from graphsvc.vault.files import MAX_PAGE_BYTES, Stamp, check_size, digest

__all__ = ["MAX_PAGE_BYTES", "ChangeFeed", "Stamp", "Vault", "check_size", "digest"]
