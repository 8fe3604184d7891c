"""Which nodes pass a caller's filters."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date

import msgspec

from extractors.names import field_key
from graphsvc.errors import InvalidInput
from graphsvc.index.database import json_list
from graphsvc.index.facets import TAGS, facet_value, magnitude_of
from graphsvc.index.graph import Graph
from graphsvc.index.when import is_date
from graphsvc.retrieval.search.options import Condition, Filters, Range, Scalar
from graphsvc.retrieval.search.succession import STALE, STALE_AFTER, SUPERSEDED, standing, succession_relations

_Select = tuple[str, tuple[str | float, ...]]
_LISTED = "IN (SELECT value FROM json_each(?))"
_END = "~"  # sorts after every month and day


def allowed(graph: Graph, filters: Filters | None, ids: Iterable[int]) -> list[int]:
    """Those of the nodes that pass, in the same order."""
    passing = matching(graph, filters)
    return [node for node in ids if passing is None or node in passing]


def matching(graph: Graph, filters: Filters | None) -> set[int] | None:
    """Every node that passes, or None if nothing is filtered."""
    if filters is None:
        return None
    passing = [_ids(graph, select) for select in _selects(graph, filters)]
    if statuses := _listed(filters.status):
        passing.append(_with_status(graph, {status.strip().casefold() for status in statuses}))
    return set.intersection(*passing) if passing else None


def path_prefix(path: str) -> str:
    """`./notes/`, `/notes` and `notes/**` are all `notes`, and `.` is the empty prefix that covers everything."""
    return re.sub(r"^\.(?:/|$)|(?:/\*+|\.md)$", "", path.strip()).strip("/")


def _ids(graph: Graph, select: _Select) -> set[int]:
    ids = graph.db.execute(f"WITH passing (id) AS ({select[0]}) SELECT json_group_array(id) FROM passing", select[1])
    return set(msgspec.json.decode(ids.get))


def _selects(graph: Graph, filters: Filters) -> Iterator[_Select]:
    paths = [path_prefix(path) for path in _listed(filters.path)]
    if paths and all(paths):
        yield (f"SELECT nodes.id FROM json_each(?) AS prefix CROSS JOIN nodes ON {_under('page')}", (json_list(paths),))
    if types := _listed(filters.type):
        names = {name for each in types for name in (each, graph.schema.type_named(each) or field_key(each))}
        yield f"SELECT id FROM nodes WHERE type {_LISTED}", (json_list(names),)
    if tags := _listed(filters.tag):
        yield (
            f"SELECT node FROM json_each(?) AS prefix CROSS JOIN facets ON facets.key = ? AND {_under('facets.value')}",
            (json_list(map(facet_value, tags)), TAGS),
        )
    if filters.date is not None:
        span = filters.date if isinstance(filters.date, Range) else Range(filters.date, filters.date)
        yield "SELECT id FROM nodes WHERE date BETWEEN ? AND ?", _dates("filters.date", span)
    for key, condition in filters.fields.items():
        yield _field(key, condition)


def _under(column: str) -> str:
    """`a` covers `a` and `a/b`, but not `ab`. The character after `/` is `0`."""
    within = f"{column} >= prefix.value AND {column} < prefix.value || '0'"
    return f"{within} AND ({column} = prefix.value OR {column} >= prefix.value || '/')"


def _field(key: str, condition: Condition) -> _Select:
    select = "SELECT node FROM facets WHERE key = ? AND"
    if isinstance(condition, Range):
        spans = _spans(f"filters.fields.{key}", condition)
        between = " OR ".join(["magnitude BETWEEN ? AND ?"] * len(spans))
        return f"{select} ({between})", (field_key(key), *(end for span in spans for end in span))
    values = [text for value in _listed(condition) for text in _spellings(value)]
    magnitudes = [magnitude for value in values if (magnitude := magnitude_of(value)) is not None]
    equal = (field_key(key), json_list(map(facet_value, values)))
    if magnitudes:  # 3 is also written 3.0, and a date in many ways
        return f"{select} (value {_LISTED} OR magnitude {_LISTED})", (*equal, json_list(magnitudes))
    return f"{select} value {_LISTED}", equal


def _spellings(value: Scalar) -> tuple[str, ...]:
    if isinstance(value, bool):
        return ("true", "yes") if value else ("false", "no")
    return (value if isinstance(value, str) else f"{value:.15g}",)


def _spans(name: str, span: Range) -> Sequence[tuple[float, float] | tuple[str, str]]:
    """2026 is a number and also a year, so it bounds both."""
    low, high = (magnitude_of(end) if isinstance(end, str) else end for end in (span.min, span.max))
    if isinstance(low, str) or isinstance(high, str):
        return [_dates(name, span)]
    for given, read in ((span.min, low), (span.max, high)):
        if given is not None and read is None:
            raise InvalidInput(f"{name}: {given!r} is neither a number nor a date, so it cannot bound a range.")
    numbers = (float("-inf") if low is None else low, float("inf") if high is None else high)
    are_years = all(end is None or is_date(_spellings(end)[0]) for end in (span.min, span.max))
    return [numbers, _dates(name, span)] if are_years else [numbers]


def _dates(name: str, span: Range) -> tuple[str, str]:
    ends = []
    for end in (span.min, span.max):
        text = "" if end is None else _spellings(end)[0].strip()
        day = text if end is None or is_date(text) else magnitude_of(text)
        if not isinstance(day, str) or (day and not is_date(day)):
            raise InvalidInput(f"{name}: {text[:40]!r} is not a date. Write 2026, 2026-03 or 2026-03-14.")
        ends.append(day)
    return ends[0], ends[1] + _END


def _with_status(graph: Graph, statuses: Collection[str]) -> set[int]:
    """By the status that results show, which a successor or a date may have changed from the stated one."""
    suspects = _ids(graph, (f"SELECT id FROM nodes WHERE status {_LISTED}", (json_list(statuses),)))
    if SUPERSEDED in statuses:
        suspects |= _ids(graph, ("SELECT id FROM nodes WHERE status GLOB 'super[sc]eded*'", ()))
        suspects |= _ids(graph, (f"SELECT target FROM edges WHERE type {_LISTED}", (succession_relations(graph),)))
    if STALE in statuses:
        suspects |= _ids(graph, _field(STALE_AFTER, Range(max=date.today().isoformat())))
    return {node for node, found in standing(graph, suspects).items() if found.status in statuses}


def _listed(value: Scalar | tuple[Scalar, ...]) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (value,)  # type: ignore[return-value]
