"""`graphsvc token`."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

from cyclopts import App, Parameter, validators

from graphsvc.cli.common import JsonOption, VaultOption, open_service, print_json, say
from graphsvc.errors import InvalidInput
from graphsvc.service.tokens import Token

token = App("token", help="Make, list and revoke bearer tokens. The first one turns authentication on.")

Prefixes = Annotated[list[str] | None, Parameter(consume_multiple=True, negative=())]
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


@token.command
def create(
    name: str,
    /,
    *,
    read: Prefixes = None,
    write: Prefixes = None,
    private: Annotated[bool, Parameter(negative=())] = False,
    expires: str | None = None,
    rate: Annotated[float | None, Parameter(validator=validators.Number(gt=0))] = None,
    vault: VaultOption = None,
) -> None:
    """Print a new token. It cannot be shown again.

    Parameters
    ----------
    name
        The author of the token's commits.
    read
        Folders or pages that it may read; / for all.
    write
        Folders or pages that it may write, and so also read.
    private
        Let it see pages marked `visibility: private`.
    expires
        A lifetime such as 12h or 30d, or a date or time (UTC unless it says otherwise).
    rate
        Requests a second, in place of server.rate_limit.
    """
    end = _expiry(expires) if expires else None
    with open_service(vault, refresh=False) as service:
        print(service.workspace.tokens.create(name, read or (), write or (), private=private, expires=end, rate=rate))


@token.command(name="list")
def list_tokens(*, vault: VaultOption = None, as_json: JsonOption = False) -> None:
    """Show what each token may do."""
    with open_service(vault, refresh=False) as service:
        tokens, required = service.workspace.tokens.all(), service.workspace.tokens.required
    if as_json:
        print_json(tokens)
    else:
        none = "No tokens. Nobody is let in." if required else "No tokens. Authentication is off."
        say("\n".join(map(_describe, tokens)) or none)


@token.command
def revoke(name: str, /, *, vault: VaultOption = None) -> None:
    """End a token at once. Authentication stays on even if it was the last."""
    with open_service(vault, refresh=False) as service:
        service.workspace.tokens.revoke(name)
        service.workspace.drop_unused_indexes()
    say(f"Revoked {name}.")


def _describe(token: Token) -> str:
    parts = [
        f"{verb} {' '.join(prefix or '/' for prefix in prefixes)}"
        for verb, prefixes in (("reads", token.read), ("writes", token.write))
        if prefixes
    ]
    if token.private:
        parts.append("sees private pages")
    if token.expires:
        parts.append(f"expires {token.expires:%Y-%m-%d %H:%M} UTC")
    return f"{token.name}: {'; '.join(parts)}"


def _expiry(text: str) -> datetime:
    now = datetime.now(UTC)
    try:
        if lifetime := re.fullmatch(r"(\d+)([smhdw])", text):
            end = now + timedelta(**{_UNITS[lifetime[2]]: int(lifetime[1])})
        else:
            end = datetime.fromisoformat(text)
            end = end.astimezone(UTC) if end.tzinfo else end.replace(tzinfo=UTC)
    except (ValueError, OverflowError) as error:
        raise InvalidInput(f"--expires {text}: give a lifetime such as 30d, or a date such as 2031-04-09.") from error
    if end <= now:
        raise InvalidInput(f"--expires {text} has already passed.")
    return end
