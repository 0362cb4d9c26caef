"""A journal, notes and settings that the released version wrote open whole.

`state/` holds what commit a571181 stored while its hooks, server and commands ran on a small made-up project. The
journal is an SQL dump, and `memory.json` and `sessions.json` are what that version printed. Do not edit these files:
users have such data. The tests look for facts in the recovery text, and not for its wording.
"""

import hashlib
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from store.sessions import timeline
from store.sessions.events import Prompted, SessionKey
from store.sessions.session import Session
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal
from store.sessions.storage.repair import journal_problems
from store.settings import read_settings
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import make_project, write_files

STATE = Path(__file__).with_name("state")
RECORDED_ROOT = "/tmp/example/shop"
EVENT_KINDS = set(
    "Started Compacted Rewound Prompted Stated Read Edited EditedElsewhere Reshaped Searched Ran Planned Queried "
    "Surveyed Recovered Hinted CaughtUp".split()
)
FACTS = {
    "claude-tax": [
        "Make with_tax take the country, so that the cart total is right in France.",
        "pricing.py",
        "countries.py",
        "plans/tax.md",
        "shop/cart.py:9",
        "Pass the country from the cart",
        "Prices are whole cents, never floats.",
        "The tax rate follows the buyer's country.",
    ],
    "claude-rewound": [
        "Explain how a receipt is rounded.",
        "List the callers of in_euros instead.",
        "keep the rounding in in_euros",
        "formatting with floats",
        "Only the receipt function calls in_euros",
    ],
    "gemini-stock": ["Refuse to reserve an item that is sold out.", "shop/stock.py"],
    "codex-receipt": [
        "Say Summe on the receipt, für die Kundschaft.",
        "shop/receipt.py",
        "Also print the date on every receipt.",  # This prompt waits in the spool.
    ],
}


def stored(name):
    return (STATE / name).read_text(encoding="utf-8")


def released_key(path):
    """Names a project's state folder as the released version did, whatever today's does."""
    return hashlib.sha1(os.fsencode(os.path.normcase(path))).hexdigest()[:16]


def released_rows(query):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(stored("journal.sql"))
        return connection.execute(query).fetchall()


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The project and its state as the released version left them, with this folder in the place of its root."""
    project = make_project(tmp_path / "shop", stored("committed-files.txt"))
    write_files(project.root, stored("edited-files.txt"))
    key = released_key(project.root)
    folder = Path(project.home, "projects", key)
    (folder / "spool").mkdir(parents=True)
    Path(project.home, "settings.conf").write_text(stored("user-settings.conf"), encoding="utf-8")
    (folder / "settings.conf").write_text(stored("project-settings.conf"), encoding="utf-8")
    with closing(sqlite3.connect(folder / "journal.db")) as connection, connection:
        connection.executescript(stored("journal.sql").replace(released_key(RECORDED_ROOT), key))
        for table in ("entries", "sessions", "calls"):
            connection.execute(f"UPDATE {table} SET root = ? WHERE root = ?", (project.root, RECORDED_ROOT))
    for file in (STATE / "spool").iterdir():
        row = file.read_text(encoding="ascii").replace(json.dumps(RECORDED_ROOT), json.dumps(project.root))
        (folder / "spool" / file.name).write_text(row, encoding="ascii")
    monkeypatch.chdir(project.root)
    return project


def printed(*arguments):
    result = sidecar(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def summary_of(session_id):
    return printed("summary", "--session", session_id)["summary"]


def section(text, heading):
    return text.partition(f"\n## {heading}")[2].partition("\n## ")[0]


def cut_to(value, released):
    """Drops the fields that later versions have added at the end of a record."""
    if not isinstance(value, tuple):
        return value
    assert hasattr(value, "_fields") or len(value) == len(released)
    return [cut_to(item, old) for item, old in zip(value, released, strict=False)]


def test_every_stored_and_spooled_event_is_read_with_all_its_fields(project):
    spooled = [json.loads(file.read_bytes()) for file in sorted((STATE / "spool").iterdir())]
    rows = released_rows("SELECT session_id, agent_id, events FROM entries ORDER BY id")
    rows += [(row["session_id"], row["agent_id"], row["events"]) for row in spooled]
    released = {}
    for session_id, agent_id, events in rows:
        released.setdefault(SessionKey(session_id, agent_id), []).extend(json.loads(events))
    assert {kind for events in released.values() for kind, *_ in events} == EVENT_KINDS
    with Journal(project) as journal:
        assert {info.key for info in journal.sessions()} == released.keys()
        for key, events in released.items():
            today = [event for entry in journal.entries(key) for event in entry.events]
            pairs = zip(today, events, strict=True)
            assert [[type(event).__name__, *cut_to(event, old[1:])] for event, old in pairs] == events
    assert journal_problems(project) == []


def test_a_stored_checkpoint_is_refused_or_gives_the_session_that_its_events_give(project):
    """If this fails, a part has changed what it keeps: raise `VERSION` in store/sessions/session.py."""
    checkpoints = released_rows("SELECT session_id, agent_id, entry, state FROM checkpoints")
    assert len(checkpoints) == len(FACTS)
    with Journal(project) as journal:
        for session_id, agent_id, last, state in checkpoints:
            numbered = journal.run(operations.numbered_entries(SessionKey(session_id, agent_id), 0))
            afresh = timeline.fold((entry.at, entry.events) for number, entry in numbered if number <= last)
            restored = Session.restore(state)
            assert restored is None or restored.snapshot() == afresh.snapshot()


def test_the_marks_are_kept(project):
    marks = released_rows("SELECT session_id, agent_id, name, value FROM marks")
    assert {"transcript", "summaries"} <= {name for _, _, name, _ in marks}
    with Journal(project) as journal:
        for session_id, agent_id, name, value in marks:
            assert journal.mark(SessionKey(session_id, agent_id), name) == json.loads(value)


@pytest.mark.parametrize("session_id", FACTS)
def test_the_summary_of_each_session_holds_its_facts(project, session_id):
    summary = summary_of(session_id)
    assert [fact for fact in FACTS[session_id] if fact not in summary] == []
    assert "Dutch" not in summary  # That turn was rewound.


def test_the_rule_and_the_failure_stand_under_their_headings(project):
    summary = summary_of("claude-tax")
    assert "Never edit shop/receipt.py." in section(summary, "Standing rules")
    assert "tests/test_cart.py" in section(summary, "Still failing")


def test_the_sessions_are_listed_with_the_figures_that_the_release_gave(project):
    today = {session["session_id"]: session for session in printed("sessions")}
    released = json.loads(stored("sessions.json"))
    assert today.keys() == FACTS.keys()
    for old in released:
        new = today[old["session_id"]]
        assert new.keys() >= old.keys()
        # Which request gives a session its title is a matter of wording.
        assert any(fact.split()[0] in new["request"] for fact in FACTS[old["session_id"]])
        exact = ["client", "files_read", "files_edited", "hints", "suggested", "followed"]
        assert [new[name] for name in exact] == [old[name] for name in exact]
        assert new["tokens"].items() >= old["tokens"].items()
        assert [new["started"], new["updated"]] == pytest.approx([old["started"], old["updated"]], abs=0.001, rel=0)


def test_the_notes_are_listed_as_the_release_listed_them(project):
    today = {note["id"]: note for note in printed("memory", "--all")}
    released = json.loads(stored("memory.json"))
    assert {note["kind"] for note in released} == {"decision", "constraint", "lesson", "test", "fix", "task"}
    assert len(today) == len(released)
    for old in released:
        new = today[old["id"]]
        assert new.keys() >= old.keys()
        del old["created"], old["confirmed"]  # These are dates in the local time zone.
        assert {name: new[name] for name in old} == old


def test_the_settings_of_the_user_and_of_the_project_apply(project):
    settings, problems = read_settings(project)
    assert problems == []
    assert (settings.hint_tokens, settings.session_hint_tokens) == (200, 1800)
    assert (settings.retention_days, settings.summary_tokens) == (0, 1900)


def test_a_released_session_goes_on_and_new_notes_follow_the_old(project):
    agent = Claude(project, "claude-tax")
    agent.send("UserPromptSubmit", prompt="Now add the rate for Spain as well.", prompt_id="after-the-upgrade")
    recovery = agent.compact()
    assert "Now add the rate for Spain as well." in recovery
    assert "Never edit shop/receipt.py." in recovery
    assert len(agent.events(Prompted)) == 2
    assert sidecar("memory", "add", "Spain has several rates.").exit_code == 0
    [added] = [note for note in printed("memory") if note["text"] == "Spain has several rates."]
    assert added["id"] > max(note["id"] for note in json.loads(stored("memory.json")))
