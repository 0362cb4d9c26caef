"""Holds all that is known of gemini-cli.

It drops old tool results unannounced, and tells a server neither the call nor the session.
"""

from sidecar.clients.contract import Client

CLIENT = Client(
    "gemini-cli",
    has_transcript=True,
    has_history=True,
    hides_subagents=True,
    added_arguments=("wait_for_previous",),
    shell_session_variable="GEMINI_SESSION_ID",
    instruction_files=("GEMINI.md",),
)
