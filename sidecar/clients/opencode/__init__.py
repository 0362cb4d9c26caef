"""Holds all that is known of OpenCode.

It has no command hooks, so `plugin.js` runs inside it and calls ours. It tells a server neither the call nor the
session, and it can be set to drop old tool results unannounced.
"""

from sidecar.clients.contract import Client

CLIENT = Client(
    "OpenCode",
    has_transcript=True,
    has_history=True,
    looks_up_sessions=True,
    server_tool_mark="_",
    shell_session_variable="OPENCODE_SESSION_ID",
    instruction_files=("AGENTS.md",),
)
