from sidecar.capture import actions
from sidecar.capture.activity import Activity
from sidecar.capture.payloads import ToolCall, record, text
from sidecar.clients.contract import HookInput, Registration
from store.sessions.events import Compacted, Prompted, SessionKey

SHELL_TOOL = "sh"
HOOKS = (Registration("said"), Registration("will"), Registration("did"), Registration("shrank"))


def parse(payload):
    known = HookInput("start", SessionKey(text(payload, "chat")), text(payload, "dir"), text(payload, "id"))
    known = known._replace(transcript=text(payload, "log"))
    call = ToolCall(text(payload, "tool"), record(payload, "with"))
    return {
        "said": known._replace(kind="prompt", events=[Prompted(text(payload, "words"))]),
        "will": known._replace(kind="before", call=call),
        "did": known._replace(kind="after", call=call),
        "shrank": known._replace(events=[Compacted()]),
    }.get(text(payload, "on"))


def tool_activity(call, locator):
    if call.name != "change":
        return Activity()
    return actions.edited(text(call.arguments, "file"), "modified", call.arguments.get("was"), locator)


def our_tool(name):
    return name.partition("sidecar:")[2]


def reply(payload, reply):
    return {"tell": reply.context}
