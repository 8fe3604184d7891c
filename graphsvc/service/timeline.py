"""What happened when, across pages: timeline entries, and pages and decisions that have a date."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from extractors.model import Role
from extractors.names import name_words
from graphsvc.errors import InvalidInput
from graphsvc.index import claims
from graphsvc.index.database import json_list
from graphsvc.index.graph import Graph, NodeRow
from graphsvc.index.naming import NameKind
from graphsvc.index.restated import is_restated
from graphsvc.service.core import Service
from graphsvc.service.dates import written_date

MAX_ENTRIES = 500
Order = Literal["newest", "oldest"]
_IN_RANGE = "{date} >= substr(:since, 1, 4) AND {date} || '~' >= :since AND {date} <= :until || '~'"
_EVENTS = (
    "SELECT events.date, slug, title, type, events.line, text, source, 'event' FROM {tables}"
    f" CROSS JOIN nodes ON id = events.page WHERE role = '{Role.CONTENT}' AND {_IN_RANGE.format(date='events.date')}"
)
_DATED = (
    "SELECT date, slug, title, type, line, summary, '', 'page' FROM {tables}"
    f" CROSS JOIN details ON node = nodes.id WHERE role = '{Role.CONTENT}' AND {_IN_RANGE.format(date='date')}"
)


class TimelineQuery(Struct, forbid_unknown_fields=True):
    entity: Annotated[str | None, Meta(description="Only what is on this page, or links to it.")] = None
    since: str | None = None
    until: str | None = None
    order: Order = "newest"
    limit: Annotated[int, Meta(ge=1, le=MAX_ENTRIES)] = 100
    offset: Annotated[int, Meta(ge=0, le=1 << 31)] = 0


class Happening(Struct):
    """An `event` is a timeline entry on the page `slug`. A `page` is a dated page or entry, with its summary."""

    date: str
    slug: str
    title: str
    type: str
    line: int
    text: str
    source: str
    kind: str


class Timeline(Struct):
    """`next_offset` is null on the last page."""

    entries: list[Happening]
    next_offset: int | None


def timeline(service: Service, query: TimelineQuery) -> Timeline:
    with service.reading() as graph:
        return read_timeline(graph, query)


def read_timeline(graph: Graph, query: TimelineQuery) -> Timeline:
    """A date that is only a year or month is in every range that overlaps it."""
    since, until = written_date("since", query.since) or "0", written_date("until", query.until) or "9"
    if until + "~" < since:
        raise InvalidInput(f"until: {until} is before since, {since}.")
    if not 0 < query.limit <= MAX_ENTRIES or query.offset < 0:
        raise InvalidInput(f"limit is from 1 to {MAX_ENTRIES}, and offset is 0 or more.")
    end = query.offset + query.limit
    values = {"since": since, "until": until, "count": end + 1}
    tables = ("events", "nodes")
    if query.entity is not None:
        events, nodes = _concerning(graph, graph.node(query.entity))
        values |= {"events": json_list(events), "nodes": json_list(nodes)}
        tables = (
            "(SELECT value AS chosen FROM json_each(:events)) CROSS JOIN events ON events.rowid = chosen",
            "(SELECT value AS chosen FROM json_each(:nodes)) CROSS JOIN nodes ON nodes.id = chosen",
        )
    is_newest = query.order == "newest"
    order = ", ".join(f"{column} {'DESC' if is_newest else 'ASC'}" for column in (1, 2, 5))
    selects = (
        _EVENTS.format(tables=tables[0]),
        f"{_DATED.format(tables=tables[1])} AND NOT {is_restated(graph.schema)}",
    )
    rows = [row for select in selects for row in graph.db.execute(f"{select} ORDER BY {order} LIMIT +:count", values)]
    rows.sort(key=lambda row: (row[0], row[1], row[4], row[7]), reverse=is_newest)
    return Timeline([Happening(*row) for row in rows[query.offset : end]], end if len(rows) > end else None)


def _concerning(graph: Graph, node: NodeRow) -> tuple[set[int], set[int]]:
    """The events on the page or that name it, and the nodes that it has an edge with."""
    linked = graph.db.execute(
        "SELECT target FROM edges WHERE source = ?1 UNION SELECT source FROM edges WHERE target = ?1", (node.id,)
    )
    others = {other for (other,) in linked}
    rows = graph.db.execute(
        f"SELECT claims.id >> {claims.POSITION_BITS}, claim FROM json_each(?) AS chosen"
        " CROSS JOIN claims ON pair = chosen.value"
        f" WHERE EXISTS (SELECT 1 FROM events WHERE events.page = claims.id >> {claims.POSITION_BITS})",
        (json_list(claims.pair_key(node.id, other) for other in others),),
    )
    lines = {(page, claims.decode_claim(claim).line) for page, claim in rows}
    # Only a page's first link to it need be a claim. Later ones show by their names.
    names = graph.db.execute("SELECT words FROM names WHERE node = ? AND kind <= ?", (node.id, NameKind.ALIAS))
    spellings = [f" {words} " for (words,) in names if words]
    candidates = graph.db.execute(
        "SELECT events.rowid, page, line, text FROM json_each(?) AS chosen CROSS JOIN events ON page = chosen.value",
        (json_list({node.id, *(page for page, _ in lines)}),),
    )
    events = {
        event
        for event, page, line, text in candidates
        if page == node.id or (page, line) in lines or any(map(f" {name_words(text)} ".__contains__, spellings))
    }
    entries = graph.db.execute("SELECT id FROM nodes WHERE page = ?", (node.slug,))
    return events, {node.id, *others, *(entry for (entry,) in entries)}
