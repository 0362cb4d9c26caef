"""Builds the MCP server, which puts the tool table and the toolbox in the protocol's terms.

A client waits for the handshake, so until then this imports little but `mcp` and the table. The toolbox, and with
it the indexing, starts just after.
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

import anyio
import anyio.to_thread
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from sidecar import SERVER_NAME, __version__
from sidecar.server.handshake import serve_with_fallback
from sidecar.server.wire import Wire
from sidecar.tools.framework.arguments import Tool
from sidecar.tools.table import INSTRUCTIONS, TOOLS
from store.project import Project

if TYPE_CHECKING:
    from sidecar.server.toolbox import Toolbox

START_AFTER = 1.0
"""Seconds to wait for a client to list or call tools before indexing starts unasked."""
LISTING_LEAD = 0.05
"""Seconds for the tool list to get out before the imports compete with it."""
CLOSE_WITHIN = 2.0
"""Seconds. The journal is committed call by call and the index is a cache, so a slow close is not waited for."""


class Startup:
    """Holds the toolbox back until the client has what it waits for."""

    def __init__(self, project: Project) -> None:
        self.wanted = anyio.Event()
        self._project = project
        self._lock = anyio.Lock()
        self._toolbox: Toolbox | None = None

    async def toolbox(self) -> "Toolbox":
        if self._toolbox is None:
            async with self._lock:
                module = await anyio.to_thread.run_sync(import_module, "sidecar.server.toolbox", abandon_on_cancel=True)
                self._toolbox = self._toolbox or module.Toolbox(self._project, live=True)
        return self._toolbox

    async def warm(self) -> None:
        with anyio.move_on_after(START_AFTER):
            await self.wanted.wait()
        await anyio.sleep(LISTING_LEAD)
        (await self.toolbox()).warm()

    async def close(self) -> None:
        if self._toolbox:
            with anyio.move_on_after(CLOSE_WITHIN, shield=True):
                await self._toolbox.close()


def build_server(project: Project) -> Server[Startup]:
    @asynccontextmanager
    async def lifespan(_: Server[Startup]) -> AsyncIterator[Startup]:
        startup = Startup(project)
        async with anyio.create_task_group() as group:
            group.start_soon(startup.warm)
            try:
                yield startup
            finally:
                group.cancel_scope.cancel()
                await startup.close()

    server = Server(
        SERVER_NAME,
        version=__version__,
        instructions=INSTRUCTIONS,
        lifespan=lifespan,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
    )
    server.middleware.clear()  # By default it makes a tracing span for each message.
    return server


def serve_stdio(project: Project) -> NoReturn:
    async def run() -> NoReturn:
        server, wire = build_server(project), Wire()
        async with stdio_server(stdout=wire) as (reader, writer):
            options = server.create_initialization_options()
            async with writer:  # A run closes the stream that it is given.
                await serve_with_fallback(reader, lambda messages: server.run(messages, writer.clone(), options))
        wire.drain()
        # An ordinary exit would wait for a thread that is still inside a parse or a query.
        os._exit(0)

    anyio.run(run)
    raise AssertionError("The server exits from inside its loop.")


async def _list_tools(context: ServerRequestContext[Startup], _: object) -> types.ListToolsResult:
    context.lifespan_context.wanted.set()
    return types.ListToolsResult(tools=[_listed(tool) for tool in TOOLS])


async def _call_tool(context: ServerRequestContext[Startup], call: types.CallToolRequestParams) -> types.CallToolResult:
    context.lifespan_context.wanted.set()
    toolbox = await context.lifespan_context.toolbox()
    reply = await toolbox.call(call.name, call.arguments or {}, dict(context.meta or {}))
    return types.CallToolResult(content=[types.TextContent(type="text", text=reply.text)], is_error=reply.failed)


def _listed(tool: Tool) -> types.Tool:
    listed = types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema())
    if tool.read_only:
        listed.annotations = types.ToolAnnotations(read_only_hint=True)
    else:  # Without these a tool counts as destructive, and as reaching outside the machine.
        listed.annotations = types.ToolAnnotations(destructive_hint=False, open_world_hint=False)
    if tool.always_loaded:
        listed.meta = {"anthropic/alwaysLoad": True}
    return listed
