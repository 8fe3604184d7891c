"""The graph in other tools' formats."""

from itertools import chain
from typing import Annotated

from litestar import get
from litestar.params import FromQuery, QueryParameter
from litestar.response import Stream

from graphsvc.api.calling import Caller
from graphsvc.exchange.graphs import FORMATS, GraphFormat
from graphsvc.service.export import MAX_HOPS, ExportQuery, export_graph


@get("/v1/export", sync_to_thread=True)
def get_export(
    service: Caller,
    format: FromQuery[GraphFormat] = "jsonl",
    around: Annotated[str | None, QueryParameter(description="Only this page's neighbourhood")] = None,
    hops: Annotated[int, QueryParameter(ge=1, le=MAX_HOPS)] = 1,
    relations: Annotated[list[str] | None, QueryParameter(name="type")] = None,
    when: FromQuery[str] = "now",
) -> Stream:
    """The graph or a neighbourhood as JSONL, node-link JSON, GraphML, CSV, DOT or Mermaid."""
    pieces = export_graph(service, ExportQuery(format, around, hops, relations or [], when))
    first = next(pieces, "")  # so that a refusal is still a problem document
    headers = {
        "Content-Disposition": f'attachment; filename="graph.{FORMATS[format].suffix}"',
        "X-Content-Type-Options": "nosniff",
    }
    return Stream(chain([first], pieces), media_type=FORMATS[format].media_type, headers=headers)


routes = [get_export]
