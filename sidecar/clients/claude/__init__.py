"""Holds all that is known of Claude Code. Several other agents run its hooks, with payloads that only resemble its."""

import os

from sidecar.capture.payloads import Payload, record, text
from sidecar.clients.contract import Client

_OTHERS_TRANSCRIPTS = ("/.qwen/", "/.factory/", "/.cursor/", "/.gemini/", "/rollout-", "/GitHub.copilot-chat/")
_OWN_FIELDS = ("prompt_id", "context_window", "effort", "duration_ms")
_OTHERS_FIELDS = ("tool_result", "conversation_id", "cursor_version", "workspace_roots", "turn_id")
_OTHERS_VARIABLES = ("FACTORY_PROJECT_DIR", "QWEN_PROJECT_DIR")


def _has_sent(payload: Payload) -> bool | None:
    """Turns a payload away only for another agent's mark, and never for a field that it lacks or one that is new."""
    transcript = text(payload, "transcript_path").replace("\\", "/")
    if "/.claude/projects/" in transcript or os.environ.get("CLAUDE_CODE_SESSION_ID") == text(payload, "session_id"):
        return True
    if any(folder in transcript for folder in _OTHERS_TRANSCRIPTS) or any(name in payload for name in _OTHERS_FIELDS):
        return False
    response = record(payload, "tool_response")
    if any(name in payload for name in _OWN_FIELDS) or (response and "llmContent" not in response):
        return None
    return False if "timestamp" in payload or any(name in os.environ for name in _OTHERS_VARIABLES) else None


CLIENT = Client(
    "Claude Code",
    has_transcript=True,
    has_history=True,
    has_sent=_has_sent,
    keeps_results=True,
    limits_context=True,
    server_tool_mark="mcp__",
    call_id_field="claudecode/toolUseId",
    server_session_variable="CLAUDE_CODE_SESSION_ID",
    shell_session_variable="CLAUDE_CODE_SESSION_ID",
    plugin_variable="CLAUDE_PLUGIN_ROOT",
    instruction_files=("CLAUDE.md", "CLAUDE.local.md"),
)
