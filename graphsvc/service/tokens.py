"""Bearer tokens. Only their hashes are kept, in a folder that neither git nor the index holds."""

import hashlib
import re
import secrets
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from graphsvc.errors import Busy, InvalidInput, NotAuthenticated, NotFound, StorageFailure
from graphsvc.locking import FileLock
from graphsvc.vault.replacing import Replacements

TOKEN_FOLDER = ".graphsvc-tokens"
_NAME = re.compile(r"\w[\w .@-]{0,63}")
_EVERYTHING = ("", ".", "*", "**")


class Token(Struct, frozen=True):
    name: str
    read: tuple[str, ...]  # slug prefixes; the empty one covers every page
    write: tuple[str, ...]
    private: bool
    created: datetime
    expires: datetime | None = None
    rate: float | None = None  # requests a second, in place of `server.rate_limit`


class _Stored(Struct):
    format: int
    tokens: dict[str, Token]  # by the SHA-256 of the secret


def token_file(root: Path) -> Path:
    return root / TOKEN_FOLDER / "tokens.json"


class Tokens:
    """Checks the file on every use, so that a token made or revoked by another process counts at once."""

    def __init__(self, root: Path) -> None:
        self._file = token_file(root)
        self._loaded: tuple[tuple[int, ...], dict[str, Token]] = ((), {})
        self._required = False

    @property
    def required(self) -> bool:
        """True from the first token on. A running server stays closed even if the file is then deleted."""
        self._required = self._required or self._file.exists()
        return self._required

    def all(self) -> list[Token]:
        return sorted(self._read().values(), key=lambda token: token.name)

    def authenticate(self, secret: str) -> Token:
        token = self._read().get(_hash(secret))
        if token is None:
            raise NotAuthenticated("The token is unknown or has been revoked. Make one with `graphsvc token create`.")
        if token.expires and token.expires <= datetime.now(UTC):
            raise NotAuthenticated(f"The token expired at {token.expires:%Y-%m-%d %H:%M} UTC. Ask for a new one.")
        return token

    def create(
        self,
        name: str,
        read: Iterable[str] = (),
        write: Iterable[str] = (),
        *,
        private: bool = False,
        expires: datetime | None = None,
        rate: float | None = None,
    ) -> str:
        """Returns the secret, which is not kept."""
        token = Token(name, _prefixes(read), _prefixes(write), private, datetime.now(UTC), expires, rate)
        if not _NAME.fullmatch(name):
            raise InvalidInput(f"{name!r} cannot name a token. Use up to 64 letters, digits, spaces and . @ - _")
        if not token.read and not token.write:
            raise InvalidInput("The token would give nothing. Add --read or --write with a folder, or / for all pages.")
        secret = f"gsv_{secrets.token_urlsafe(32)}"

        def add(tokens: dict[str, Token]) -> dict[str, Token]:
            if any(other.name == name for other in tokens.values()):
                raise InvalidInput(f"There is already a token named {name!r}. Revoke it, or choose another name.")
            return tokens | {_hash(secret): token}

        self._change(add)
        return secret

    def revoke(self, name: str) -> None:
        if all(token.name != name for token in self.all()):
            raise NotFound(f"There is no token named {name!r}. `graphsvc token list` shows them.")
        self._change(lambda tokens: {key: token for key, token in tokens.items() if token.name != name})

    def _read(self) -> dict[str, Token]:
        try:
            stat = self._file.stat()
            stamp = (stat.st_mtime_ns, stat.st_size, stat.st_ino)
            if stamp != self._loaded[0]:
                self._loaded = stamp, msgspec.json.decode(self._file.read_bytes(), type=_Stored).tokens
        except FileNotFoundError:
            return {}
        except (OSError, msgspec.DecodeError) as error:
            raise StorageFailure(f"{TOKEN_FOLDER}/{self._file.name} cannot be read, so nobody is let in.") from error
        return self._loaded[1]

    def _change(self, change: Callable[[dict[str, Token]], dict[str, Token]]) -> None:
        folder = self._file.parent
        lock = FileLock(lambda: folder / "lock")
        try:
            folder.mkdir(mode=0o700, exist_ok=True)
            (folder / ".gitignore").write_text("*\n")
            if not lock.acquire(10):
                raise Busy("Another process is changing the tokens. Try again.")
            try:
                self._save(change(self._read()))
            finally:
                lock.release()
        except OSError as error:
            raise StorageFailure(f"{folder} cannot be written: {error.strerror}") from error

    def _save(self, tokens: dict[str, Token]) -> None:
        temporary = self._file.with_suffix(".tmp")
        temporary.unlink(missing_ok=True)
        with Replacements() as files:
            files.add(self._file, temporary, [msgspec.json.format(msgspec.json.encode(_Stored(1, tokens)))], 0o600)
            files.move()
            files.sync_names()


def _hash(secret: str) -> str:
    """The secret is 256 random bits, so a fast hash with no salt is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _prefixes(written: Iterable[str]) -> tuple[str, ...]:
    prefixes = set()
    for prefix in written:
        clean = re.sub(r"(?<=/)\*+$|\.md$", "", prefix.removeprefix("./").lstrip("/"))
        if ".." in clean.split("/") or ("*" in clean and clean not in _EVERYTHING):
            raise InvalidInput(f"{prefix!r} is not a prefix. Give a folder such as people/, a page, or / for all.")
        prefixes.add("" if clean in _EVERYTHING else clean)
    return tuple(sorted(prefixes))
