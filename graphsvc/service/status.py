"""How much the index holds, and how far behind it is."""

from msgspec import Struct

from graphsvc.service.core import Service


class Status(Struct):
    pages: int
    edges: int
    vectors_pending: int  # leads and passages that have no vector yet
    leads_pending: int  # leads go first, so at 0 every page can be found by meaning
    unreadable: int  # files that `doctor` can say more about
    generation: int  # changes whenever the graph or the text does


def status(service: Service) -> Status:
    with service.reading() as graph:
        pages, edges, unreadable = graph.cached(
            "status",
            graph.generation,
            lambda: (
                graph.db.execute(
                    "SELECT (SELECT count(DISTINCT page) FROM nodes), (SELECT coalesce(sum(edges), 0) FROM signatures),"
                    " (SELECT count(*) FROM warnings WHERE unreadable)"
                ).get
            ),
        )
    pending = service.workspace.semantics.pending(service.index)
    return Status(pages, edges, pending.vectors, pending.leads, unreadable, graph.generation)
