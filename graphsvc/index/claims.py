"""How claims are numbered and stored."""

import msgspec

from extractors.model import Claim

POSITION_BITS = 24

encode = msgspec.msgpack.Encoder().encode
decode_claim = msgspec.msgpack.Decoder(Claim).decode
decode_claims = msgspec.msgpack.Decoder(list[Claim]).decode


def claim_ids(page: int) -> tuple[int, int]:
    """The first and last id that a claim of this page's node can have. `id >> POSITION_BITS` gives the node back."""
    return page << POSITION_BITS, ((page + 1) << POSITION_BITS) - 1


def pair_key(one: int, other: int) -> int:
    """The same number for two nodes in either order."""
    return one << 32 | other if one < other else other << 32 | one
