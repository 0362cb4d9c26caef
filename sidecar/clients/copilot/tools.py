"""Says what each of Copilot CLI's tools did, from its arguments and the text that the model was given."""

from collections.abc import Callable

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Ending, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, text
from sidecar.clients.common_hooks import with_slashes
from store.records import NamedTuple
from store.sessions.events import Change, Edited

SHELL_TOOL = "Bash"
TODO_TOOL = "sql"

_TOO_LARGE = "too large to read at once"
_SAVED_OUTPUT = "copilot-tool-output"
_ANSWERS = ("User selected: ", "User responded: ")


class _ShellResult(NamedTuple):
    output: str
    exit_code: int | None
    job: str
    is_cut: bool


def tool_activity(call: ToolCall, locator: Locator) -> Activity:
    reader = TOOLS.get(call.name)
    return reader(call, locator) if reader and not call.failed else Activity()


def arguments_of(given: object) -> Payload:
    """Returns a call's arguments. Those of `apply_patch` are the bare patch."""
    return given if isinstance(given, dict) else {"input": given}


def _view(call: ToolCall, locator: Locator) -> Activity:
    path = text(call.arguments, "path")
    located = locator.locate(path)
    if str(call.response).startswith(f"File {_TOO_LARGE}") or (located and locator.is_folder(located)):
        return Activity()
    match items(call.arguments, "view_range"):
        case [int(start), int(end)] if 0 < start < 2**31 and end < 2**31 and (start, end) != (1, -1):
            shown = start + str(call.response).rstrip("\n").count("\n")
            return actions.read(path, (start, end if end >= start else shown), locator)
    return actions.read(path, None, locator)


def _edit(call: ToolCall, locator: Locator) -> Activity:
    """Reads `edit`, `create`, `apply_patch`, and the earlier tool that did all by its `command`."""
    if patch := text(call.arguments, "input", "patch"):
        from sidecar.capture.shell.patches import patched_files

        return Activity(
            [Edited(path, change) for name, change in patched_files(patch) if (path := locator.locate(name))]
        )
    if text(call.arguments, "command") == "view":
        return _view(call, locator)
    change: Change = "added" if "file_text" in call.arguments else "modified"
    return actions.edited(text(call.arguments, "path"), change, None, locator)


def _search(call: ToolCall, locator: Locator) -> Activity:
    from sidecar.capture.shell.searching import paths_in

    scopes = [scope for scope in items(call.arguments, "paths") if isinstance(scope, str)]
    scope = text(call.arguments, "paths", "path") or (scopes[0] if len(scopes) == 1 else "")
    return actions.searched(text(call.arguments, "pattern"), scope, paths_in(str(call.response)), locator)


def _command(call: ToolCall, locator: Locator) -> Activity:
    command, result = text(call.arguments, "command"), _shell_result(call, locator)
    has_ended = result.exit_code is not None
    ending = Ending(has_ended, "" if has_ended else result.job, is_cut=result.is_cut)
    command = with_slashes(command) if call.name == "powershell" else command
    return actions.ran_until(command, result.output, result.exit_code, locator, ending)


def _job(call: ToolCall, locator: Locator) -> Activity:
    result = _shell_result(call, locator)
    return actions.reported(result.job, result.output, result.exit_code)


def _shell_result(call: ToolCall, locator: Locator) -> _ShellResult:
    """Splits off the last line, in which the client says how the command stands, and reads output that it saved."""
    output, _, status = str(call.response).rstrip().rpartition("\n")
    if not (status.startswith("<") and status.endswith(">")):
        output, status = str(call.response), ""
    code = status.removesuffix(">").partition("with exit code ")[2]
    shell = status.partition("shellId: ")[2].partition(" ")[0].removesuffix(">") or text(call.arguments, "shellId")
    is_preview = output.startswith(f"Output {_TOO_LARGE}")
    saved = output.partition("\n")[0].partition("Saved to: ")[2].strip() if is_preview else ""
    whole = locator.client_output(saved) if _SAVED_OUTPUT in saved else None
    if is_preview:
        output = whole or output.partition("\nPreview (")[2].partition("\n")[2]
    # Windows reports a crash as a negative or a huge number.
    exit_code = (0 if code == "0" else actions.whole_number(code) or 1) if code.removeprefix("-").isdecimal() else None
    return _ShellResult(output, exit_code, shell and f"shell-{shell}", is_preview and not whole)


def _question(call: ToolCall, locator: Locator) -> Activity:
    shown = str(call.response)
    if not (shown.startswith(_ANSWERS) and (question := text(call.arguments, "question"))):
        return Activity()
    asked = {"question": question, "options": [{"label": choice} for choice in items(call.arguments, "choices")]}
    return actions.answered({"questions": [asked]}, {"answers": {"0": shown.partition(": ")[2]}}, lambda at, _: str(at))


def _todos(call: ToolCall, locator: Locator) -> Activity:
    query, folder = text(call.arguments, "query").lower(), text(call.arguments, "session_folder")
    if not (folder and "todos" in query and any(verb in query for verb in ("insert", "update", "delete", "replace"))):
        return Activity()
    from sidecar.clients.copilot.todos import current_todos

    return current_todos(folder)


TOOLS: dict[str, Callable[[ToolCall, Locator], Activity]] = {
    **dict.fromkeys(("Read", "view"), _view),
    **dict.fromkeys(("Edit", "Write", "edit", "create", "apply_patch", "str_replace_editor"), _edit),
    **dict.fromkeys(("Grep", "Glob", "grep", "rg", "glob"), _search),
    **dict.fromkeys((SHELL_TOOL, "bash", "powershell"), _command),
    **dict.fromkeys(("read_bash", "read_powershell"), _job),
    **dict.fromkeys(("AskUserQuestion", "ask_user"), _question),
    TODO_TOOL: _todos,
}
"""Hooks are given Claude Code's name for a tool where there is one, and transcripts the client's own."""
