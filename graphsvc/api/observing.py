"""Metrics and a log line for each request. Both name the route's pattern, and so never a page or a question."""

import logging
import time
from http import HTTPStatus

from litestar.types import ASGIApp, Message, Receive, Scope, Send
from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest

from graphsvc.service.status import Status

_log = logging.getLogger("graphsvc.requests")
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE")
_GAUGES = {
    "pages": "Pages in the index",
    "edges": "Edges in the graph",
    "vectors_pending": "Texts that are still to be embedded",
    "unreadable": "Files that could not be indexed",
}


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._gauges = {
            name: Gauge(f"graphsvc_{name}", text, registry=self._registry) for name, text in _GAUGES.items()
        }
        self.requests = Histogram(
            "graphsvc_request_seconds",
            "Time taken to answer",
            ("method", "route", "status"),
            buckets=_BUCKETS,
            registry=self._registry,
        )

    def render(self, status: Status) -> bytes:
        for name, gauge in self._gauges.items():
            gauge.set(getattr(status, name))
        return generate_latest(self._registry)


class Observer:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 0

        async def note_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        await self._app(scope, receive, note_status)
        seconds = time.perf_counter() - started
        method = scope.get("method") if scope.get("method") in _METHODS else "OTHER"
        route = scope.get("path_template", "none")
        self._metrics.requests.labels(method, route, status).observe(seconds)
        failed = status >= HTTPStatus.INTERNAL_SERVER_ERROR and status != HTTPStatus.SERVICE_UNAVAILABLE
        level = logging.WARNING if failed else logging.DEBUG
        if _log.isEnabledFor(level):
            caller = service.grant.name if (service := scope["state"].get("service")) else None
            fields = {
                "method": method,
                "route": route,
                "status": status,
                "ms": round(seconds * 1000, 2),
                "caller": caller,
            }
            _log.log(level, "request", extra={"fields": fields})
