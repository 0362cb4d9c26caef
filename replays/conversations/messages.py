"""Reads a transcript as numbered records, and those as plain messages, tool calls and results.

Labels are offsets into these messages, so a change to their text moves the labels. Nothing is interpreted, and the
product's transcript readers are not used: the truth must owe nothing to what it measures.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

Record = dict[str, Any]
Kind = Literal["user", "agent", "call", "result", "compaction"]


class Message(NamedTuple):
    line: int
    """The number of its record, from 1."""
    kind: Kind
    """A "user" message is whatever was sent in the user's name, whoever wrote it."""
    text: str
    """For a call, its command, or else the values of its arguments."""
    tool: str = ""
    call: str = ""
    """The id that joins a call to its result."""
    failed: bool = False
    delegated: bool = False
    """It belongs to a subagent."""


def records_of(transcript: bytes) -> list[Record]:
    """Returns a record for each line, empty where it is damaged. A single document gives one for each message."""
    if transcript.lstrip().partition(b"\n")[0].strip() == b"{":
        document = _parsed(transcript)
        header = {key: value for key, value in document.items() if key != "messages"}
        return [header, *objects_in(document.get("messages"))]
    return [_parsed(line) for line in transcript.removesuffix(b"\n").split(b"\n")]


def messages_of(records: Sequence[Record], client: str) -> list[Message]:
    """Returns the messages of a client's transcript, in order."""
    read = {"claude": _claude, "codex": _codex, "copilot": _copilot, "gemini": _gemini, "opencode": _opencode}[client]
    return [message for line, record in enumerate(records, 1) for message in read(line, record)]


def text_at(messages: Sequence[Message], line: int) -> str:
    """Returns the text that a label's offsets on this line refer to."""
    return "\n".join(message.text for message in messages if message.line == line)


def _claude(line: int, record: Record) -> Iterator[Message]:
    kind = record.get("type")
    if kind == "progress":
        yield from (each._replace(delegated=True) for each in _claude(line, object_at(record, "data", "message")))
    elif kind == "queue-operation" and record.get("operation") == "enqueue":
        yield Message(line, "user", _text(record.get("content")), "queue")
    elif kind == "attachment" and object_at(record, "attachment").get("type") == "queued_command":
        yield Message(line, "user", _text(record["attachment"].get("prompt")), "queue")
    elif record.get("isCompactSummary"):
        yield Message(line, "compaction", _text(object_at(record, "message").get("content")))
    elif kind in ("user", "assistant"):
        content, delegated = object_at(record, "message").get("content"), bool(record.get("isSidechain"))
        if words := _text(content):
            tool = "meta" if record.get("isMeta") else ""
            yield Message(line, "user" if kind == "user" else "agent", words, tool, delegated=delegated)
        for block in objects_in(content):
            if block.get("type") == "tool_use":
                name, call = str(block.get("name")), str(block.get("id"))
                yield Message(line, "call", _arguments(block.get("input")), name, call, delegated=delegated)
            elif block.get("type") == "tool_result":
                call, failed = str(block.get("tool_use_id")), bool(block.get("is_error"))
                yield Message(line, "result", _text(block.get("content")), "", call, failed, delegated)


def _codex(line: int, record: Record) -> Iterator[Message]:
    payload = object_at(record, "payload")
    kind, call = payload.get("type"), str(payload.get("call_id"))
    if record.get("type") == "compacted":
        yield Message(line, "compaction", _text(payload.get("message")))
    elif record.get("type") != "response_item":
        return
    elif kind == "message" and payload.get("role") in ("user", "assistant"):
        yield Message(line, "user" if payload["role"] == "user" else "agent", _text(payload.get("content")))
    elif kind in ("function_call", "custom_tool_call"):
        given = _text(payload.get("arguments") or payload.get("input"))
        yield Message(
            line, "call", _arguments(_parsed(given.encode(errors="replace")) or given), str(payload.get("name")), call
        )
    elif kind in ("function_call_output", "custom_tool_call_output"):
        yield Message(line, "result", _text(payload.get("output")), call=call)


def _copilot(line: int, record: Record) -> Iterator[Message]:
    kind, data = record.get("type"), object_at(record, "data")
    call, delegated = str(data.get("toolCallId")), "agentId" in record or "parentToolCallId" in data
    if kind in ("user.message", "assistant.message") and (words := _text(data.get("content"))):
        yield Message(line, "user" if kind == "user.message" else "agent", words, delegated=delegated)
    elif kind == "tool.execution_start":
        yield Message(
            line, "call", _arguments(data.get("arguments")), str(data.get("toolName")), call, False, delegated
        )
    elif kind == "tool.execution_complete":
        shown = _text(object_at(data, "result").get("content") or object_at(data, "error").get("message"))
        yield Message(line, "result", shown, "", call, not data.get("success"), delegated)
    elif kind == "session.compaction_complete" and data.get("success"):
        yield Message(line, "compaction", _text(data.get("summaryContent")))


def _gemini(line: int, record: Record) -> Iterator[Message]:
    if record.get("type") in ("user", "gemini") and (words := _text(record.get("content"))):
        yield Message(line, "user" if record["type"] == "user" else "agent", words)
    for call in objects_in(record.get("toolCalls")):
        yield Message(line, "call", _arguments(call.get("args")), str(call.get("name")), str(call.get("id")))
        responses = [object_at(part, "functionResponse", "response") for part in objects_in(call.get("result"))]
        yield Message(line, "result", _arguments(responses), "", str(call.get("id")), call.get("status") == "error")


def _opencode(line: int, record: Record) -> Iterator[Message]:
    info, parts = object_at(record, "info"), objects_in(record.get("parts"))
    if words := _text([part for part in parts if part.get("type") == "text"]):
        kind: Kind = "user" if info.get("role") == "user" else "compaction" if info.get("summary") else "agent"
        yield Message(line, kind, words)
    for part in (part for part in parts if part.get("type") == "tool"):
        state, call = object_at(part, "state"), str(part.get("callID"))
        failed = state.get("status") == "error" or bool(object_at(state, "metadata").get("exit"))
        yield Message(line, "call", _arguments(state.get("input")), str(part.get("tool")), call)
        yield Message(line, "result", _text(state.get("output") or state.get("error")), "", call, failed)


def _arguments(value: object) -> str:
    if isinstance(value, dict):
        return _arguments(value.get("command") or value.get("cmd") or list(value.values()))
    return "\n".join(map(_arguments, value)) if isinstance(value, list) else str(value)


def _text(content: object) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in objects_in(content) if isinstance(block.get("text"), str))


def object_at(record: Record, *keys: str) -> Record:
    for key in keys:
        record = value if isinstance(value := record.get(key), dict) else {}
    return record


def objects_in(value: object) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _parsed(data: bytes) -> Record:
    try:
        fields = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}
