import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from sidecar.tools.table import TOOLS
from tests.real_clients.agents import PROGRAMS, TIMEOUT_SECONDS
from tests.support.indexing import refresh

pytestmark = pytest.mark.clients

CALLS = {
    "explore": (["area=tax"], "with_tax"),
    "understand": (["symbol=with_tax", "max_tokens=500"], "shop/cart.py"),
    "prepare_change": (["symbol=with_tax", "include_tests=true"], "shop/cart.py"),
    "remember": (["text=Prices are whole cents.", "kind=constraint"], "note 1"),
    "outline": (["path=shop/cart.py"], "total(prices)"),
    "query_graph": (["query=callers", "symbol=with_tax"], "total"),
    "get_session_context": ([], "with_tax"),
    "get_session_summary": ([], "with_tax"),
}


def inspect(project, *arguments):
    server = [Path(sys.executable).with_name("sidecar"), "serve", "--root", project.root]
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "SIDECAR_HOME")}
    command = [PROGRAMS / "mcp-inspector-cli", "--cli", *server, *arguments]
    # This release finds its own package.json only when the working directory is one level below it.
    folder = command[0].resolve().parent
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment, timeout=TIMEOUT_SECONDS))


def test_the_inspectors_command_line_calls_every_tool(shop):
    refresh(shop)
    listed = inspect(shop, "--method", "tools/list")["tools"]
    assert {tool["name"] for tool in listed} == {tool.name for tool in TOOLS} == set(CALLS)
    for name, (arguments, expected) in CALLS.items():
        options = ["--tool-arg", *arguments] if arguments else []
        result = inspect(shop, "--method", "tools/call", "--tool-name", name, *options)
        assert not result.get("isError"), result
        assert expected in result["content"][0]["text"]
