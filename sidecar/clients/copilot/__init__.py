"""Holds all that is known of GitHub Copilot CLI.

It tells a server neither the call nor the session, and leaves no trace of a rewind. It also runs a project's Claude
Code hooks, and VS Code runs its own, so a payload's sender has to be recognised.
"""

import os

from sidecar.capture.payloads import Payload, text
from sidecar.clients.contract import Client

TRANSCRIPT_NAME = "events.jsonl"
_OTHERS_FIELDS = ("tool_use_id", "tool_response", "prompt_id", "conversation_id", "cursor_version")


def home() -> str:
    """Returns the folder of the client's configuration and sessions."""
    return os.environ.get("COPILOT_HOME") or os.path.join(os.path.expanduser("~"), ".copilot")


def session_folder(session_id: str) -> str:
    return os.path.join(home(), "session-state", session_id)


def _has_sent(payload: Payload) -> bool | None:
    """VS Code's payloads are the nearest: they have a `timestamp` too, but name another transcript, and each call."""
    if "tool_result" in payload and "tool_response" not in payload:
        return True
    transcript = text(payload, "transcript_path", "transcriptPath")
    if any(name in payload for name in _OTHERS_FIELDS) or not (transcript or TRANSCRIPT_NAME).endswith(TRANSCRIPT_NAME):
        return False
    if "extensionHost" in os.environ.get("VSCODE_ESM_ENTRYPOINT", ""):  # It may be either, and ours keeps a folder.
        return os.path.isdir(session_folder(text(payload, "parent_agent_id", "session_id", "sessionId")))
    return True if "timestamp" in payload else None


CLIENT = Client(
    "Copilot CLI",
    has_transcript=True,
    has_history=True,
    has_sent=_has_sent,
    recovers_late=True,
    nests_subagents=True,
    limits_context=True,
    server_tool_mark="-",
    server_session_variable="COPILOT_AGENT_SESSION_ID",
    shell_session_variable="COPILOT_AGENT_SESSION_ID",
    instruction_files=("AGENTS.md", "copilot-instructions.md"),
)
