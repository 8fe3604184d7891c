"""What a caller may ask of the reading list."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Arm = Literal["graph", "text", "vector"]
ARMS: tuple[Arm, ...] = ("graph", "text", "vector")
MAX_LIMIT = 200

_Text = Annotated[str, Meta(max_length=1000)]
_Texts = Annotated[tuple[_Text, ...], Meta(max_length=100)]
Scalar = _Text | bool | float


class Range(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Numbers or dates, with both ends included."""

    min: _Text | float | None = None
    max: _Text | float | None = None


Condition = Scalar | Annotated[tuple[Scalar, ...], Meta(max_length=100)] | Range


class Filters(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A page must pass every filter that is given. A list means any of its values."""

    path: _Text | _Texts = ()
    type: _Text | _Texts = ()
    tag: _Text | _Texts = ()
    status: _Text | _Texts = ()
    date: _Text | Range | None = None
    fields: Annotated[dict[_Text, Condition], Meta(max_length=20)] = {}


class Decay(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Turns decay on. What is left out comes from `[decay]` in `graphsvc.toml`."""

    half_life_days: Annotated[float, Meta(ge=0.001, le=1e6)] | None = None
    include: _Texts | None = None
    exclude: _Texts | None = None


class SearchOptions(Struct, kw_only=True, forbid_unknown_fields=True):
    limit: Annotated[int, Meta(ge=0, le=MAX_LIMIT, description="How many results to give.")] = 10
    arms: Annotated[tuple[Arm, ...], Meta(min_length=1, max_length=3, description="The rankings to fuse.")] = ARMS
    filters: Filters | None = None
    decay: Annotated[bool | Decay | None, Meta(description="Favour recent pages.")] = None
    link_boost: Annotated[bool, Meta(description="Favour pages that are linked with the best results.")] = False
    expand: Annotated[int, Meta(ge=0, le=3, description="Give each result's neighbours, this many links out.")] = 0
    populate: Annotated[bool | _Texts, Meta(description="Give each result's relations, or the named ones.")] = False
    rerank: Annotated[bool | None, Meta(description="Reorder the best results with a cross-encoder.")] = None
