"""Claude Code's hooks and tools."""

from collections.abc import Callable

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import ToolCall, items, number, record, text
from sidecar.clients.common_hooks import OUR_TOOLS, our_tool, parse
from sidecar.clients.contract import Registration, context_reply
from store.sessions.events import Planned

__all__ = ["HOOKS", "SHELL_TOOL", "our_tool", "parse", "reply", "tool_activity"]

SHELL_TOOL = "Bash"
_EXIT_CODE = "Exit code "

reply = context_reply


def tool_activity(call: ToolCall, locator: Locator) -> Activity:
    reader = _TOOLS.get(call.name)
    return reader(call, locator) if reader and (call.name == SHELL_TOOL or not call.failed) else Activity()


def _read(call: ToolCall, locator: Locator) -> Activity:
    file = record(call.response, "file")
    start = number(file, "startLine") or number(call.arguments, "offset") or 1
    count = number(file, "numLines") or number(call.arguments, "limit")
    is_whole = count is None or (start == 1 and count >= (number(file, "totalLines") or count + 1))
    lines = None if is_whole or count is None else (start, start + count - 1)
    return actions.read(text(call.arguments, "file_path"), lines, locator)


def _edit(call: ToolCall, locator: Locator) -> Activity:
    response = call.response if isinstance(call.response, dict) else {}
    is_new = response.get("type") == "create" or (call.arguments.get("old_string") == "" and call.name == "Edit")
    path = text(call.arguments, "file_path", "notebook_path")
    return actions.edited(path, "added" if is_new else "modified", response.get("originalFile"), locator)


def _search(call: ToolCall, locator: Locator) -> Activity:
    scope = text(call.arguments, "path")
    found = items(call.response, "filenames")
    if content := call.response if isinstance(call.response, str) else text(call.response, "content"):
        from sidecar.capture.shell.searching import paths_in

        found = [*found, scope, *paths_in(content)]
    return actions.searched(text(call.arguments, "pattern"), scope, found, locator)


def _bash(call: ToolCall, locator: Locator) -> Activity:
    command, response = text(call.arguments, "command"), call.response
    output = response if isinstance(response, str) else f"{text(response, 'stdout')}\n{text(response, 'stderr')}"
    if call.failed:
        heading, _, rest = output.removeprefix("Error: ").partition("\n")
        code = actions.whole_number(heading.removeprefix(_EXIT_CODE).strip())
        return actions.ran(command, output if code is None else rest, code, locator)
    flags = response if isinstance(response, dict) else {}
    is_unfinished = flags.get("interrupted") or flags.get("backgroundTaskId") or call.arguments.get("run_in_background")
    return actions.ran(command, output, None if is_unfinished else 0, locator)


def _task(call: ToolCall, locator: Locator) -> Activity:
    identifier = text(record(call.response, "task"), "id") or text(call.arguments, "taskId", "subject")
    status = text(call.arguments, "status")
    if call.name == "TaskUpdate" and not status:
        return Activity()
    return Activity([Planned((actions.todo(identifier, text(call.arguments, "subject"), status),), whole=False)])


_TOOLS: dict[str, Callable[[ToolCall, Locator], Activity]] = {
    "Read": _read,
    "Edit": _edit,
    "MultiEdit": _edit,
    "Write": _edit,
    "NotebookEdit": _edit,
    "Grep": _search,
    "Glob": _search,
    SHELL_TOOL: _bash,
    "TodoWrite": lambda call, _: actions.planned(items(call.arguments, "todos"), "content"),
    "TaskCreate": _task,
    "TaskUpdate": _task,
}

HOOKS = (
    Registration("SessionStart"),
    Registration("UserPromptSubmit"),
    Registration("PreToolUse", OUR_TOOLS),
    Registration("PostToolUse", "|".join(_TOOLS)),
    Registration("PostToolUseFailure", SHELL_TOOL),
    Registration("Stop"),
)
