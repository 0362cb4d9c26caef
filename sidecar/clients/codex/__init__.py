"""Holds all that is known of Codex."""

from sidecar.capture.payloads import Payload, text
from sidecar.clients.contract import Client


def _has_sent(payload: Payload) -> bool | None:
    """Codex can load a Claude Code plugin, and then runs that client's hooks."""
    name = text(payload, "transcript_path").replace("\\", "/").rpartition("/")[2]
    return name.startswith("rollout-") or (not name and "turn_id" in payload) or None


CLIENT = Client(
    "Codex",
    has_transcript=True,
    has_history=True,
    has_sent=_has_sent,
    keeps_results=True,
    limits_context=True,
    server_tool_mark="mcp__",
    call_id_field="callId",
    session_id_field="sessionId",
    shell_session_variable="CODEX_THREAD_ID",
    plugin_variable="CLAUDE_PLUGIN_ROOT",
    instruction_files=("AGENTS.md",),
)
