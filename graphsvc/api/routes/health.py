"""Whether the server is up, and how far its index has got."""

from litestar import get

from graphsvc.api.calling import Caller
from graphsvc.errors import Busy
from graphsvc.service.status import Status, status


@get("/healthz", sync_to_thread=False)
def healthz() -> dict[str, str]:
    """The process is alive."""
    return {"status": "alive"}


@get("/readyz", sync_to_thread=False)
def readyz(service: Caller) -> dict[str, str]:
    """Graph and text are current. Vectors may still be on their way."""
    if not service.index.ready:
        raise Busy("The vault is being indexed.")
    return {"status": "ready"}


@get("/v1/status", sync_to_thread=True)
def get_status(service: Caller) -> Status:
    """Counts of pages, edges and vectors still to compute."""
    return status(service)


routes = [healthz, readyz, get_status]
