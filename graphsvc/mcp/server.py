"""The MCP server, for either transport."""

import asyncio
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import anyio
import msgspec
from anyio.abc import TaskStatus
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError

from graphsvc.errors import GraphsvcError
from graphsvc.mcp import reading, writing
from graphsvc.mcp.tool import QUOTED, Tool
from graphsvc.service.core import Service
from graphsvc.vault import MAX_PAGE_BYTES

Context = ServerRequestContext[Any, Any]
TOOLS = {tool.name: tool for tool in (*reading.TOOLS, *writing.TOOLS)}

_INSTRUCTIONS = (
    "A knowledge graph over Markdown pages in git. `ask` answers questions with the sentences that prove each answer;"
    " `context` gathers background within a token budget; `schema` lists this vault's relations. A slug is a page's"
    f" path without .md. Prefer `edit` to resending a page. Links such as [[people/ila]] become edges. {QUOTED}"
)
_PROGRESS_SECONDS = 0.5


def create_server(service_for: Callable[[Context], Service], project: str | None = None) -> Server[Any]:
    """`project` is for calls that name none."""
    descriptions = {name: tool.describe() for name, tool in TOOLS.items()}

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        may_write = bool(service_for(context).grant.write.prefixes)
        return types.ListToolsResult(
            tools=[descriptions[name] for name, tool in TOOLS.items() if may_write or not tool.writes]
        )

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {call.name!r}. The tools are {', '.join(TOOLS)}.")
        service = service_for(context)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_report_indexing, context, service)
            result = await asyncio.to_thread(_run, TOOLS[call.name], service, call.arguments or {}, project)
            tasks.cancel_scope.cancel()
        return result

    return Server(
        "graphsvc",
        version=version("graphsvc"),
        instructions=_INSTRUCTIONS,
        get_tool_input_schema=lambda name: descriptions[name].input_schema if name in descriptions else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(service: Service, project: str | None) -> None:
    server = create_server(lambda _: service, project)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


async def serve_http(task_status: TaskStatus[Any]) -> None:
    """Hands over an ASGI application, and serves it until cancelled. The request's state has the caller's service."""

    def service_of(context: Context) -> Service:
        assert context.request is not None
        service: Service = context.request.scope["state"]["service"]
        return service

    largest = 2 * MAX_PAGE_BYTES  # JSON escapes can double a page's size
    manager = StreamableHTTPSessionManager(
        create_server(service_of), json_response=True, stateless=True, max_request_body_size=largest
    )
    async with manager.run():
        task_status.started(manager.handle_request)
        await anyio.sleep_forever()


def _run(tool: Tool, service: Service, arguments: dict[str, Any], project: str | None) -> types.CallToolResult:
    try:
        reply = msgspec.json.encode(tool.call(service, arguments, project))
    except GraphsvcError as error:
        return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
    return types.CallToolResult(
        content=[types.TextContent(text=reply.decode())], structured_content=msgspec.json.decode(reply)
    )


async def _report_indexing(context: Context, service: Service) -> None:
    """Tells a client whose call is waiting for the index how far that has got."""
    reported = 0
    while True:
        await anyio.sleep(_PROGRESS_SECONDS)
        done, total = service.index.progress
        if done > reported:
            reported = done
            await context.session.report_progress(done, total, "Indexing the vault")
