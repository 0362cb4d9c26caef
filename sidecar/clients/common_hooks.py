"""Reads the hook protocol that Claude Code defined and other clients adopted: its events, fields and tool names."""

from sidecar import SERVER_NAME
from sidecar.capture.payloads import Payload, ToolCall, number, record, text, without_tags
from sidecar.clients.contract import EDITING_TOOL, HookInput, common_input, stop_input
from store.sessions.events import Compacted, Event, Prompted, SessionKey, Started

OUR_TOOLS = f"^mcp__(plugin_.+_)?{SERVER_NAME}__.+"
"""The matcher for our own tools."""
OTHERS_EDITING_TOOLS = f"^mcp__.+__{EDITING_TOOL}"
"""The matcher for other servers' tools that may change a file."""
_STARTS: dict[str, Event] = {
    "compact": Compacted(),
    "resume": Started("resume"),
    "clear": Started("clear"),
    "fork": Started("fork"),
}
_ADDED_TAGS = ("system-reminder", "ide_opened_file", "ide_selection")
_NOTICES = ("<task-notification>", "<local-command-", "<bash-", "[Request interrupted")


def parse(payload: Payload) -> HookInput | None:
    event = text(payload, "hook_event_name")
    if event == "SessionStart":
        started = _STARTS.get(text(payload, "source"), Started("startup"))
        return common_input("start", payload)._replace(events=[started])
    if event == "UserPromptSubmit":
        prompt = Prompted(own_words(text(payload, "prompt")))
        return common_input("prompt", payload)._replace(origin=text(payload, "prompt_id", "turn_id"), events=[prompt])
    if event == "SessionEnd":
        return common_input("end", payload)
    if event == "SubagentStart":
        return common_input("subagent_start", payload)
    if event == "Stop":
        return stop_input(payload, text(payload, "last_assistant_message"))
    if event == "SubagentStop":
        return _subagent_stop(payload)
    if event not in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        return None
    failed = event == "PostToolUseFailure"
    response = payload.get("error" if failed else "tool_response")
    milliseconds = number(payload, "duration_ms")
    return common_input("before" if event == "PreToolUse" else "after", payload)._replace(
        origin=text(payload, "tool_use_id"),
        call=ToolCall(text(payload, "tool_name"), record(payload, "tool_input"), response, failed),
        seconds=None if milliseconds is None else milliseconds / 1000,
    )


def _subagent_stop(payload: Payload) -> HookInput | None:
    """Reads a subagent's report for its parent's session. The summariser of a compaction ends as one with no type."""
    from sidecar.capture.answers import report_origin, subagent_replied

    kind, own = text(payload, "agent_type"), common_input("subagent_stop", payload)
    events = subagent_replied(text(payload, "last_assistant_message"), kind) if kind else []
    if not events:
        return None
    origin = report_origin(own.key.agent_id, events[0])
    return own._replace(key=SessionKey(own.key.session_id), origin=origin, events=events, heard=False)


def our_tool(name: str) -> str:
    """Returns the tool's own name if it is one of ours, under whatever the user or a plugin called the server."""
    server, _, tool = name.removeprefix("mcp__").rpartition("__")
    return tool if name.startswith("mcp__") and SERVER_NAME in server else ""


def own_words(message: str) -> str:
    """Returns what the user typed: nothing for a notice from the client, and a slash command without its tags."""
    message = without_tags(message, _ADDED_TAGS).strip()
    if message.startswith("<command-"):
        parts = (message.partition(f"<command-{part}>")[2].partition("</command-")[0] for part in ("name", "args"))
        return " ".join(parts).strip()
    return "" if message.startswith(_NOTICES) else message


def with_slashes(command: str) -> str:
    """Turns the backslashes of bare paths into slashes, which PowerShell takes too and our parser does not drop."""
    pieces = command.replace("`\n", " ").split(" ")
    return " ".join(word if "'" in word or '"' in word else word.replace("\\", "/") for word in pieces)
