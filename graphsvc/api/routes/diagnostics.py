"""Why a page gives the edges that it does, and what is wrong with the vault."""

from http import HTTPStatus
from typing import Annotated

from litestar import get, post
from litestar.params import FromPath, FromQuery, QueryParameter, RawBody

from graphsvc.api.calling import Caller, slug_in
from graphsvc.service.doctor import DEFAULT_LIMIT, Checkup, doctor
from graphsvc.service.explain import Explanation, explain, explain_draft
from graphsvc.service.findings import Kind

Limit = Annotated[int, QueryParameter(ge=0, le=5000, description="The most findings to list of each kind")]


@get("/v1/explain/{slug:path}", sync_to_thread=True)
def explain_page(service: Caller, slug: FromPath[str]) -> Explanation:
    """Each claim that the page makes, with its rule and why it did or did not become an edge."""
    return explain(service, slug_in(slug))


@post("/v1/explain/{slug:path}", status_code=HTTPStatus.OK, sync_to_thread=True)
def explain_unsaved(service: Caller, slug: FromPath[str], body: RawBody) -> Explanation:
    """The same for the Markdown in the request's body, with the edges that saving it would gain and lose."""
    return explain_draft(service, slug_in(slug), body)


@get("/v1/doctor", sync_to_thread=True)
def check_vault(
    service: Caller,
    unsupported: FromQuery[bool] = False,
    kind: FromQuery[Kind | None] = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Checkup:
    """Unreadable files, ambiguous names, conflicting claims, cycles, wanted pages and orphans."""
    return doctor(service, unsupported=unsupported, limit=limit, kind=kind)


routes = [explain_page, explain_unsaved, check_vault]
