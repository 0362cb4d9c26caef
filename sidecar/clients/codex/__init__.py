"""Holds all that is known of Codex."""

from sidecar.clients.contract import Client

CLIENT = Client(
    "Codex",
    has_transcript=True,
    has_history=True,
    keeps_results=True,
    call_id_field="callId",
    session_id_field="sessionId",
    shell_session_variable="CODEX_THREAD_ID",
    plugin_variable="CLAUDE_PLUGIN_ROOT",
    instruction_files=("AGENTS.md",),
)
