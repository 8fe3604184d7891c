"""The Litestar application."""

from importlib.metadata import version

from litestar import Litestar
from litestar.di import Provide
from litestar.middleware import DefineMiddleware
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin

from graphsvc.api.calling import provide_service
from graphsvc.api.gate import Gate
from graphsvc.api.problems import as_problem
from graphsvc.api.routes import diagnostics, edges, explorer, health, history, memory, pages, questions
from graphsvc.service.workspace import Workspace
from graphsvc.vault import MAX_PAGE_BYTES


def create_app(workspace: Workspace) -> Litestar:
    features = (health, pages, edges, questions, diagnostics, history, memory, explorer)
    return Litestar(
        [route for feature in features for route in feature.routes],
        dependencies={"service": Provide(provide_service, sync_to_thread=False)},
        middleware=[DefineMiddleware(Gate, workspace=workspace)],
        exception_handlers={Exception: as_problem},
        request_max_body_size=MAX_PAGE_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="graphsvc",
            version=version("graphsvc"),
            path="/",
            use_handler_docstrings=True,
            render_plugins=[JsonRenderPlugin(path="/openapi.json")],
        ),
    )
