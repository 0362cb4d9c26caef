"""Follows the tool calls of a Codex rollout to their ends, and gives each in the form in which a hook sees it.

A command can end in four places: the output of its call, that of a later `write_stdin`, a `CommandExecution` item, or,
in code mode before those items existed, whatever the model's script printed.
"""

import json
from collections.abc import Iterator
from urllib.parse import unquote

from sidecar.capture.payloads import Payload, ToolCall, items, number, record, text
from sidecar.capture.transcripts.reader import joined_text
from sidecar.clients.codex.shell import SHELL_TOOL, ShellResult, result_in

SHELL_TOOLS = ("exec_command", "shell", "shell_command")
MAX_OUTPUT = 300_000
"""Characters that are kept of a command that is still running."""

_RUNNING = "running"
_CHANGES = {"add": "Add", "delete": "Delete"}

Ended = tuple[str, ToolCall]
"""A call with its id."""


class CallTracker:
    def __init__(self, pending: dict[str, tuple[str, Payload]]) -> None:
        """`pending` is the reader's table of open calls. Commands that are still running are kept there too."""
        self._pending = pending
        self._has_items = False

    def read(self, payload: Payload) -> Iterator[Ended]:
        """Takes in one record, and yields the calls that it ends."""
        kind, item, origin = text(payload, "type"), record(payload, "item"), text(payload, "call_id")
        if kind in ("function_call", "custom_tool_call"):
            self._pending[origin] = _as_hooks_see(text(payload, "name"), payload)
        elif kind in ("function_call_output", "custom_tool_call_output") and origin in self._pending:
            yield from self._answered(origin, *self._pending.pop(origin), payload.get("output"))
        elif text(item, "type") == "CommandExecution" or kind == "exec_command_end":
            self._has_items = True
            yield from self._executed(text(item, "id") or origin, item or payload)
        elif text(item, "type") == "FileChange" or kind == "patch_apply_end":
            self._pending.pop(origin := text(item, "id") or origin, None)
            yield origin, _patch_call(item or payload)
        elif kind in ("task_complete", "turn_aborted"):
            yield from self._left_running()

    def _answered(self, origin: str, name: str, arguments: Payload, output: object) -> Iterator[Ended]:
        if name == SHELL_TOOL:
            result = _result(joined_text(output))
            if result.session or result.exit_code is not None:  # Anything else says why the command did not run.
                yield from self._went_on(origin, arguments, result)
        elif name == "write_stdin":
            yield from self._polled(str(arguments.get("session_id")), _result(joined_text(output)))
        elif name == "exec":
            yield from self._script_ended(origin, text(arguments, "input"), output)
        elif name == "wait" and (cell := self._pending.pop(f"cell {arguments.get('cell_id')}", None)):
            yield from self._script_ended(text(cell[1], "origin"), text(cell[1], "input"), output)
        else:
            yield origin, ToolCall(name, arguments, joined_text(output))

    def _went_on(self, origin: str, arguments: Payload, result: ShellResult) -> Iterator[Ended]:
        """Yields a command that has ended, and keeps one that has not."""
        if result.session:
            state = {"origin": origin, "arguments": arguments, "output": result.output[-MAX_OUTPUT:]}
            self._pending[f"session {result.session}"] = (_RUNNING, state)
        else:
            yield origin, ToolCall(SHELL_TOOL, arguments, result.as_text())

    def _polled(self, session: str, result: ShellResult) -> Iterator[Ended]:
        if running := self._pending.pop(f"session {session}", None):
            state = running[1]
            still = session if result.exit_code is None else ""
            so_far = ShellResult(text(state, "output") + result.output, result.exit_code, still)
            yield from self._went_on(text(state, "origin"), record(state, "arguments"), so_far)

    def _executed(self, origin: str, item: Payload) -> Iterator[Ended]:
        self._pending.pop(origin, None)
        self._pending.pop(f"session {item.get('process_id')}", None)
        if text(item, "status") != "declined":
            folder = unquote(text(item, "cwd")[len("file://") :]) if text(item, "cwd").startswith("file://") else ""
            folder = folder[1:] if folder[2:3] == ":" else folder or text(item, "cwd")
            code = number(item, "exit_code")
            result = ShellResult(text(item, "aggregated_output"), code, "" if code is not None else "stopped")
            yield origin, ToolCall(SHELL_TOOL, {"command": _script(item), "workdir": folder}, result.as_text())

    def _script_ended(self, origin: str, source: str, output: object) -> Iterator[Ended]:
        if self._has_items or ("exec_command" not in source and "write_stdin" not in source):
            return
        from sidecar.clients.codex.code_mode import cell_of, commands_in

        if cell := cell_of(output):
            self._pending[f"cell {cell}"] = ("cell", {"origin": origin, "input": source})
            return
        for position, (arguments, result) in enumerate(commands_in(source, output)):
            if "session_id" in arguments:
                yield from self._polled(text(arguments, "session_id"), result)
            else:
                yield from self._went_on(f"{origin}-{position}", arguments, result)

    def _left_running(self) -> Iterator[Ended]:
        """Yields the commands that the turn did not wait for. Their ids differ, as their true ends may still come."""
        for key in [key for key, (name, _) in self._pending.items() if name == _RUNNING]:
            state = self._pending.pop(key)[1]
            result = ShellResult(text(state, "output"), session=key)
            yield f"{text(state, 'origin')}-running", ToolCall(SHELL_TOOL, record(state, "arguments"), result.as_text())


def _as_hooks_see(name: str, payload: Payload) -> tuple[str, Payload]:
    arguments = _object_in(text(payload, "arguments")) or {"input": text(payload, "input")}
    if name not in SHELL_TOOLS:
        return name, arguments
    return SHELL_TOOL, {"command": _script(arguments), "workdir": text(arguments, "workdir")}


def _script(fields: Payload) -> str:
    """Returns a command line, which may be given as the words of the shell that runs it or of the program itself."""
    words = [word for word in items(fields, "command") if isinstance(word, str)]
    is_shell = len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-command")
    return text(fields, "cmd", "command") or (words[-1] if is_shell else " ".join(words))


def _result(output: str) -> ShellResult:
    """Reads the result of a command. The earliest versions gave it as JSON."""
    fields = _object_in(output) if output.startswith('{"output"') else {}
    if "metadata" in fields:
        return ShellResult(text(fields, "output"), number(record(fields, "metadata"), "exit_code"))
    return result_in(output)


def _patch_call(item: Payload) -> ToolCall:
    lines = []
    for path, change in record(item, "changes").items():
        lines.append(f"*** {_CHANGES.get(text(change, 'type'), 'Update')} File: {path}")
        lines += [f"*** Move to: {moved}"] if (moved := text(change, "move_path")) else []
    has_failed = item.get("success") is False or text(item, "status") not in ("", "completed")
    return ToolCall("apply_patch", {"command": "\n".join(lines)}, ShellResult("", 0).as_text(), has_failed)


def _object_in(source: str) -> Payload:
    try:
        return record({"given": json.loads(source)}, "given")
    except (ValueError, RecursionError):
        return {}
