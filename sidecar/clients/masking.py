"""Reads the payload in which a plugin of ours lists a conversation's tool results and asks which to mask."""

from collections.abc import Callable, Mapping

from hints.masking import Conversation, Kind, Result
from sidecar.capture.payloads import Payload, items, number, record, text
from sidecar.clients.contract import HookInput, common_input

Maskable = Mapping[str, tuple[Kind, str]]
"""The tools whose results can be had again, each with what it returns and the argument that names its subject."""
_LASTING_TOOLS = ("get_session_summary", "get_session_context", "remember")
"""Our tools whose answers quote the user."""


def masking_input(payload: Payload, maskable: Maskable, our_tool: Callable[[str], str]) -> HookInput:
    results = [result_of(fields, maskable, our_tool) for fields in items(payload, "results") if text(fields, "id")]
    conversation = Conversation(results, number(payload, "other_size") or 0, payload.get("is_compacting") is True)
    return common_input("masking", payload)._replace(conversation=conversation)


def result_of(fields: Payload, maskable: Maskable, our_tool: Callable[[str], str]) -> Result:
    """Reads one result. One of a tool that is not known to be maskable gets no kind."""
    name, position, size = text(fields, "tool_name"), number(fields, "round") or 0, number(fields, "size") or 0
    result = Result(text(fields, "id"), text(fields, "tool_use_id"), position, size, failed=bool(fields.get("failed")))
    if fields.get("keep"):
        return result
    if name in maskable:
        kind, argument = maskable[name]
        subject = text(record(fields, "tool_input"), argument)
        return result._replace(kind=kind, subject=subject) if subject else result
    return result._replace(kind="answer", subject=name) if our_tool(name) not in ("", *_LASTING_TOOLS) else result
