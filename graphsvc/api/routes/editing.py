"""Small edits, batches and renames."""

from http import HTTPStatus

from litestar import post
from litestar.params import JSONBody

from graphsvc.api.calling import Caller
from graphsvc.service.edits import Batch, Edited, apply_edits
from graphsvc.service.rename import Rename, Renamed, rename


@post("/v1/edits", status_code=HTTPStatus.OK, sync_to_thread=True)
def post_edits(service: Caller, data: JSONBody[Batch]) -> Edited:
    """Apply edits in order as one commit, all or nothing. Bytes that an edit does not concern stay as they are."""
    return apply_edits(service, data.edits, data.message)


@post("/v1/rename", status_code=HTTPStatus.OK, sync_to_thread=True)
def post_rename(service: Caller, data: JSONBody[Rename]) -> Renamed:
    """Move a page and rewrite the links to it, in one commit. With `dry_run`, only say what that would do."""
    return rename(service, data)


routes = [post_edits, post_rename]
