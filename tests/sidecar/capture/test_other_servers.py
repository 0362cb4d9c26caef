"""Edits that the tools of other MCP servers make."""

import re
from pathlib import Path

import pytest

from sidecar.clients.contract import EDITING_TOOL
from sidecar.tools.table import TOOLS
from store.sessions.events import Edited
from tests.support.agents import Claude, Codex, Copilot, Gemini, let_the_clock_tick
from tests.support.indexing import refresh
from tests.support.projects import make_project

SHOP = "--- pricing.py\ndef total(cart):\n    return 1\n--- cart.py\nfrom pricing import total\n\nprint(total([]))\n"
NAMES = {Claude: "mcp__files__{}", Codex: "mcp__files__{}", Gemini: "mcp_files_{}", Copilot: "files-{}"}


def started(client, folder):
    project = make_project(folder, SHOP)
    refresh(project)
    agent = client(project)
    agent.prompt("Change the total.")
    let_the_clock_tick(folder)
    return agent


def replace(agent, path, old, new):
    file = Path(agent.cwd, path)
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def edits(agent):
    return sorted((event.path, event.change) for event in agent.events(Edited))


@pytest.mark.parametrize("client", NAMES)
def test_an_edit_is_recorded_and_what_it_broke_is_said(client, tmp_path):
    agent = started(client, tmp_path)
    replace(agent, "pricing.py", "(cart)", "(cart, country)")
    assert "cart.py:3" in agent.tool(NAMES[client].format("edit_file"), {"path": str(tmp_path / "pricing.py")})
    assert edits(agent) == [("pricing.py", "modified")]


@pytest.mark.parametrize(
    "arguments",
    [
        {"relative_path": "pricing.py"},
        {"files": [{"filePath": "pricing.py"}]},
        {"uri": "file://pricin%67.py"},
        {"patch": "--- a/pricing.py\n+++ b/pricing.py\n"},
    ],
)
def test_the_file_is_found_however_the_tool_names_it(arguments, tmp_path):
    agent = started(Claude, tmp_path)
    replace(agent, "pricing.py", "1", "2")
    agent.tool("mcp__ide__applyChange", arguments)
    assert edits(agent) == [("pricing.py", "modified")]


def test_a_move_and_a_rename_bring_the_files_that_they_do_not_name(tmp_path):
    agent = started(Claude, tmp_path)
    (tmp_path / "pricing.py").rename(tmp_path / "prices.py")
    replace(agent, "cart.py", "pricing", "prices")
    agent.tool("mcp__ide__move_file", {"source": "pricing.py", "destination": "prices.py"})
    assert edits(agent) == [("cart.py", "modified"), ("prices.py", "added"), ("pricing.py", "removed")]


@pytest.mark.parametrize("tool", ["create_or_update_file", "rename_file"])
def test_a_tool_that_works_elsewhere_edits_nothing_though_the_user_saves_a_file_meanwhile(tool, tmp_path):
    agent = started(Claude, tmp_path)
    replace(agent, "cart.py", "[]", "[1]")
    agent.tool(f"mcp__github__{tool}", {"files": [{"path": "pricing.py"}, {"path": "new.py"}]})
    assert edits(agent) == []


def test_no_tool_of_ours_starts_a_second_hook():
    assert [tool.name for tool in TOOLS if re.match(EDITING_TOOL, f"sidecar-{tool.name}")] == []
