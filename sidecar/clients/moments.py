"""What a hook payload means, in no client's terms, and how to read a payload that may be of any shape."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal
from zlib import crc32

from store.records import NamedTuple
from store.sessions.events import Event, SessionKey

Payload = Mapping[str, Any]

SERVER_NAME = "sidecar"
_ADDED_BY_CLIENTS = ("wait_for_previous",)


class Registration(NamedTuple):
    """A hook that the installer sets up. Each costs a process, so there is none that we could do without."""

    event: str
    matcher: str = ""


class ToolCall(NamedTuple):
    name: str
    arguments: Payload
    response: Any = None
    """As the client's hook carries it, or the text of the error."""
    failed: bool = False


class Summary(NamedTuple):
    """The client's own summary, found among the messages of a model request."""

    position: int
    text: str
    following: Sequence[str]
    """The texts of the messages since."""


class Moment(NamedTuple):
    kind: Literal["start", "prompt", "before", "after", "request"]
    """A session starts or has been compacted; the user speaks; a tool is about to run; it has; a model is called."""
    key: SessionKey
    cwd: str
    origin: str = ""
    """The client's id for this call or prompt."""
    transcript: str = ""
    events: Sequence[Event] = ()
    call: ToolCall | None = None
    seconds: float | None = None
    """How long the tool ran."""
    heard: bool = True
    """Whether a reply would reach the model."""
    summary: Summary | None = None


def moment_from(kind: Literal["start", "prompt", "before", "after", "request"], payload: Payload) -> Moment:
    """With the fields that all clients spell alike."""
    key = SessionKey(text(payload, "session_id"), text(payload, "agent_id"))
    return Moment(kind, key, text(payload, "cwd"), transcript=text(payload, "transcript_path"))


def context_reply(payload: Payload, context: str) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": context}}


def call_fingerprint(tool: str, arguments: Payload) -> str:
    """The same in the hook and in the server, for a client that gives its calls no id."""
    own = {name: value for name, value in arguments.items() if name not in _ADDED_BY_CLIENTS}
    return checksum(json.dumps([tool, own], sort_keys=True, default=str))


def checksum(content: str) -> str:
    return f"{crc32(content.encode('utf-8', 'replace')):08x}"


def without_tags(message: str, tags: Sequence[str]) -> str:
    """Without these elements and all that is in them."""
    for tag in tags:
        pieces = message.split(f"<{tag}>")
        message = pieces[0] + "".join(piece.partition(f"</{tag}>")[2] for piece in pieces[1:])
    return message


def text(source: object, *names: str) -> str:
    """The first of these fields that is a string with something in it."""
    fields = source if isinstance(source, dict) else {}
    return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")


def number(source: object, name: str) -> int | None:
    value = source.get(name) if isinstance(source, dict) else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**31 else None


def record(source: object, name: str) -> Payload:
    value = source.get(name) if isinstance(source, dict) else None
    return value if isinstance(value, dict) else {}


def items(source: object, name: str) -> list[Any]:
    value = source.get(name) if isinstance(source, dict) else None
    return value if isinstance(value, list) else []
