"""What is particular to Copilot CLI: its results, its compaction in the background, its subagents and its log."""

import json
import sqlite3
from contextlib import closing

import pytest

from sidecar.clients.contract import HookReply
from sidecar.clients.copilot import transcript
from sidecar.clients.copilot.hooks import reply
from store.sessions.events import Answered, Compacted, Edited, Prompted, Ran, Read, Replied, SubagentReplied
from store.sessions.storage.journal import Journal
from tests.support.agents import Copilot
from tests.support.commands import sidecar
from tests.support.indexing import refresh
from tests.support.projects import make_project
from tests.support.transcripts import CopilotTranscript

SHOP = "--- pricing.py\ndef total(cart):\n    return 1\n--- cart.py\nfrom pricing import total\n\nprint(total([]))\n"
HEADING = "# Where this session stands"
FAILED = "FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed in 0.01s"


@pytest.fixture
def agent(tmp_path):
    project = make_project(tmp_path / "shop", SHOP)
    refresh(project)
    return Copilot(project)


@pytest.mark.parametrize(
    ("status", "code", "failed"),
    [
        ("<shellId: 0 completed with exit code 0>", 0, False),
        ("<shellId: 0 completed with exit code 3>", 3, True),
        ("<exited with exit code 2>", 2, True),
        ("<shellId: 0 completed with exit code -1073741819>", 1, True),
        ("<shellId: 0 completed with exit code 3>\n<shellId: 1 completed with exit code 0>", 0, False),
        ("<command with shellId: 0 is still running after 30 seconds. Use read_bash to continue waiting.>", None, None),
        ("<command started in detached background with shellId: 0>", None, None),
        ("a line in a format that is new", None, None),
    ],
)
def test_a_commands_outcome_is_in_the_last_line_of_a_success(agent, status, code, failed):
    agent.tool("Bash", {"command": "./deploy"}, f"working\n{status}")
    assert [(event.exit_code, event.failed) for event in agent.events(Ran)] == [(code, failed)]


def test_a_run_in_the_background_fails_when_its_end_is_read(agent):
    agent.prompt("Mend the total.")
    agent.tool("Bash", {"command": "pytest", "mode": "async"}, "<command started in background with shellId: 7>")
    agent.tool("read_bash", {"shellId": "7"}, f"{FAILED}\n<shellId: 7 completed with exit code 1>")
    assert "test_total" in agent.start("resume").partition("## Still failing")[2]


def test_output_that_the_client_saved_is_read_whole(agent, tmp_path):
    saved = tmp_path / "1-copilot-tool-output-2.txt"
    saved.write_text(FAILED)
    preview = f"Output too large to read at once (1 MB). Saved to: {saved}\n\nPreview (first 500 chars):\n...."
    agent.prompt("Mend the total.")
    agent.tool("Bash", {"command": "pytest | cat"}, f"{preview}\n<shellId: 0 completed with exit code 0>")
    assert "test_total" in agent.start("resume").partition("## Still failing")[2]


def test_a_view_of_a_folder_or_one_that_was_refused_is_no_read(agent, tmp_path):
    (tmp_path / "shop/docs").mkdir()
    agent.tool("Read", {"path": "docs"}, "")
    agent.tool("Read", {"path": "cart.py"}, "File too large to read at once (90 KB).")
    agent.tool("Read", {"path": "cart.py", "view_range": [2, -1]}, "\nprint(total([]))\n")
    assert [(event.path, event.lines) for event in agent.events(Read)] == [("cart.py", (2, 3))]


@pytest.mark.parametrize(("shown", "typed"), [("User selected: Cents", False), ("User responded: Use euros", True)])
def test_an_answer_is_told_from_a_choice(agent, shown, typed):
    agent.tool("AskUserQuestion", {"question": "Which unit?", "choices": ["Cents", "Euros"]}, shown)
    assert [event[:3] for event in agent.events(Answered)] == [("Which unit?", shown.partition(": ")[2], typed)]


def test_the_todos_are_those_in_the_clients_table(agent):
    query = {"query": "UPDATE todos SET status = 'done' WHERE id = 'a'"}
    assert agent.tool("sql", query) == "" and agent.events() == []
    with closing(sqlite3.connect(CopilotTranscript(agent.cwd).path.with_name("session.db"))) as database:
        database.executescript(
            "CREATE TABLE todos (title, status); INSERT INTO todos VALUES ('Round', 'done'), ('Test', 'blocked')"
        )
    agent.tool("sql", query)
    assert [(todo["text"], todo["status"]) for todo in agent.session().todos.items.values()] == [
        ("Round", "completed"),
        ("Test", "pending"),
    ]


@pytest.mark.parametrize("next_step", [lambda agent: agent.read("cart.py"), lambda agent: agent.prompt("Go on.")])
def test_the_recovery_text_goes_once_with_the_first_hook_after_a_compaction_begins(agent, next_step):
    log = CopilotTranscript(agent.cwd)
    agent.prompt("Let total take a country.")
    log.prompt("Let total take a country.")
    assert agent.compact() == ""
    log.add("session.compaction_start")
    assert "Let total take a country." in next_step(agent).partition(HEADING)[2]
    log.add("session.compaction_complete", success=True, summaryContent="Nothing.")
    assert HEADING not in agent.read("pricing.py") + agent.prompt("And then?")
    assert len(agent.events(Compacted)) == 1


def test_a_resume_settles_the_recovery_that_was_owed(agent):
    agent.prompt("Let total take a country.")
    agent.compact()
    assert (agent.start("resume") + agent.prompt("Go on.")).count(HEADING) == 1


@pytest.mark.parametrize(("answer", "continues"), [("It is done.", True), ("Shall I mend the caller too?", False)])
def test_the_answer_comes_from_the_log_and_decides_whether_the_turn_goes_on(agent, answer, continues):
    log = CopilotTranscript(agent.cwd)
    agent.prompt("Let total take a country.")
    assert "cart.py:3" in agent.edit("pricing.py", "(cart)", "(cart, country)")
    log.say(answer)
    log.say("A subagent's words.", agent="other")
    told, shown = agent.stop()
    assert ("cart.py:3" in told, "cart.py:3" in shown) == (continues, not continues)
    assert agent.events(Replied) == [Replied(answer)]
    agent.prompt(told)
    assert len(agent.events(Prompted)) == 1


def test_an_earlier_turns_answer_is_not_taken_for_this_ones(agent):
    log = CopilotTranscript(agent.cwd)
    log.say("It is done.")
    log.prompt("And now?")
    agent.stop()
    assert agent.events(Replied) == []


def test_an_answer_that_reaches_the_log_late_is_waited_for(agent, monkeypatch):
    log = CopilotTranscript(agent.cwd)
    log.say("It was done.")
    log.add("hook.start", hookType="agentStop")
    log.add("hook.end", hookType="agentStop")
    monkeypatch.setattr(transcript, "LOG_SECONDS", 0.0)
    assert transcript.READER.last_answer(str(log.path)) == ""

    def write_the_rest(seconds):
        log.say("Shall I go on?")
        log.add("hook.start", hookType="agentStop")

    monkeypatch.setattr(transcript, "LOG_SECONDS", 60.0)
    monkeypatch.setattr(transcript.time, "sleep", write_the_rest)
    assert transcript.READER.last_answer(str(log.path)) == "Shall I go on?"


@pytest.mark.parametrize("written", [None, 0, 1])
def test_the_first_answer_is_waited_for_while_the_log_is_absent_or_has_only_begun(agent, monkeypatch, written):
    log = CopilotTranscript(agent.cwd)
    log.prompt("Round down.")
    log.say("It rounds down now.")
    log.add("hook.start", hookType="agentStop")
    lines = log.path.read_text().splitlines(keepends=True)
    log.path.unlink()
    if written is not None:
        log.path.write_text("".join(lines[:written]))
    monkeypatch.setattr(transcript, "LOG_SECONDS", 60.0)
    monkeypatch.setattr(transcript.time, "sleep", lambda seconds: log.path.write_text("".join(lines)))
    agent.stop()
    assert agent.events(Replied) == [Replied("It rounds down now.")]


def test_a_line_for_the_user_stands_apart_from_the_text_for_the_model():
    lines = reply({"hook_event_name": "UserPromptSubmit"}, HookReply("A hint.", "Kept.")).splitlines()
    assert list(map(json.loads, lines)) == [{"type": "progress", "message": "Kept."}, {"additionalContext": "A hint."}]


def test_a_subagent_of_a_subagent_belongs_to_the_users_session(agent):
    agent.prompt("Let total take a country.")
    Copilot(agent.project, "s1", "child").prompt("[sidecar] The rules.\n\nDelegate it.")
    Copilot(agent.project, "child", "grandchild").edit("pricing.py", "return 1", "return 2")
    assert [(event.path, event.agent) for event in agent.events(Edited)] == [("pricing.py", "grandchild")]
    assert Copilot(agent.project, "s1", "child").events(Prompted) == [Prompted("Delegate it.", True)]
    with Journal(agent.project) as journal:
        assert {info.key.session_id for info in journal.sessions()} == {"s1"}


def test_an_import_takes_what_the_user_typed_and_what_was_really_done(agent, tmp_path, monkeypatch):
    monkeypatch.setenv("SIDECAR_RETENTION_DAYS", "0")
    CopilotTranscript(make_project(tmp_path / "other", SHOP).root, "other").prompt("Another repository's.")
    log = CopilotTranscript(agent.cwd)
    log.prompt("Round the total.")
    log.prompt("Always use tabs.", source="skill-style")
    log.prompt("Keep going.", isAutopilotContinuation=True)
    log.tool("bash", {"command": "rm cart.py"}, success=False)
    log.tool("apply_patch", "*** Begin Patch\n*** Update File: pricing.py\n*** End Patch\n")
    log.tool("create", {"path": "tax.py", "file_text": "RATE = 1\n"}, agent="helper")
    log.say("I made tax.py.", agent="helper")
    log.tool("bash", {"command": "pytest"}, f"{FAILED}\n<shellId: 0 completed with exit code 1>")
    log.say("One test still fails.")
    assert sidecar("import", "copilot", "--root", agent.cwd).exit_code == 0
    assert [event.text for event in agent.events(Prompted, SubagentReplied, Replied)] == [
        "Round the total.",
        "I made tax.py.",
        "One test still fails.",
    ]
    assert [(event.path, event.agent) for event in agent.events(Edited)] == [("pricing.py", ""), ("tax.py", "helper")]
    assert [(event.command, event.failed) for event in agent.events(Ran)] == [("pytest", True)]
    assert Copilot(agent.project, "other").events() == []
