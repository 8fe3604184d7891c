"""The routes that edit, recall and export."""

from graphsvc.api.routes import editing, export, handoffs, recall

routes = [*editing.routes, *recall.routes, *handoffs.routes, *export.routes]
