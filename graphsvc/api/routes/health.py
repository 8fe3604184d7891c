"""Whether the server is up, and how far its index has got."""

from litestar import get
from litestar.datastructures import State

from graphsvc.api.calling import Caller
from graphsvc.errors import Busy, NotAllowed
from graphsvc.service.grant import EVERY_PAGE
from graphsvc.service.status import Status, status


@get("/healthz", sync_to_thread=False)
def healthz() -> dict[str, str]:
    """The process is alive."""
    return {"status": "alive"}


@get("/readyz", sync_to_thread=False)
def readyz(service: Caller) -> dict[str, str]:
    """Graph and text are current. Vectors may still be on their way."""
    if not service.workspace.index(EVERY_PAGE).ready:
        raise Busy("The vault is being indexed.")
    return {"status": "ready"}


@get("/v1/status", sync_to_thread=True)
def get_status(service: Caller) -> Status:
    """Counts of pages, edges and vectors still to compute."""
    return status(service)


@get("/metrics", media_type="text/plain; version=0.0.4", sync_to_thread=True)
def metrics(service: Caller, state: State) -> bytes:
    """Prometheus metrics. They count every caller's requests, so they take a token that may read every page."""
    if service.grant.read != EVERY_PAGE:
        raise NotAllowed("Metrics cover the whole vault. They take a token made with `--read / --private`.")
    rendered: bytes = state.metrics.render(status(service))
    return rendered


routes = [healthz, readyz, get_status, metrics]
