import json
import os
from pathlib import Path

import pytest

from sidecar.capture.transcripts.catchup import TranscriptFile, catch_up
from sidecar.clients.claude.transcript import READER
from sidecar.clients.table import client_setup
from sidecar.state.failures import log_failure
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.indexing import refresh
from tests.support.projects import make_project, write_files


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = make_project(tmp_path, "--- a.py\ndef f(): pass\n")
    monkeypatch.chdir(tmp_path)
    sidecar("install", "claude")
    refresh(project)
    Claude(project).prompt("Look at f")
    return project


def problems():
    result = sidecar("doctor", "--json")
    found = [finding["text"] for finding in json.loads(result.output) if finding["level"] == "problem"]
    assert result.exit_code == bool(found)
    return found


def change_settings(change):
    path = Path(client_setup("claude", None).paths.hooks)
    settings = json.loads(path.read_text(encoding="utf-8"))
    change(settings)
    path.write_text(json.dumps(settings), encoding="utf-8")


def install_from_elsewhere(_):
    setup = client_setup("claude", None)
    setup.install(["/deleted/bin/sidecar"])
    setup.save()


def test_a_sound_set_up_is_described_and_left_as_it_is(project, scratch_home):
    before = (scratch_home / ".claude/settings.json").read_bytes()
    output = sidecar("doctor").output
    assert "1 session; the latest: claude" in output
    assert output.endswith("All is well.\n")
    assert (scratch_home / ".claude/settings.json").read_bytes() == before


def test_an_earlier_versions_hooks_are_no_problem_and_the_upgrade_is_named(project):
    change_settings(lambda settings: settings["hooks"].pop("Stop"))
    assert problems() == []
    assert "lack what this version adds. Run `sidecar install claude`." in sidecar("doctor").output


@pytest.mark.parametrize(
    ("fault", "cause", "remedy"),
    [
        (lambda _: sidecar("uninstall", "claude"), "No client is set up", ["install", "claude"]),
        (install_from_elsewhere, "/deleted/bin/sidecar, which is gone", ["install", "claude"]),
        (lambda _: os.remove(client_setup("claude", None).paths.server), "server is missing", ["install", "claude"]),
        (lambda _: change_settings(lambda s: s["hooks"].pop("SessionStart")), "out of date", ["install", "claude"]),
        (lambda project: Path(project.index_path).write_bytes(b"x" * 9000), "damaged", ["index"]),
    ],
)
def test_a_fault_is_named_and_its_remedy_mends_it(project, fault, cause, remedy):
    fault(project)
    (problem,) = problems()
    assert cause in problem
    assert f"`sidecar {' '.join(remedy)}" in problem
    sidecar(*remedy)
    assert problems() == []


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda _: change_settings(lambda s: s.update(disableAllHooks=True)), "`disableAllHooks` in"),
        (lambda _: Path(client_setup("claude", None).paths.hooks).write_text("{", encoding="utf-8"), "does not parse"),
        (
            lambda project: Path(project.home, "settings.conf").write_text("hints = loud", encoding="utf-8"),
            "line 1: hints must be",
        ),
        (lambda project: Path(project.journal_path).write_bytes(b"x" * 9000), "set aside"),
        (lambda project: log_failure(project.home, "hook failed", error="no room"), "hook failed (no room)"),
    ],
)
def test_a_fault_that_needs_the_user_is_named(project, fault, cause):
    fault(project)
    (problem,) = problems()
    assert cause in problem


@pytest.mark.parametrize(
    ("client", "route", "value"),
    [
        ("claude", "disabledMcpjsonServers", ["sidecar"]),
        ("copilot", "disableAllHooks", True),
        ("gemini", "hooksConfig.disabled", ["sidecar"]),
        ("gemini", "mcp.excluded", ["sidecar"]),
        ("gemini", "mcp.allowed", ["other"]),
        ("codex", "mcp_servers.sidecar.enabled", False),
    ],
)
def test_a_switch_that_turns_us_off_is_named(project, client, route, value):
    sidecar("install", client)
    setup = client_setup(client, None)
    (setup.server_file if client == "codex" else setup.hooks_file).put(route.split("."), value)
    setup.save()
    (problem,) = problems()
    assert problem.startswith(f"`{route}` in ")


def test_unreadable_lines_of_a_transcript_are_counted(project, tmp_path):
    transcript = tmp_path / "session.jsonl"
    transcript.write_text('{"type": "us\n{"type"\n{}\n')
    with Journal(project) as journal:
        catch_up(journal, journal.sessions()[0].key, TranscriptFile(str(transcript), "claude", READER))
    assert "2 damaged lines" in sidecar("doctor").output
    assert problems() == []


def test_a_manifest_that_does_not_parse_is_named_with_its_line(project):
    write_files(
        project.root,
        """
        --- tsconfig.json
        { /* two
        lines */ "a": 1
        "b": 2 }
        --- Cargo.toml
        [package
        --- package.json
        {"name": "sound",} // by our reading
        --- tests/package.json
        {
        """,
    )
    refresh(project)
    rust, node = (line for line in sidecar("doctor").output.splitlines() if " manifests " in line)
    assert "Cargo.toml" in rust and "line 1" in rust
    assert "tsconfig.json" in node and "line 3" in node
    assert problems() == []
