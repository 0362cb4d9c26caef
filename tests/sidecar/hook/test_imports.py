"""Start-up is most of a hook's cost, so each event may load only the code that it needs."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project

FILES = """
--- cart.py
def total(prices):
    return sum(prices)
--- shop.py
from cart import total

print(total([1]))
"""
SCRIPT = """
import sys, time
before = set(sys.modules)
from sidecar.hook.process import HookRun
HookRun(time.time()).respond("claude", sys.stdin.buffer.read)
print(*set(sys.modules) - before)
"""
HEAVY = "asyncio click dataclasses datetime hashlib logging mcp pathlib structlog subprocess"
RARE = (
    "hints.companions hints.leftovers hints.summary sidecar.check.likely store.code.index store.code.resolution "
    "store.moves"
)
SHELL = "sidecar.capture.shell sidecar.capture.output"
LANGUAGES = "store.code.contract store.code.languages"


@pytest.fixture
def agent(tmp_path):
    project = make_project(tmp_path, FILES)
    refresh(project)
    agent = Claude(project)
    agent.prompt("Look around.")
    return agent


def loaded_by(agent, event, **fields):
    payload, steps = json.dumps(agent.payload(event, **fields)), agent.session().now.step
    modules = subprocess.check_output([sys.executable, "-I", "-c", SCRIPT], input=payload, text=True).split()
    assert agent.session().now.step > steps
    return modules


def loaded_after(agent, tool, response, **arguments):
    return loaded_by(agent, "PostToolUse", tool_name=tool, tool_input=arguments, tool_response=response)


def among(modules, unwanted):
    packages = tuple(f"{name}." for name in f"{HEAVY} {RARE} {unwanted}".split())
    return [name for name in modules if f"{name}.".startswith(packages)]


def test_a_read_loads_no_parser_and_no_reader_of_prompts_or_commands(agent):
    modules = loaded_after(agent, "Read", {}, file_path="cart.py")
    unwanted = "tree_sitter sidecar.check store.sessions.prose store.sessions.commands.invocation"
    assert among(modules, f"{SHELL} {LANGUAGES} {unwanted}") == []


def test_a_prompt_loads_no_parser_and_no_reader_of_commands(agent):
    modules = loaded_by(agent, "UserPromptSubmit", prompt="Make the total of the cart leave out free items.")
    assert among(modules, f"{SHELL} {LANGUAGES} tree_sitter sidecar.check store.sessions.commands.invocation") == []


def test_a_command_that_only_looks_loads_no_reader_of_output_and_no_ranking(agent):
    modules = loaded_after(agent, "Bash", {"stdout": ""}, command="git status --short")
    unwanted = "sidecar.capture.output sidecar.check hints.ranking store.sessions.prose store.sessions.commands.scopes"
    assert among(modules, f"{LANGUAGES} {unwanted}") == []


def test_a_passing_test_run_loads_only_the_formats_of_its_language(agent):
    modules = loaded_after(agent, "Bash", {"stdout": "3 passed in 0.01s"}, command="pytest -q | tail -5")
    formats = {name.rpartition(".")[2] for name in modules if name.startswith("sidecar.capture.output.formats.")}
    assert formats == {"common", "python"}
    assert among(modules, f"{LANGUAGES} sidecar.check hints.ranking store.sessions.prose") == []


def test_an_edit_inside_a_body_loads_no_resolver_and_no_other_language(agent):
    file = Path(agent.project.root, "cart.py")
    before = file.read_text(encoding="utf-8")
    file.write_text(before.replace("sum(prices)", "sum(prices) + total(prices.copy())"), encoding="utf-8")
    modules = loaded_after(agent, "Edit", {"originalFile": before}, file_path=str(file))
    unwanted = "sidecar.check.sure.review store.code.extraction.uses store.code.languages.typescript"
    assert "store.code.languages.python" in modules
    assert among(modules, f"{SHELL} {unwanted} store.sessions.prose") == []


def test_the_code_about_other_sessions_is_loaded_only_while_one_is_at_work(agent):
    of_peers = "sidecar.peers hints.peers hints.rules.peers store.sessions.storage.peers"
    other = Claude(agent.project, "other")
    other.edit("shop.py", "[1]", "[2]")
    modules = loaded_after(agent, "Read", {}, file_path="cart.py")
    assert "sidecar.peers.live" in modules
    assert among(modules, f"{LANGUAGES} tree_sitter sidecar.check store.sessions.prose") == []
    assert among(modules, "sidecar.capture.disk.versions sidecar.peers.commits subprocess") == []
    other.end()
    assert among(loaded_after(agent, "Read", {}, file_path="shop.py"), of_peers) == []
