"""Takes the prompts, commands, errors and answers out of any client's transcript."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

KINDS = ("prompt", "command", "error", "answer")
ERROR_LINES = 20
_COMPLAINTS = ("error", "fail", "fatal", "panic", "denied", "expected")
_SPEAKERS = {
    "user": "prompt",
    "user.message": "prompt",
    "assistant": "answer",
    "assistant.message": "answer",
    "gemini": "answer",
}
_RESULTS = ("tool_result", "function_call_output", "custom_tool_call_output", "tool.execution_complete")
_COPIES = ("toolUseResult", "replacement_history", "metadata", "snapshot", "summary")
_UNSPOKEN = ("progress", "reasoning", "thinking", "event_msg")


class Text(NamedTuple):
    kind: str
    text: str


def texts_of(transcript: bytes) -> Iterator[Text]:
    """Yields each text. An error is the last lines of a tool's output that complain."""
    whole = _parsed(transcript)
    for record in map(_parsed, transcript.splitlines()) if whole is None else [whole]:
        yield from (each for each in _texts(record, "") if each.text.strip())


def _parsed(data: str | bytes) -> Any:
    try:
        return json.loads(data)
    except ValueError:
        return None


def _texts(node: Any, kind: str) -> Iterator[Text]:
    """Walks a record, in which the clients use the same few field names at different depths."""
    if isinstance(node, list):
        for item in node:
            yield from _texts(item, kind)
    elif isinstance(node, dict) and node.get("type") not in _UNSPOKEN:
        info = node.get("info")
        role = (info if isinstance(info, dict) else node).get("role") or node.get("type")
        kind = "error" if role in _RESULTS or kind == "error" else _SPEAKERS.get(str(role), kind)
        for name, value in node.items():
            if name not in _COPIES:
                yield from _field(name, value, kind)


def _field(name: str, value: Any, kind: str) -> Iterator[Text]:
    if name in ("input", "arguments", "args"):
        arguments = _parsed(value) if isinstance(value, str) else value
        if isinstance(arguments, dict) and (command := arguments.get("command") or arguments.get("cmd")):
            yield Text("command", str(command[-1] if isinstance(command, list) else command))
    elif not isinstance(value, str):
        yield from _texts(value, "error" if name == "result" else kind)
    elif name == "output" or (kind == "error" and name in ("content", "text")):
        lines = [line for line in value.splitlines() if any(word in line.lower() for word in _COMPLAINTS)]
        yield Text("error", "\n".join(lines[-ERROR_LINES:]))
    elif kind and name in ("content", "text"):
        yield Text(kind, value)
