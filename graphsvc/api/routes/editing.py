"""Small edits, batches and renames."""

from http import HTTPStatus

from litestar import post

from graphsvc.api.calling import Caller
from graphsvc.service.edits import Batch, Edited, apply_edits


@post("/v1/edits", status_code=HTTPStatus.OK, sync_to_thread=True)
def post_edits(service: Caller, data: Batch) -> Edited:
    """Apply edits in order as one commit, all or nothing. Bytes that an edit does not concern stay as they are."""
    return apply_edits(service, data.edits, data.message)


routes = [post_edits]
