"""Claude Code's hooks and tools."""

from collections.abc import Callable

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Place
from sidecar.clients.moments import (
    SERVER_NAME,
    Moment,
    Payload,
    Registration,
    ToolCall,
    context_reply,
    items,
    moment_from,
    number,
    record,
    text,
    without_tags,
)
from store.sessions.events import Compacted, Event, Planned, Prompted, Started

SHELL_TOOL = "Bash"
OUR_TOOLS = f"^mcp__(plugin_.+_)?{SERVER_NAME}__.+"
_STARTS: dict[str, Event] = {
    "compact": Compacted(),
    "resume": Started("resume"),
    "clear": Started("clear"),
    "fork": Started("fork"),
}
_ADDED_TAGS = ("system-reminder", "ide_opened_file", "ide_selection")
_NOTICES = ("<task-notification>", "<local-command-", "<bash-", "<teammate-message", "[Request interrupted")
_EXIT_CODE = "Exit code "

reply = context_reply


def moment_of(payload: Payload) -> Moment | None:
    event = text(payload, "hook_event_name")
    if event == "SessionStart":
        return moment_from("start", payload)._replace(events=[_STARTS.get(text(payload, "source"), Started("startup"))])
    if event == "UserPromptSubmit":
        prompt = Prompted(own_words(text(payload, "prompt")))
        return moment_from("prompt", payload)._replace(origin=text(payload, "prompt_id", "turn_id"), events=[prompt])
    if event not in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        return None
    failed = event == "PostToolUseFailure"
    response = payload.get("error" if failed else "tool_response")
    milliseconds = number(payload, "duration_ms")
    return moment_from("before" if event == "PreToolUse" else "after", payload)._replace(
        origin=text(payload, "tool_use_id"),
        call=ToolCall(text(payload, "tool_name"), record(payload, "tool_input"), response, failed),
        seconds=None if milliseconds is None else milliseconds / 1000,
    )


def our_tool(name: str) -> str:
    """The tool's own name if it is one of ours, under whatever the user or a plugin called the server."""
    server, _, tool = name.removeprefix("mcp__").rpartition("__")
    return tool if name.startswith("mcp__") and SERVER_NAME in server else ""


def tool_activity(call: ToolCall, place: Place) -> Activity:
    reader = _TOOLS.get(call.name)
    return reader(call, place) if reader and (call.name == SHELL_TOOL or not call.failed) else Activity()


def own_words(message: str) -> str:
    """What the user typed: nothing for a notice from the client, and a slash command without its tags."""
    message = without_tags(message, _ADDED_TAGS).strip()
    if message.startswith("<command-"):
        parts = (message.partition(f"<command-{part}>")[2].partition("</command-")[0] for part in ("name", "args"))
        return " ".join(parts).strip()
    return "" if message.startswith(_NOTICES) else message


def _read(call: ToolCall, place: Place) -> Activity:
    file = record(call.response, "file")
    start = number(file, "startLine") or number(call.arguments, "offset") or 1
    count = number(file, "numLines") or number(call.arguments, "limit")
    is_whole = count is None or (start == 1 and count >= (number(file, "totalLines") or count + 1))
    lines = None if is_whole or count is None else (start, start + count - 1)
    return actions.read(text(call.arguments, "file_path"), lines, place)


def _edit(call: ToolCall, place: Place) -> Activity:
    response = call.response if isinstance(call.response, dict) else {}
    is_new = response.get("type") == "create" or (call.arguments.get("old_string") == "" and call.name == "Edit")
    path = text(call.arguments, "file_path", "notebook_path")
    return actions.edited(path, "added" if is_new else "modified", response.get("originalFile"), place)


def _search(call: ToolCall, place: Place) -> Activity:
    scope = text(call.arguments, "path")
    found = items(call.response, "filenames")
    if content := call.response if isinstance(call.response, str) else text(call.response, "content"):
        from sidecar.capture.shell.searching import paths_in

        found = [*found, scope, *paths_in(content)]
    return actions.searched(text(call.arguments, "pattern"), scope, found, place)


def _bash(call: ToolCall, place: Place) -> Activity:
    command, response = text(call.arguments, "command"), call.response
    output = response if isinstance(response, str) else f"{text(response, 'stdout')}\n{text(response, 'stderr')}"
    if call.failed:
        heading, _, rest = output.removeprefix("Error: ").partition("\n")
        code = actions.whole_number(heading.removeprefix(_EXIT_CODE).strip())
        return actions.ran(command, output if code is None else rest, code, place)
    flags = response if isinstance(response, dict) else {}
    is_unfinished = flags.get("interrupted") or flags.get("backgroundTaskId") or call.arguments.get("run_in_background")
    return actions.ran(command, output, None if is_unfinished else 0, place)


def _task(call: ToolCall, place: Place) -> Activity:
    identifier = text(record(call.response, "task"), "id") or text(call.arguments, "taskId", "subject")
    status = text(call.arguments, "status")
    if call.name == "TaskUpdate" and not status:
        return Activity()
    return Activity([Planned((actions.todo(identifier, text(call.arguments, "subject"), status),), whole=False)])


_TOOLS: dict[str, Callable[[ToolCall, Place], Activity]] = {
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
)
