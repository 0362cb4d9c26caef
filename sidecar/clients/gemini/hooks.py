"""Translates gemini-cli's hook payloads. It has no event for a compaction, so each model request is checked for one."""

import posixpath
from collections.abc import Callable

from sidecar import SERVER_NAME
from sidecar.capture import actions
from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, items, number, record, text, without_tags
from sidecar.clients.contract import (
    EDITING_TOOL,
    ClientSummary,
    HookInput,
    HookReply,
    Registration,
    common_input,
    context_reply,
    decision_reply,
    stop_input,
)
from sidecar.clients.gemini import shell
from sidecar.clients.gemini.conclusions import plan_activity, report_activity
from store.sessions.events import Prompted, Read, Started

SHELL_TOOL = "run_shell_command"
AGENT_TOOL = "invoke_agent"
ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!"
"""What the client itself writes after its summary, in the model's name, whatever the summariser said."""
SUMMARY_TAG = "state_snapshot"
# The summary opens the history, after at most one exchange about the environment.
_OPENING_MESSAGES = 3
_NO_ANSWER = "[no response text]"
_STARTS = {"resume": Started("resume"), "clear": Started("clear")}
_ATTACHMENTS = "--- Content from referenced files ---"


def parse(payload: Payload) -> HookInput | None:
    event, stamp = text(payload, "hook_event_name"), text(payload, "timestamp")
    if event == "BeforeModel":
        summary = _summary_in(items(record(payload, "llm_request"), "messages"))
        return common_input("request", payload)._replace(origin=stamp, summary=summary) if summary else None
    if event == "SessionStart":
        # Text given here is dropped after /clear, and makes a later --resume lose the prompt that it was put before.
        started = _STARTS.get(text(payload, "source"), Started("startup"))
        return common_input("start", payload)._replace(origin=stamp, events=[started], heard=False)
    if event == "SessionEnd":
        return common_input("end", payload)
    if event == "BeforeAgent":
        prompt = Prompted(own_words(text(payload, "prompt")))
        return common_input("prompt", payload)._replace(origin=stamp, events=[prompt])
    if event == "AfterAgent":
        return stop_input(payload, text(payload, "prompt_response").removeprefix(_NO_ANSWER))._replace(origin=stamp)
    if event not in ("BeforeTool", "AfterTool"):
        return None
    response, server = record(payload, "tool_response"), record(payload, "mcp_context")
    name = f"mcp_{SERVER_NAME}_{text(server, 'tool_name')}" if SERVER_NAME in text(server, "server_name") else ""
    call = ToolCall(name or text(payload, "tool_name"), record(payload, "tool_input"), response)
    if event == "BeforeTool" and call.name == AGENT_TOOL:
        return common_input("subagent_start", payload)._replace(call=call, heard=False)
    if event == "BeforeTool":
        return common_input("before", payload)._replace(call=call)
    call = call._replace(failed=bool(response.get("error")))
    return common_input("after", payload)._replace(origin=stamp, call=call, heard=not call.failed)


def reply(payload: Payload, reply: HookReply) -> Payload:
    if text(payload, "hook_event_name") == "AfterAgent":
        return decision_reply(payload, reply, "deny")
    messages = list(items(record(payload, "llm_request"), "messages"))
    summary = _summary_in(messages)
    if summary is None:
        return context_reply(payload, reply)
    # The client matches messages by position. Only they go back: a returned `config` would replace the request's own.
    message, context = messages[summary.position], reply.context
    addition = "" if context in message["content"] else f"\n\n<hook_context>{context}</hook_context>"
    messages[summary.position] = {**message, "content": message["content"] + addition}
    return {"hookSpecificOutput": {"hookEventName": "BeforeModel", "llm_request": {"messages": messages}}}


def our_tool(name: str) -> str:
    prefix = f"mcp_{SERVER_NAME}_"
    return name.removeprefix(prefix) if name.startswith(prefix) else ""


def tool_activity(call: ToolCall, locator: Locator) -> Activity:
    # A look at a background job needs no hook of its own, as the transcript shows it.
    reader = shell.job_activity if call.name == "read_background_output" else _TOOLS.get(call.name)
    return reader(call, locator) if reader and not call.failed else Activity()


def own_words(message: str) -> str:
    """Strips a message of what the client and hooks wrap around it, and of the files that it mentions."""
    return without_tags(message, ("session_context", "hook_context")).partition(_ATTACHMENTS)[0].strip()


def is_tagged_summary(words: str) -> bool:
    return f"<{SUMMARY_TAG}>" in words and words.rstrip("`\n").endswith(f"</{SUMMARY_TAG}>")


def _summary_in(messages: list[object]) -> ClientSummary | None:
    for position, message in enumerate(messages[:_OPENING_MESSAGES]):
        words = own_words(text(message, "content")) if text(message, "role") == "user" else ""
        answer = "".join(text(following, "content") for following in messages[position + 1 : position + 2])
        if words and (answer.startswith(ACKNOWLEDGEMENT) or is_tagged_summary(words)):
            return ClientSummary(position, words, [text(later, "content") for later in messages[position + 2 :]])
    return None


def _read(call: ToolCall, locator: Locator) -> Activity:
    start, end = number(call.arguments, "start_line"), number(call.arguments, "end_line")
    if limit := number(call.arguments, "limit"):
        start = (number(call.arguments, "offset") or 0) + 1
        end = start + limit - 1
    shown = text(call.response, "returnDisplay").partition("Read lines ")[2].partition(" ")[0]
    first, _, last = shown.partition("-")
    start, end = actions.whole_number(first) or start or 1, actions.whole_number(last) or end
    path = text(call.arguments, "file_path", "absolute_path")
    return actions.read(path, (start, max(start, end)) if end else None, locator)


def _read_many(call: ToolCall, locator: Locator) -> Activity:
    headings = [part.partition("\n")[0] for part in items(call.response, "llmContent") if isinstance(part, str)]
    paths = [heading.removeprefix("--- ").removesuffix(" ---") for heading in headings]
    return Activity([Read(path) for path in locator.hits(paths)])


def _edit(call: ToolCall, locator: Locator) -> Activity:
    shown = record(call.response, "returnDisplay")
    path = text(shown, "filePath") or text(call.arguments, "file_path")
    return actions.edited(
        path, "added" if shown.get("isNewFile") else "modified", shown.get("originalContent"), locator
    )


def _search(call: ToolCall, locator: Locator) -> Activity:
    scope, lines = text(call.arguments, "dir_path", "path"), text(call.response, "llmContent").splitlines()
    found = [text(match, "absolutePath") for match in items(record(call.response, "returnDisplay"), "matches")]
    listed = [posixpath.join(scope, line.removeprefix("File: ")) for line in lines if line.startswith("File: ")]
    paths = lines[1:] if call.name == "glob" else found or listed
    return actions.searched(text(call.arguments, "pattern"), scope, paths, locator)


_TOOLS: dict[str, Callable[[ToolCall, Locator], Activity]] = {
    "read_file": _read,
    "read_many_files": _read_many,
    "replace": _edit,
    "write_file": _edit,
    "grep_search": _search,
    "search_file_content": _search,
    "glob": _search,
    SHELL_TOOL: shell.command_activity,
    AGENT_TOOL: report_activity,
    "exit_plan_mode": plan_activity,
    "ask_user": lambda call, _: actions.answered(
        call.arguments, text(call.response, "llmContent"), lambda at, _: str(at)
    ),
    "write_todos": lambda call, _: actions.planned(items(call.arguments, "todos"), "description"),
}

HOOKS = (
    Registration("SessionStart"),
    Registration("BeforeAgent"),
    Registration("BeforeModel"),
    # Nothing else says when a command began, which is what tells its changes from the user's.
    Registration("BeforeTool", f"^({SHELL_TOOL}$|{AGENT_TOOL}$|mcp_{SERVER_NAME}_)"),
    Registration("AfterTool", f"^({'|'.join(_TOOLS)})$"),
    Registration("AfterTool", f"^mcp_.+_{EDITING_TOOL}"),
    Registration("AfterAgent"),
    Registration("SessionEnd"),
)
