"""Handoffs between agents."""

from http import HTTPStatus
from typing import Annotated

from litestar import get, post
from litestar.params import FromQuery, JSONBody, QueryParameter

from graphsvc.api.calling import Caller
from graphsvc.service import handoffs
from graphsvc.service.handoffs import Acceptance, Handoff, NewHandoff


@post("/v1/handoffs", sync_to_thread=True)
def open_handoff(service: Caller, data: JSONBody[NewHandoff]) -> Handoff:
    """Write a page that leaves work for another agent."""
    return handoffs.open_handoff(service, data)


@get("/v1/handoffs/latest", sync_to_thread=True)
def latest_handoff(
    service: Caller,
    to: Annotated[str | None, QueryParameter(description="Only one for this name or for anyone")] = None,
    folder: FromQuery[str | None] = None,
) -> Handoff:
    """The open handoff that was opened last. 404 if there is none."""
    return handoffs.latest_handoff(service, to=to, folder=folder)


@post("/v1/handoffs/accept", status_code=HTTPStatus.OK, sync_to_thread=True)
def accept_handoff(service: Caller, data: JSONBody[Acceptance]) -> Handoff:
    """Take a handoff. Exactly one caller succeeds, and the others get 409."""
    return handoffs.accept_handoff(service, data)


routes = [open_handoff, latest_handoff, accept_handoff]
