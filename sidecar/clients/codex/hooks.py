"""Translates Codex's hook payloads. They are Claude Code's, but it reads through the shell and hides exit codes."""

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, text
from sidecar.clients.codex.shell import SHELL_TOOL, command_activity, result_in
from sidecar.clients.common_hooks import OTHERS_EDITING_TOOLS, OUR_TOOLS, our_tool, parse
from sidecar.clients.contract import HookReply, Registration, context_reply, decision_reply
from store.sessions.events import Edited

__all__ = ["HOOKS", "SHELL_TOOL", "our_tool", "parse", "reply", "tool_activity"]

HOOKS = (
    Registration("SessionStart"),
    Registration("UserPromptSubmit"),
    # Nothing else says when a command began, which is what tells its changes from the user's.
    Registration("PreToolUse", f"^{SHELL_TOOL}$|{OUR_TOOLS}"),
    Registration("PostToolUse", f"^({SHELL_TOOL}|apply_patch|update_plan|request_user_input)$"),
    Registration("PostToolUse", OTHERS_EDITING_TOOLS),
    Registration("SubagentStart"),
    Registration("Stop"),
    Registration("SubagentStop"),
    Registration("SessionEnd"),
)


def reply(payload: Payload, reply: HookReply) -> Payload:
    is_stop = text(payload, "hook_event_name") == "Stop"
    return decision_reply(payload, reply, "block") if is_stop else context_reply(payload, reply)


def tool_activity(call: ToolCall, locator: Locator) -> Activity:
    if call.name == SHELL_TOOL:
        return command_activity(call, locator)
    if call.name == "request_user_input":
        return actions.answered(call.arguments, call.response, lambda _, asked: text(asked, "id"))
    if call.name == "update_plan":
        return actions.planned(items(call.arguments, "plan"), "step")
    code = result_in(call.response if isinstance(call.response, str) else "").exit_code
    if call.name != "apply_patch" or call.failed or code:
        return Activity()
    from sidecar.capture.shell.patches import patched_files

    files = patched_files(text(call.arguments, "command", "input", "patch"))
    return Activity(
        [Edited(path, change) for name, change in files if (path := locator.locate(name))], certain=code == 0
    )
