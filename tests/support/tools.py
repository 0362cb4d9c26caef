"""Calling the tools, as a command does and as an MCP client does."""

import json
from contextlib import asynccontextmanager

from mcp import Client

from sidecar.server.app import build_server
from sidecar.server.toolbox import call_once


def ask(project, tool, /, **arguments):
    """The text of one answer, with `error: ` before a refusal. It draws on the latest session and records nothing."""
    reply = call_once(project.root, tool, arguments)
    return "error: " * reply.failed + reply.text


def ask_json(project, tool, /, **arguments):
    return json.loads(call_once(project.root, tool, {**arguments, "format": "json"}).text)


@asynccontextmanager
async def served(project):
    """`async with served(project) as call: text = await call("understand", symbol="f")`, through a real client."""
    async with Client(build_server(project)) as client:

        async def call(tool, meta=None, /, **arguments):
            result = await client.call_tool(tool, arguments, meta=meta)
            return "error: " * result.is_error + result.content[0].text

        yield call
