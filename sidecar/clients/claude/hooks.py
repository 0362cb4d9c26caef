"""Translates the payloads of Claude Code's hooks and tools, and our replies to them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, number, record, text
from sidecar.clients import common_hooks
from sidecar.clients.claude import shell
from sidecar.clients.common_hooks import OTHERS_EDITING_TOOLS, OUR_TOOLS, our_tool
from sidecar.clients.contract import HookInput, HookReply, Registration, common_input, context_reply
from store.sessions.events import Planned

if TYPE_CHECKING:
    from sidecar.clients.masking import Maskable

__all__ = ["HOOKS", "SHELL_TOOL", "our_tool", "parse", "reply", "tool_activity"]

SHELL_TOOL = "Bash"
MASKABLE: "Maskable" = {
    "Read": ("file", "file_path"),
    SHELL_TOOL: ("command", "command"),
    "PowerShell": ("command", "command"),
    "Grep": ("search", "pattern"),
    "Glob": ("search", "pattern"),
    "WebSearch": ("search", "query"),
    "WebFetch": ("page", "url"),
}


def parse(payload: Payload) -> HookInput | None:
    if text(payload, "hook_event_name") == "UserPromptSubmit" and (
        news := shell.notification_call(text(payload, "prompt"))
    ):
        return common_input("after", payload)._replace(origin=news[0], call=news[1], heard=False)
    if text(payload, "hook_event_name") == "PreCompact":
        return common_input("compaction", payload)
    if text(payload, "hook_event_name") == "MaskResults":  # From the plugin's hooks module.
        from sidecar.clients.masking import masking_input

        return masking_input(payload, MASKABLE, our_tool)
    return common_hooks.parse(payload)


def reply(payload: Payload, reply: HookReply) -> Payload | str:
    """Words our reply. Before a compaction, the client takes plain output as an instruction to its summariser."""
    return reply.context if text(payload, "hook_event_name") == "PreCompact" else context_reply(payload, reply)


def tool_activity(call: ToolCall, locator: Locator) -> Activity:
    reader = _TOOLS.get(call.name) or _NEWS.get(call.name)
    return reader(call, locator) if reader and (call.name in shell.SHELL_TOOLS or not call.failed) else Activity()


def _read(call: ToolCall, locator: Locator) -> Activity:
    file = record(call.response, "file")
    if job := shell.job_of_file(text(call.arguments, "file_path")):
        return actions.reported(job, text(file, "content"), None)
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


def _task(call: ToolCall, locator: Locator) -> Activity:
    identifier = text(record(call.response, "task"), "id") or text(call.arguments, "taskId", "subject")
    status = text(call.arguments, "status")
    todo = actions.todo(identifier, text(call.arguments, "subject"), status)
    if call.name == "TaskUpdate" and not status:
        return Activity([Planned((todo._replace(status=""),), whole=False)] if todo.text else [])
    return Activity([Planned((todo,), whole=False)])


def _approved_plan(call: ToolCall, locator: Locator) -> Activity:
    path = text(call.response, "filePath") or text(call.arguments, "planFilePath")
    plan = text(call.response, "plan") or text(call.arguments, "plan")
    return actions.used_plan(plan, path and (locator.locate(path) or path), "approved")


_TOOLS: dict[str, Callable[[ToolCall, Locator], Activity]] = {
    "Read": _read,
    "Edit": _edit,
    "MultiEdit": _edit,
    "Write": _edit,
    "NotebookEdit": _edit,
    "Grep": _search,
    "Glob": _search,
    **dict.fromkeys(shell.SHELL_TOOLS, shell.command_activity),
    "TodoWrite": lambda call, _: actions.planned(items(call.arguments, "todos"), "content"),
    "TaskCreate": _task,
    "TaskUpdate": _task,
    "ExitPlanMode": _approved_plan,
    "AskUserQuestion": lambda call, _: actions.answered(
        call.arguments, call.response, lambda _, asked: text(asked, "question")
    ),
}
_NEWS: dict[str, Callable[[ToolCall, Locator], Activity]] = {
    **dict.fromkeys(shell.JOB_TOOLS, shell.job_activity),
    shell.NOTIFICATION: shell.notification_activity,
}
"""News of background jobs, which needs no hook of its own: it comes as a prompt, or is found in the transcript."""

HOOKS = (
    Registration("SessionStart"),
    Registration("UserPromptSubmit"),
    Registration("PreToolUse", OUR_TOOLS),
    Registration("PostToolUse", "|".join(_TOOLS)),
    Registration("PostToolUse", OTHERS_EDITING_TOOLS),
    Registration("PostToolUseFailure", "|".join(shell.SHELL_TOOLS)),
    Registration("SubagentStart"),
    Registration("Stop"),
    Registration("SubagentStop"),
    Registration("PreCompact"),
    Registration("SessionEnd"),
)
