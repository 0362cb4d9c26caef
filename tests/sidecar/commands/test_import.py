import json
import os
import re
from hashlib import sha256
from pathlib import Path

import pytest

from sidecar.capture.transcripts.importing import import_session
from sidecar.capture.transcripts.stored import StoredSession
from sidecar.clients.claude.transcript import ClaudeReader
from store.project import find_project
from store.sessions.events import Edited, Prompted, Replied, SessionKey
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude, let_the_clock_tick
from tests.support.commands import sidecar
from tests.support.projects import git, make_project
from tests.support.transcripts import ClaudeTranscript, CodexTranscript, GeminiTranscript

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("SIDECAR_RETENTION_DAYS", "0")
    return make_project(tmp_path / "shop", "--- cart.py\ndef total(items):\n    return sum(items)\n")


def claude_log(root, session_id="c1"):
    folder = Path.home() / ".claude/projects" / re.sub(r"\W|_", "-", str(root))
    return ClaudeTranscript(folder / f"{session_id}.jsonl", root)


def rounded(root, session_id="c1"):
    log = claude_log(root, session_id)
    log.prompt("Round the total")
    log.edit("cart.py", "sum(items)", "round(sum(items))", "def total(items):\n    return sum(items)\n")
    log.say("The total is rounded now.")
    return log


def run_import(project, *arguments):
    result = sidecar("import", *arguments, "--root", project.root)
    assert result.exit_code == 0, result.output
    return result.output


def events(project, session_id="c1", *kinds, agent=""):
    with Journal(project) as journal:
        found = [event for entry in journal.entries(SessionKey(session_id, agent)) for event in entry.events]
    return [event for event in found if not kinds or isinstance(event, kinds)]


def clients(project):
    with Journal(project) as journal:
        return {info.key.session_id: info.client for info in journal.sessions()}


def test_each_clients_sessions_of_this_repository_are_taken_and_no_others(project, tmp_path):
    rounded(project.root)
    rounded(make_project(tmp_path / "shop-two", "--- cart.py\n").root, "neighbour")
    rounded(make_project(Path(project.root, "vendor"), "--- cart.py\n").root, "nested")
    for name, folder, source in (
        ("x1", project.root, "cli"),
        ("x2", tmp_path, "cli"),
        ("x3", project.root, {"subagent": {}}),
    ):
        codex = CodexTranscript(Path.home() / f".codex/sessions/2026/01/01/rollout-{name}.jsonl", folder)
        codex.write(type="session_meta", payload={"id": name, "cwd": str(folder), "source": source})
        codex.prompt("Add a discount")
    for name, folder in (("g1", "shop"), ("g2", sha256(project.root.encode()).hexdigest()), ("g3", "other")):
        gemini = GeminiTranscript(Path.home() / f".gemini/tmp/{folder}/chats/session-{name}.jsonl", project.root)
        gemini.write(sessionId=name, projectHash="0")
        gemini.prompt("Add a tax")
    (Path.home() / ".gemini/tmp/shop/.project_root").write_text(project.root)
    assert run_import(project, "codex").startswith("Imported 1 session.")
    assert run_import(project).startswith("Imported 3 sessions.\nSkipped 1 imported before.")
    assert clients(project) == {"c1": "claude", "x1": "codex", "g1": "gemini", "g2": "gemini"}
    assert [(edit.path, edit.symbols[0].key) for edit in events(project, "c1", Edited)] == [("cart.py", "total")]
    assert events(project, "c1", Replied) == [Replied("The total is rounded now.")]


def test_work_trees_count_with_their_own_paths_even_when_they_are_gone(project, tmp_path):
    git(project.root, "worktree", "add", "-q", str(tmp_path / "linked"))
    rounded(tmp_path / "linked", "linked")
    rounded(Path(project.root, ".claude/worktrees/fix"), "removed")
    rounded(tmp_path / "unknown", "unknown")
    run_import(project)
    assert {name: events(project, name, Edited)[0].path for name in clients(project)} == {
        "linked": "cart.py",
        "removed": "cart.py",
    }


def test_a_second_import_adds_nothing_and_a_grown_transcript_only_its_new_part(project):
    log = rounded(project.root)
    run_import(project)
    first = events(project)
    os.utime(log.path, (1, 1))
    assert run_import(project) == "Imported 0 sessions.\nSkipped 1 imported before.\n"
    log.prompt("Round the total")
    log.say("It already is.")
    assert run_import(project).startswith("Imported 0 sessions, and the new part of 1 more.")
    assert events(project)[: len(first)] == first
    assert [event.text for event in events(project, "c1", Prompted, Replied)][2:] == [
        "Round the total",
        "It already is.",
    ]


def test_a_session_that_hooks_recorded_is_left_alone(project):
    rounded(project.root)
    Claude(project, "c1").prompt("Round the total")
    before = events(project)
    assert "Skipped 1 already recorded by the hooks." in run_import(project)
    assert events(project) == before


def test_hooks_go_on_where_the_import_ended(project):
    log = rounded(project.root)
    run_import(project)
    log.prompt("Now add a discount")
    Claude(project, "c1").send("SessionStart", source="resume", transcript_path=str(log.path))
    said = [event.text for event in events(project, "c1", Prompted, Replied)]
    assert said == ["Round the total", "The total is rounded now.", "Now add a discount"]


def test_a_subagents_edits_count_for_its_parent(project):
    log = claude_log(project.root)
    log.prompt("Have the total rounded")
    helper = ClaudeTranscript(log.path.with_suffix("") / "subagents/agent-a1.jsonl", project.root)
    helper.prompt("Round the total")
    helper.edit("cart.py", "sum(items)", "round(sum(items))")
    run_import(project)
    assert [edit.agent for edit in events(project, "c1", Edited)] == ["a1"]
    assert events(project, "c1", Prompted, agent="a1") == [Prompted("Round the total", delegated=True)]


@pytest.mark.parametrize("what", [["--session", "c1"], ["--project", "--yes"]])
def test_what_was_forgotten_does_not_come_back(project, what):
    log = rounded(project.root)
    run_import(project)
    assert sidecar("forget", *what, "--root", project.root).exit_code == 0
    assert "Skipped 1 erased by `sidecar forget`." in run_import(project)
    assert clients(project) == {}
    log.add("user", "Something new", timestamp="2999-01-01T00:00:00Z")
    run_import(project)
    assert events(project) == [Prompted("Something new")]


def test_secrets_are_not_stored(project):
    log = claude_log(project.root)
    log.prompt(f"Deploy with {SECRET}")
    log.run(f"deploy --token {SECRET}", f"bad token {SECRET}")
    log.say(f"The token {SECRET} was refused.")
    run_import(project)
    assert len(events(project)) >= 3
    assert [f for f in Path(project.home).rglob("*") if f.is_file() and SECRET.encode() in f.read_bytes()] == []


def test_it_says_what_was_damaged_empty_or_too_old(project, monkeypatch):
    torn = rounded(project.root)
    torn.path.write_text("{not json\n" + torn.path.read_text())
    (ruined := claude_log(project.root, "ruined").path).write_bytes(b"\0\xff\n")
    claude_log(project.root, "empty")
    assert run_import(project).splitlines()[:5] == [
        "Imported 1 session.",
        "Skipped 1 without a conversation.",
        "Skipped 1 damaged or unreadable.",
        f"  {ruined}",
        "Left out 1 damaged line of the others.",
    ]
    rounded(project.root, "old")
    monkeypatch.setenv("SIDECAR_RETENTION_DAYS", "1")
    assert "Skipped 1 older than the retention time" in run_import(project)
    assert list(clients(project)) == ["c1"]


def test_nothing_is_stored_when_nothing_is_found(project):
    assert run_import(project) == f"No client has kept a session of {project.root}.\n"
    assert not os.path.exists(project.journal_path)


def test_a_client_may_give_records_in_place_of_a_file(project):
    log = rounded(project.root)

    def taken(modified):
        fields = [None, *map(json.loads, log.path.read_text().splitlines())]
        stored = StoredSession("c1", project.root, "history.db", ClaudeReader, lambda: fields, modified)
        with Journal(project) as journal:
            return import_session(journal, "claude", stored)

    assert [taken(1.0), taken(1.0), taken(2.0)] == [("imported", 1), ("known", 0), ("known", 1)]
    log.prompt("Now add a discount")
    assert taken(3.0).verdict == "extended"
    assert len(events(project, "c1", Prompted)) == 2


def test_install_mentions_it():
    assert "`sidecar import`" in sidecar("install", "claude").output


@pytest.mark.parametrize("has_stranger", [False, True])
def test_sessions_from_before_a_move_go_to_the_moved_repository_or_to_none(project, tmp_path, has_stranger):
    sidecar("memory", "add", "Totals are whole.", "--root", project.root)
    rounded(project.root)
    let_the_clock_tick(tmp_path)
    os.rename(project.root, tmp_path / "moved")
    if has_stranger:
        stranger = make_project(project.root, "--- blog.py\n")
        rounded(stranger.root, "later")
        run_import(stranger)
        assert list(clients(stranger)) == ["later"]
    moved = find_project(str(tmp_path / "moved"))
    run_import(moved)
    assert [event.path for event in events(moved, "c1", Edited)] == ([] if has_stranger else ["cart.py"])
    assert "later" not in clients(moved)
