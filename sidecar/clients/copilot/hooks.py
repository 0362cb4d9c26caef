"""Translates Copilot CLI's hook payloads, which have Claude Code's event names and other fields, and our replies."""

import json
import os

from sidecar import LABEL, SERVER_NAME
from sidecar.capture.payloads import Payload, ToolCall, record, text
from sidecar.clients import common_hooks
from sidecar.clients.contract import EDITING_TOOL, HookInput, HookReply, Registration, stop_input
from sidecar.clients.copilot import TRANSCRIPT_NAME, home
from sidecar.clients.copilot.tools import SHELL_TOOL, TODO_TOOL, TOOLS, arguments_of, tool_activity
from store.sessions.events import Compacted, Prompted, SessionKey, Started

__all__ = ["HOOKS", "SHELL_TOOL", "our_tool", "parse", "reply", "tool_activity"]

HOOKS = (
    Registration("SessionStart"),
    Registration("UserPromptSubmit"),
    # Nothing else says when a command began, which is what tells its changes from the user's.
    Registration("PreToolUse", f"{SHELL_TOOL}|powershell|{SERVER_NAME}-.+"),
    # A command that exits with an error is a success here, so `PostToolUseFailure` has nothing to tell.
    Registration("PostToolUse", f"{'|'.join(TOOLS)}|.+-{EDITING_TOOL}"),
    Registration("SubagentStart"),
    Registration("Stop"),
    Registration("SubagentStop"),
    Registration("PreCompact"),
    Registration("SessionEnd"),
)

_NOTICES = ("<system_notification>", "<skill-context", "You have not yet marked the task as complete")


def parse(payload: Payload) -> HookInput | None:
    event, stamp = text(payload, "hook_event_name"), text(payload, "timestamp")
    key = _key(payload)
    folder = os.path.join(home(), "session-state", key.session_id)
    transcript = text(payload, "transcript_path") or os.path.join(folder, TRANSCRIPT_NAME)
    common = HookInput("start", key, text(payload, "cwd"), stamp, transcript)
    if event == "SubagentStart" or (not event and "agentName" in payload):  # It alone comes in camel case.
        return common._replace(kind="subagent_start", origin=f"start-{key.agent_id}")
    if event == "SessionStart":
        return common._replace(events=[Started("resume" if text(payload, "source") == "resume" else "startup")])
    if event == "UserPromptSubmit":
        words = own_words(text(payload, "prompt"))
        is_briefed = key.agent_id and words.startswith(LABEL)  # The client puts our briefing before a subagent's task.
        return common._replace(kind="prompt", events=[Prompted(words.partition("\n\n")[2] if is_briefed else words)])
    if event == "PreCompact":
        # The summary is written in the background, and replaces only the messages up to here.
        return common._replace(kind="compaction", events=[Compacted()], heard=False)
    if event == "Stop":  # A subagent's turn ends with this event too, before its `SubagentStop`.
        ended = stop_input(payload, text(payload, "last_assistant_message"))
        return None if key.agent_id else ended._replace(origin=stamp, transcript=transcript)
    if event in ("SubagentStop", "SessionEnd"):
        return common_hooks.parse(payload)
    if event not in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        return None
    name, arguments = text(payload, "tool_name"), arguments_of(payload.get("tool_input"))
    if name == TODO_TOOL and not key.agent_id:
        arguments = {**arguments, "session_folder": folder}
    result = record(payload, "tool_result")
    failed = event == "PostToolUseFailure" or text(result, "result_type") not in ("", "success")
    call = ToolCall(name, arguments, text(result, "text_result_for_llm"), failed)
    return common._replace(kind="before" if event == "PreToolUse" else "after", call=call)


def reply(payload: Payload, reply: HookReply) -> str:
    """Words our reply. The user is shown only a line of progress, which the client takes out before it parses."""
    is_stop = text(payload, "hook_event_name") == "Stop"
    told = {"decision": "block", "reason": reply.context} if is_stop else {"additionalContext": reply.context}
    shown = {"type": "progress", "message": reply.notice}
    return "".join(f"{json.dumps(line)}\n" for line, words in ((shown, reply.notice), (told, reply.context)) if words)


def our_tool(name: str) -> str:
    server, _, tool = name.rpartition("-")
    return tool if SERVER_NAME in server else ""


def own_words(message: str) -> str:
    """Returns what the user typed, which is nothing for a notice from the client."""
    return "" if message.lstrip().startswith(_NOTICES) else message.strip()


def _key(payload: Payload) -> SessionKey:
    """Names the agent. While a subagent works, its own id stands where the session's did."""
    return SessionKey(text(payload, "parent_agent_id", "session_id", "sessionId"), text(payload, "agent_id"))
