"""What the agent concluded comes back after a compaction, in the real clients."""

import pytest

from sidecar.hook.concluding import SUMMARY_REQUEST
from store.sessions.events import Committed, Replied, SubagentReplied
from tests.real_clients.agents import Claude, Codex, Gemini
from tests.real_clients.scripted_model import Step
from tests.real_clients.test_sessions import HEADING, journalled
from tests.support.projects import git

pytestmark = pytest.mark.clients

ANSWER = "The total is wrong because **tax is rounded twice**.\n\nRemaining:\n1. Round once in `total`."
REPORT = "Only `total` calls `with_tax`."
COMMIT = "git -c user.name=A -c user.email=a@example.com commit --allow-empty -m 'Begin on the tax'"


def compact(agent, *steps):
    """Plays these steps in a resumed session, fills the context, and returns the recovery text that follows."""
    filling = agent.shell("echo full")._replace(tokens=agent.full_context)
    agent.converse("go on", *steps, filling, agent.shell("echo last"), resume=True)
    return agent.model.after_compaction().split(HEADING)[1]


@pytest.mark.parametrize("agent", [Claude, Gemini, Codex], indirect=True)
def test_the_answer_the_branch_and_the_commit_come_back_and_are_journalled_once(agent):
    agent.sidecar("install", agent.name)
    agent.converse("Why is the total wrong?", agent.shell("git switch -c fix/tax"), Step(answer=ANSWER))
    text = compact(agent, agent.shell(COMMIT))

    assert "The total is wrong because tax is rounded twice. Remaining: 1. Round once in `total`." in text
    assert "- Branch: `fix/tax`" in text
    assert f'{git(agent.project.root, "rev-parse", "HEAD")[:7]} "Begin on the tax"' in text
    assert [event.text for event in journalled(agent, Replied)] == [ANSWER, "Done."]
    assert len(journalled(agent, Committed)) == 1
    if agent.name == "claude":
        (request,) = (request.text for request in agent.model.requests if request.compacts)
        assert request.count(SUMMARY_REQUEST) == 1
        assert not journalled(agent, SubagentReplied), "The summariser ends as a subagent does."


@pytest.mark.parametrize("agent", [Claude, Gemini], indirect=True)
def test_a_subagents_report_comes_back(agent):
    agent.sidecar("install", agent.name)
    agent.converse("Who calls with_tax?")
    if agent.name == "claude":
        task = {"description": "Find callers", "prompt": "Find them.", "subagent_type": "general-purpose"}
        steps = [Step("Agent", task | {"run_in_background": False}), Step(answer=REPORT)]
    else:
        task = {"agent_name": "generalist", "prompt": "Find them."}
        steps = [Step("invoke_agent", task), Step("complete_task", {"result": {"response": REPORT}})]
    text = compact(agent, *steps)

    assert text.partition("## What your subagents reported")[2].count(REPORT) == 1
    assert [event.text for event in journalled(agent, SubagentReplied)] == [REPORT]
