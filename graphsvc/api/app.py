"""The Litestar application."""

from importlib.metadata import version

from litestar import Litestar, Router
from litestar.datastructures import State
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme

from graphsvc.api.calling import provide_service
from graphsvc.api.gate import Gate
from graphsvc.api.observing import Metrics, Observer
from graphsvc.api.problems import as_problem
from graphsvc.api.routes import diagnostics, edges, explorer, health, history, mcp, memory, pages, questions
from graphsvc.service.workspace import Workspace
from graphsvc.vault import MAX_PAGE_BYTES


def create_app(workspace: Workspace, *, read_only: bool = False) -> Litestar:
    features = (health, pages, edges, questions, diagnostics, history, memory, mcp, explorer)
    metrics = Metrics()
    app = Litestar(
        # Added to the application one by one, handlers that share a path would be wrapped for the thread pool twice.
        [Router("/", route_handlers=[route for feature in features for route in feature.routes])],
        dependencies={"service": Provide(provide_service, sync_to_thread=False)},
        lifespan=[mcp.lifespan],
        state=State({"metrics": metrics}),
        exception_handlers={Exception: as_problem},
        request_max_body_size=MAX_PAGE_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="graphsvc",
            version=version("graphsvc"),
            path="/openapi.json",
            components=Components(security_schemes={"token": SecurityScheme(type="http", scheme="bearer")}),
            security=[{"token": []}, {}],
            use_handler_docstrings=True,
            render_plugins=[JsonRenderPlugin(path="/")],
        ),
    )
    # Litestar's own middleware runs only once a route has matched.
    app.asgi_handler = Observer(Gate(app.asgi_handler, workspace, read_only=read_only), metrics)
    return app
