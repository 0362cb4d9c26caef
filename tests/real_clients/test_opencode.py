"""Whole sessions in the real OpenCode. Each start costs many seconds, so one test follows one session through."""

import shutil
from pathlib import Path

import pytest

from store.sessions.events import Compacted, Edited, Planned, Prompted, Queried, Ran, Replied, SubagentReplied
from tests.real_clients.opencode import OpenCode, have_types_installed
from tests.real_clients.scripted_model import CLIENTS_OWN_SUMMARY, Step
from tests.real_clients.test_sessions import (
    CONTINUED,
    FAILING,
    FAILING_LATER,
    HEADING,
    REQUEST,
    assert_restores_the_place,
    journalled,
)
from tests.support.projects import git

pytestmark = [pytest.mark.clients, pytest.mark.parametrize("agent", [OpenCode], indirect=True)]

RULE = "Never change the tax rate."
REPORT = "The cart is the only caller of the tax."
SIGNATURE = ("shop/pricing.py", "def with_tax(cents):", "def with_tax(cents, country):")


def test_after_install_the_model_gets_answers_hints_the_check_and_its_place_back(agent):
    agent.sidecar("install", "opencode")
    agent.sidecar("index")
    with agent.served() as session:
        sent = session.converse(
            REQUEST,
            Step("todowrite", {"todos": [{"content": "Add the country", "status": "pending", "priority": "high"}]}),
            agent.read("shop/pricing.py"),
            agent.ask("understand", symbol="with_tax"),
            agent.edit("shop/cart.py", "not in the file", "anything"),
            agent.edit(*SIGNATURE),
            agent.shell(FAILING),
            Step(answer="All done."),
            Step(answer="I leave it."),
        )
    assert "shop/cart.py: total 5" in sent, sent.partition(REQUEST)[2]
    assert sent.partition(CONTINUED)[0].count("shop/cart.py:5: lacks required `country`") == 1
    assert sent.count(CONTINUED) == 1 and HEADING not in sent

    before = len(agent.model.requests)
    filling = agent.shell("echo full")._replace(tokens=agent.full_context)
    last = agent.converse("go on", agent.shell(FAILING_LATER), filling, agent.shell("echo last"), resume=True)
    assert_restores_the_place(agent.model.requests[before].text)
    assert "go on" in agent.model.requests[before].text.partition(HEADING)[2]
    for request in (agent.model.after_compaction(), last):
        assert CLIENTS_OWN_SUMMARY in request and request.count(HEADING) == 1
        assert_restores_the_place(request, FAILING_LATER)
    assert "keep what only you know" in next(request.text for request in agent.model.requests if request.compacts)
    assert [event.tool for event in journalled(agent, Queried)] == ["understand"]
    assert_is_journalled(agent)
    assert git(agent.project.root, "status", "--porcelain") == " M shop/pricing.py\n"
    assert "All is well" in agent.sidecar("doctor")

    shutil.rmtree(agent.project.state_dir)
    assert "Imported 1 session" in agent.sidecar("import", "opencode")
    assert_is_journalled(agent)


def assert_is_journalled(agent):
    assert [event.text for event in journalled(agent, Prompted)] == [REQUEST, "go on"]
    assert [event.path for event in journalled(agent, Edited)] == ["shop/pricing.py"]
    assert [event.exit_code for event in journalled(agent, Ran)] == [1, 1, 0, 0]
    assert [event.text for event in journalled(agent, Replied)] == ["All done.", "I leave it.", "Done."]
    assert len(journalled(agent, Compacted)) == len(journalled(agent, Planned)) == 1


def test_with_both_installs_a_subagent_is_briefed_and_the_user_is_shown_what_it_broke_once(agent):
    agent.environment["SIDECAR_FINISH_CHECK"] = "show"
    have_types_installed(Path(agent.project.root, ".opencode"))
    agent.sidecar("install", "opencode")
    agent.sidecar("install", "opencode", "--project")
    agent.sidecar("index")
    task = Step("task", {"description": "Add the country", "prompt": "Add a parameter.", "subagent_type": "general"})
    agent.model.script.extend([task, agent.read("shop/pricing.py"), agent.edit(*SIGNATURE), Step(answer=REPORT)])
    shown = agent.client(*agent.arguments(f"{REQUEST} {RULE}", False))
    assert shown.count("1 place still broken: shop/cart.py:5") == 1
    subagents_first = agent.model.requests[1].text
    assert subagents_first.count(RULE) == 1 and REQUEST not in subagents_first
    assert [(event.path, bool(event.agent)) for event in journalled(agent, Edited)] == [("shop/pricing.py", True)]
    assert journalled(agent, SubagentReplied) == [SubagentReplied(REPORT, "Add the country")]


def test_run_ends_by_showing_the_user_what_is_still_broken(agent):
    """Our prompt races the client's exit, most closely when no snapshot follows a reply. Either may win."""
    agent.environment["OPENCODE_CONFIG_CONTENT"] = '{"snapshot": false}'
    agent.sidecar("install", "opencode")
    agent.sidecar("index")
    agent.model.script.extend([agent.read("shop/pricing.py"), agent.edit(*SIGNATURE)])
    shown = agent.client(*agent.arguments(REQUEST, False))
    assert shown.count("1 place still broken: shop/cart.py:5") == 1
