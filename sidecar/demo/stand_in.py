"""Stands in for Claude Code: it really reads, edits and runs, and tells our hook and server what that client would.

Each method returns what the model would be given by us.
"""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

from mcp import Client, StdioServerParameters, stdio_client
from mcp_types import TextContent

from sidecar import SERVER_NAME
from sidecar.install.entries import this_program

SESSION_ID = "demo"
FOREIGN_VARIABLES = ("SIDECAR_", "CLAUDE", "GEMINI_", "CODEX_", "GIT_", "PYTHONPATH")
"""The demo must neither join nor be changed by the session and settings of whoever runs it."""


@asynccontextmanager
async def stand_in(root: Path, home: Path) -> AsyncIterator["StandIn"]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_VARIABLES)}
    environment["SIDECAR_HOME"] = str(home)
    python, *arguments = this_program()
    subprocess.run([*this_program(), "index"], cwd=root, env=environment, capture_output=True, check=True)
    server = StdioServerParameters(command=python, args=[*arguments, "serve"], env=environment, cwd=root)
    async with Client(stdio_client(server, errlog=sys.__stderr__ or sys.stderr)) as mcp:
        yield StandIn(root, environment, mcp)


class StandIn:
    def __init__(self, root: Path, environment: dict[str, str], server: Client) -> None:
        self._root = root
        self._environment = environment
        self._server = server
        self._calls = count(1)

    def start(self, source: str) -> str:
        return self._hook("SessionStart", source=source)

    def prompt(self, text: str) -> str:
        return self._hook("UserPromptSubmit", prompt=text)

    def read(self, path: str) -> str:
        return self._tool_hook("PostToolUse", "Read", {"file_path": str(self._root / path)})

    def edit(self, path: str, old: str, new: str) -> str:
        file = self._root / path
        original = file.read_text(encoding="utf-8")
        file.write_bytes(original.replace(old, new).encode())
        arguments = {"file_path": str(file), "old_string": old, "new_string": new}
        return self._tool_hook("PostToolUse", "Edit", arguments, tool_response={"originalFile": original})

    def python(self, arguments: str) -> str:
        done = self._run([sys.executable, "-B", *shlex.split(arguments)])
        command = {"command": f"python {arguments}"}
        if done.returncode:
            error = f"Exit code {done.returncode}\n{done.stdout}{done.stderr}"
            return self._tool_hook("PostToolUseFailure", "Bash", command, error=error)
        return self._tool_hook("PostToolUse", "Bash", command, tool_response={"stdout": done.stdout + done.stderr})

    def stop(self, answer: str, *, continued: bool = False) -> str:
        """Ends the turn. If the model is told nothing, this returns what the user is shown."""
        return self._hook("Stop", last_assistant_message=answer, stop_hook_active=continued)

    async def ask(self, tool: str, **arguments: str) -> str:
        self._tool_hook("PreToolUse", f"mcp__{SERVER_NAME}__{tool}", arguments)
        result = await self._server.call_tool(tool, arguments)
        return "\n".join(block.text for block in result.content if isinstance(block, TextContent))

    def _tool_hook(self, event: str, tool: str, arguments: dict[str, str], **fields: object) -> str:
        return self._hook(
            event, tool_name=tool, tool_input=arguments, tool_use_id=f"call-{next(self._calls)}", **fields
        )

    def _hook(self, event: str, **fields: object) -> str:
        payload = {"session_id": SESSION_ID, "cwd": str(self._root), "hook_event_name": event, **fields}
        reply = self._run([*this_program(), "hook", "claude"], json.dumps(payload)).stdout
        output = json.loads(reply or "{}")
        return str(output.get("hookSpecificOutput", {}).get("additionalContext") or output.get("systemMessage", ""))

    def _run(self, command: list[str], given: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, input=given, cwd=self._root, env=self._environment, capture_output=True, encoding="utf-8"
        )
