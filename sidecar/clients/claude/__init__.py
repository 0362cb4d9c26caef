"""Holds all that is known of Claude Code."""

from sidecar.clients.contract import Client

CLIENT = Client(
    "Claude Code",
    has_transcript=True,
    has_history=True,
    keeps_results=True,
    call_id_field="claudecode/toolUseId",
    server_session_variable="CLAUDE_CODE_SESSION_ID",
    shell_session_variable="CLAUDE_CODE_SESSION_ID",
    plugin_variable="CLAUDE_PLUGIN_ROOT",
    instruction_files=("CLAUDE.md", "CLAUDE.local.md"),
)
