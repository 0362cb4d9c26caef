"""Other agents run the hooks that were installed for Claude Code, and VS Code runs Copilot CLI's too."""

import json
import time
from pathlib import Path

import pytest

from sidecar.clients.table import sender_of
from sidecar.hook.process import HookRun
from store.sessions.events import Compacted, Prompted, Ran
from store.sessions.storage.journal import Journal
from tests.support.projects import make_project

PROMPT = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "Round the total."}
COMMAND = {"hook_event_name": "PostToolUse", "session_id": "s1", "tool_name": "Bash", "tool_input": {"command": "make"}}
STAMP = {"timestamp": "2026-01-01T10:00:00.000Z"}
UNKNOWN = {
    "cursor": {"conversation_id": "s1", "cursor_version": "3", "workspace_roots": ["/p"], "transcript_path": None},
    "vscode": STAMP | {"transcript_path": "/home/dev/.config/Code/User/workspaceStorage/1/transcripts/s1.jsonl"},
    "qwen": STAMP | {"transcript_path": "/home/dev/.qwen/projects/-p/chats/s1.jsonl", "permission_mode": "default"},
    "droid": {"transcript_path": "C:\\Users\\dev\\.factory\\sessions\\-p\\s1.jsonl", "permission_mode": "off"},
}


def captured(client):
    return list(map(json.loads, (Path(__file__).parent / f"{client}.jsonl").read_text("utf-8").splitlines()))


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, "--- app.py\ndef add(a, b):\n    return a - b\n")


def send(project, payload, client, installation=""):
    data = json.dumps({"cwd": project.root} | payload).replace("/home/dev/project", json.dumps(project.root)[1:-1])
    return HookRun(time.time()).respond(client, data.encode, installation)


def journalled(project):
    with Journal(project) as journal:
        return [entry for info in journal.sessions() for entry in journal.entries(info.key)]


@pytest.mark.parametrize("client", ["claude", "codex", "copilot", "gemini"])
def test_a_known_client_is_recognised_in_its_own_hook_and_in_claude_codes(client):
    assert {sender_of(payload, hook) for payload in captured(client) for hook in ("claude", client)} == {client}


@pytest.mark.parametrize("hooks", [["claude"], ["claude", "copilot"], ["copilot", "claude"], ["copilot", "copilot"]])
def test_copilot_is_recorded_and_answered_as_itself_once(project, hooks):
    replies = [send(project, payload, hook) for payload in captured("copilot")[:9] for hook in hooks]
    replies += [send(project, captured("copilot")[2] | STAMP, hook) for hook in hooks]
    events = [event for entry in journalled(project) for event in entry.events]
    assert {entry.client for entry in journalled(project)} - {""} == {"copilot"}
    assert [event.exit_code for event in events if isinstance(event, Ran)] == [3]
    assert [type(event) for event in events if isinstance(event, Prompted | Compacted)] == [Prompted, Compacted]
    assert (
        sum("# Where this session stands" in json.loads(each).get("additionalContext", "") for each in replies if each)
        == 1
    )


@pytest.mark.parametrize("hook", ["claude", "copilot"])
@pytest.mark.parametrize("sender", UNKNOWN)
def test_nothing_is_recorded_or_said_for_an_agent_that_we_do_not_know(project, sender, hook):
    payloads = [PROMPT, COMMAND | {"tool_response": "make: *** Error 2", "tool_use_id": "1"}]
    assert [send(project, payload | UNKNOWN[sender], hook) for payload in payloads] == ["", ""]
    assert journalled(project) == []


@pytest.mark.parametrize(
    "payload",
    [
        PROMPT,
        COMMAND,
        PROMPT | {"transcript_path": "/somewhere/else.jsonl", "a_new_field": 1},
        PROMPT | STAMP | {"prompt_id": "1"},
        PROMPT | STAMP | {"turn_id": "1", "transcript_path": "/home/dev/.claude/projects/-p/s1.jsonl"},
        COMMAND | STAMP | {"tool_response": {"stdout": ""}},
    ],
)
def test_a_claude_code_payload_may_lack_fields_and_gain_them_also_when_run_from_another_agent(payload, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    assert sender_of(payload, "claude") == "claude"


@pytest.mark.parametrize("hook", ["claude", "copilot"])
def test_a_prompt_from_inside_vs_code_is_copilots_only_if_copilot_keeps_that_session(monkeypatch, hook):
    monkeypatch.setenv("VSCODE_ESM_ENTRYPOINT", "vs/workbench/api/node/extensionHostProcess")
    assert sender_of(PROMPT | STAMP, hook) == ""
    Path.home().joinpath(".copilot/session-state/s1").mkdir(parents=True)
    assert sender_of(PROMPT | STAMP, hook) == "copilot"
