"""Holds all that is known of gemini-cli.

It drops old tool results unannounced, and tells a server neither the call nor the session.
"""

from sidecar.capture.payloads import Payload, text
from sidecar.clients.contract import Client


def _has_sent(payload: Payload) -> bool | None:
    """`gemini hooks migrate` copies Claude Code's hooks with their commands."""
    return "/.gemini/tmp/" in text(payload, "transcript_path").replace("\\", "/") or None


CLIENT = Client(
    "gemini-cli",
    has_transcript=True,
    has_history=True,
    has_sent=_has_sent,
    hides_subagents=True,
    server_tool_mark="mcp_",
    added_arguments=("wait_for_previous",),
    shell_session_variable="GEMINI_SESSION_ID",
    instruction_files=("GEMINI.md",),
)
