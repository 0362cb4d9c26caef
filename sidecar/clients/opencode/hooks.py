"""Translates the payloads of our plugin for OpenCode, which spells them as Claude Code spells its hooks'."""

from typing import TYPE_CHECKING

from sidecar import SERVER_NAME
from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, text
from sidecar.clients import common_hooks
from sidecar.clients.contract import EDITING_TOOL, HookInput, Registration, common_input, context_reply
from sidecar.clients.opencode.calls import READERS, SHELL_TOOL
from store.sessions.events import Prompted, Rewound

if TYPE_CHECKING:
    from sidecar.clients.masking import Maskable

__all__ = ["HOOKS", "SHELL_TOOL", "our_tool", "parse", "reply", "tool_activity"]

MASKABLE: "Maskable" = {
    "read": ("file", "filePath"),
    SHELL_TOOL: ("command", "command"),
    "grep": ("search", "pattern"),
    "glob": ("search", "pattern"),
    "websearch": ("search", "query"),
    "codesearch": ("search", "query"),
    "webfetch": ("page", "url"),
}
_OUR_PREFIX = f"{SERVER_NAME}_"

reply = context_reply


def parse(payload: Payload) -> HookInput | None:
    event = text(payload, "hook_event_name")
    if event == "PreCompact":
        return common_input("compaction", payload)
    if event == "UserPromptSubmit":
        prompt = Prompted(own_words(text(payload, "prompt")))
        return common_input("prompt", payload)._replace(origin=text(payload, "prompt_id"), events=[prompt])
    if event == "MaskResults":
        from sidecar.clients.masking import masking_input

        return masking_input(payload, MASKABLE, our_tool)
    if event == "Rewind":
        since = payload.get("since")
        is_time = isinstance(since, int | float) and 0 < since < 2**40
        return common_input("start", payload)._replace(events=[Rewound(payload["since"])]) if is_time else None
    return common_hooks.parse(payload)


def our_tool(name: str) -> str:
    return name.removeprefix(_OUR_PREFIX) if name.startswith(_OUR_PREFIX) else ""


def tool_activity(call: ToolCall, locator: Locator) -> Activity:
    """Reads a call. One that failed has done nothing, as a command with an exit code does not count as failed."""
    reader = READERS.get(call.name)
    return reader(call, locator) if reader and not call.failed else Activity()


def own_words(message: str) -> str:
    """Takes off the quotation marks that `opencode run` puts round a prompt."""
    message = message.strip()
    inner = message[1:-1]
    is_wrapped = message[:1] == message[-1:] == '"' and " " in inner and '"' not in inner.replace('\\"', "")
    return inner.replace('\\"', '"') if is_wrapped else message


HOOKS = (
    Registration("SessionStart"),
    Registration("UserPromptSubmit"),
    Registration("Rewind"),
    Registration("PreToolUse", f"^{_OUR_PREFIX}"),
    Registration("PostToolUse", f"^({'|'.join(READERS)})$|_{EDITING_TOOL}"),
    Registration("SubagentStart"),
    Registration("Stop"),
    Registration("PreCompact"),
    Registration("MaskResults"),
    Registration("SessionEnd"),
)
