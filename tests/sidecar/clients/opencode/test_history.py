import json
import sqlite3
import time
from contextlib import closing

import pytest

from sidecar.clients.detection import transcript_of
from store.sessions.events import Compacted, Edited, Prompted, Ran, Replied, SessionKey, Stated
from store.sessions.storage.journal import Journal
from tests.support.agents import Agent
from tests.support.commands import sidecar
from tests.support.projects import make_project
from tests.support.transcripts import opencode_call as call
from tests.support.transcripts import opencode_message as message

TABLES = """
CREATE TABLE session (id, parent_id, directory, time_created, time_updated);
CREATE TABLE message (id, session_id, time_created, time_updated, data);
CREATE TABLE part (id, message_id, session_id, data);
"""
CONVERSATION = [
    message("user", {"type": "text", "text": "Mend the tax."}, {"type": "text", "text": "Hint.", "synthetic": True}),
    message("assistant", call("edit", {"filePath": "a.py"}, status="error"), call("edit", {"filePath": "b.py"})),
    message("assistant", call("bash", {"command": "python3 b.py"}, "Boom", exit=3)),
    message("user", {"type": "compaction"}),
    message("assistant", {"type": "text", "text": "A summary."}, summary=True, finish="stop"),
    message("assistant", {"type": "text", "text": "It is mended."}, finish="stop"),
]
EVENTS = [Prompted, Edited, Ran, Compacted, Replied]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_project(tmp_path, "--- a.py\n--- b.py\n")


@pytest.fixture
def database(scratch_home):
    path = scratch_home / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(TABLES)
    return path


def store(database, session, folder, messages, parent=None):
    now = int(time.time() * 1000)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?)", (session, parent, folder, now, now))
        for position, each in enumerate(messages):
            name, info = f"{session}-{position}", json.dumps(each["info"])
            connection.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", (name, session, now + position, now, info))
            parts = [(f"{name}-{at}", name, session, json.dumps(part)) for at, part in enumerate(each["parts"])]
            connection.executemany("INSERT INTO part VALUES (?, ?, ?, ?)", parts)


def test_an_export_is_recognised_and_read_although_its_calls_share_an_id():
    document = {"info": {"id": "ses_1", "projectID": "p", "directory": "/app"}, "messages": CONVERSATION}
    client, root, steps, _ = transcript_of([document], "export.json")
    events = [event for step in steps for event in step.events if not isinstance(event, Stated)]
    assert (client, root, list(map(type, events))) == ("opencode", "/app", EVENTS)
    assert (events[0].text, events[1].path, events[2].exit_code) == ("Mend the tax.", "b.py", 3)


def test_import_takes_this_repositorys_sessions_with_their_subagents_edits_once(project, database, tmp_path_factory):
    store(database, "ours", project.root, CONVERSATION)
    store(database, "theirs", str(tmp_path_factory.mktemp("other")), CONVERSATION)
    task = message("user", {"type": "text", "text": "The parent's words."})
    store(database, "child", project.root, [task, message("assistant", call("edit", {"filePath": "a.py"}))], "ours")
    stored = database.read_bytes()
    assert "Imported 1 session." in sidecar("import", "opencode").output
    assert "1 imported before" in sidecar("import", "opencode").output
    with Journal(project) as journal:
        events = [event for entry in journal.entries(SessionKey("ours")) for event in entry.events]
    assert [event.text for event in events if isinstance(event, Prompted)] == ["Mend the tax."]
    assert {(event.path, event.agent) for event in events if isinstance(event, Edited)} == {
        ("b.py", ""),
        ("a.py", "child"),
    }
    assert database.read_bytes() == stored


def test_a_damaged_row_costs_only_itself(project, database):
    store(database, "ours", project.root, CONVERSATION)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE part SET data = '{' WHERE id = 'ours-2-0'")
    assert "Imported 1 session.\nLeft out 1 damaged line" in sidecar("import", "opencode").output


def test_a_file_that_is_no_database_draws_a_warning(project, database):
    database.write_text("Not a database." * 100)
    assert "the sessions of OpenCode cannot be read" in sidecar("import").output


def test_a_session_from_before_installation_gets_its_place_back_when_it_is_resumed(project, database):
    store(database, "ours", project.root, CONVERSATION)
    agent = Agent(project, "ours")
    agent.client = "opencode"
    for _ in range(2):
        recovery = agent.start("resume")
        assert "«Mend the tax.»" in recovery and "b.py" in recovery
    assert list(map(type, agent.events(*EVENTS))) == EVENTS


def test_a_database_that_cannot_be_read_does_not_cost_the_recovery_text(project, database):
    database.write_text("Not a database." * 100)
    agent = Agent(project)
    agent.client = "opencode"
    agent.send("UserPromptSubmit", prompt="Mend the tax.", prompt_id="m1")
    assert "«Mend the tax.»" in agent.compact()
