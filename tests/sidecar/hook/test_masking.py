import pytest

from sidecar.clients.table import client_named
from tests.support.agents import Agent
from tests.support.projects import make_project


class OpenCode(Agent):
    client = "opencode"

    def __init__(self, project):
        super().__init__(project)
        self.results = []

    def call(self, tool, size=50_000, keep=False, **arguments):
        named = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"call {len(self.results)}"}
        self.send("PostToolUse", **named, tool_response={})
        name = " ".join([tool, *arguments.values()])
        self.results.append({**named, "id": name, "round": len(self.results), "size": size, "keep": keep})

    def ask(self):
        latest = {"id": "latest", "round": len(self.results) + 100}
        return self.respond(self.payload("MaskResults", results=[*self.results, latest]))


@pytest.fixture
def agent(tmp_path):
    return OpenCode(make_project(tmp_path, "--- a.py\nx = 1\n--- b.py\ny = 2\n"))


def test_nothing_is_masked_by_default(agent):
    agent.call("read", filePath="a.py")
    assert agent.ask() == {}


def test_the_journal_spares_a_file_under_edit_and_nobodys_words_are_masked(agent, monkeypatch):
    monkeypatch.setenv("SIDECAR_MASK_OLD_RESULTS", "on")
    assert agent.ask() == {"stubs": {}}
    agent.call("read", filePath="a.py")
    agent.call("read", filePath="b.py")
    agent.call("edit", size=20, filePath="a.py")
    agent.call("sidecar_explore")
    agent.call("read", size=5000, keep=True, filePath="docs/c.md")
    for tool in ("task", "question", "skill", "sidecar_get_session_summary", "other_server_tool"):
        agent.call(tool, size=5000)
    assert list(agent.ask()["stubs"]) == ["read b.py", "sidecar_explore"]


def test_source_is_always_sent_again_in_a_client_that_masks_between_compactions():
    assert not client_named("opencode").keeps_results
