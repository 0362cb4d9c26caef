"""Copilot CLI, through its own hooks and through those of a project's Claude Code."""

import pytest

from store.sessions.events import Compacted, Edited, Planned, Prompted, Queried, Ran, Replied, SubagentReplied
from store.sessions.storage.journal import Journal
from tests.real_clients.agents import Copilot
from tests.real_clients.scripted_model import CLIENTS_OWN_SUMMARY, Step
from tests.real_clients.test_sessions import (
    FAILING,
    FAILING_LATER,
    HEADING,
    REQUEST,
    assert_recorded_once,
    assert_restores_the_place,
    journalled,
    work,
)

pytestmark = [pytest.mark.clients, pytest.mark.parametrize("agent", [Copilot], indirect=True)]


def compact(agent, *before, prompt="go on", resume=True):
    """Forces a compaction, which runs while the agent works on. Returns the request after the next tool call."""
    filling = agent.shell("echo full")._replace(tokens=agent.full_context)
    last = agent.shell("echo last")._replace(awaits=CLIENTS_OWN_SUMMARY, meanwhile=agent.shell("sleep 1"))
    agent.converse(prompt, *before, filling, last, resume=resume)
    assert CLIENTS_OWN_SUMMARY in agent.model.requests[-1].text
    return agent.model.requests[-1].text


def clients_of(agent):
    with Journal(agent.project) as journal:
        return {each.client for each in journal.sessions()}


def test_after_install_the_model_gets_answers_hints_and_its_place_back(agent):
    agent.sidecar("install")
    agent.permissions = ("--allow-tool=write", "--allow-tool=shell")  # Our tools that only read need none.
    work(agent)
    sent = len(agent.model.requests)
    compacted = compact(agent, agent.shell(FAILING_LATER))
    assert_restores_the_place(agent.model.requests[sent].text)
    assert_restores_the_place(compacted, FAILING_LATER)
    assert compacted.count(HEADING) == 1
    assert_recorded_once(agent)
    assert "All is well" in agent.sidecar("doctor")


def test_its_own_hooks_and_claude_codes_in_one_project_record_and_say_everything_once(agent):
    agent.sidecar("install", "copilot", "--project")
    agent.sidecar("install", "claude", "--project")
    work(agent)
    assert [event.text for event in journalled(agent, Prompted)] == [REQUEST]
    assert [event.tool for event in journalled(agent, Queried)] == ["understand"]
    assert [event.path for event in journalled(agent, Edited)] == ["shop/pricing.py"]
    assert [event.exit_code for event in journalled(agent, Ran) if event.command == FAILING] == [1]
    assert clients_of(agent) == {"copilot"}
    assert "All is well" in agent.sidecar("doctor")


def test_a_projects_claude_code_hooks_alone_restore_its_place(agent):
    agent.sidecar("install", "claude", "--project")
    editing = agent.edit("shop/pricing.py", "def with_tax(cents):", "def with_tax(cents, country=None):")
    compacted = compact(agent, editing, agent.shell(FAILING_LATER), prompt=REQUEST, resume=False)
    assert FAILING_LATER in compacted.partition("## Still failing")[2]
    assert len(journalled(agent, Compacted)) == 1 and clients_of(agent) == {"copilot"}


def test_a_subagent_is_briefed_and_its_work_the_todos_and_the_answer_are_recorded_and_can_be_imported(agent):
    agent.sidecar("install", "copilot", "--project")
    todo = Step(
        "sql", {"description": "Plan", "query": "INSERT INTO todos (id, title) VALUES ('tax', 'Pass a country')"}
    )
    task = {
        "name": "a",
        "description": "Round",
        "prompt": "Round down.",
        "agent_type": "general-purpose",
        "mode": "sync",
    }
    editing, report = agent.edit("shop/pricing.py", "round(", "int("), Step(answer="It rounds down now.")
    agent.model.script.extend([todo, Step("task", task), editing, report, Step(answer="The tax is rounded down.")])
    shown = agent.client(*agent.arguments("Add a country. From now on, never rename with_tax.", False))
    assert "Kept for later sessions" in shown
    assert "never rename with_tax" in next(
        each.text for each in agent.model.requests if "Add a country" not in each.text
    )
    assert [todo.text for event in journalled(agent, Planned) for todo in event.todos] == ["Pass a country"]

    def account():
        edits = [(event.path, bool(event.agent)) for event in journalled(agent, Edited)]
        return edits, [event.text for event in journalled(agent, SubagentReplied | Replied)]

    live = account()
    assert live == ([("shop/pricing.py", True)], ["It rounds down now.", "The tax is rounded down."])
    agent.project = agent.project._replace(home=str(agent.home / "other state"))
    agent.environment["SIDECAR_HOME"] = agent.project.home
    agent.sidecar("import", "copilot")
    assert account() == live
