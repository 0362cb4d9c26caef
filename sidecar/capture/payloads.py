"""Reads fields from a client's JSON, which may be of any shape, and defines the tool call that it describes."""

from collections.abc import Mapping, Sequence
from typing import Any
from zlib import crc32

from store.records import NamedTuple

Payload = Mapping[str, Any]


class ToolCall(NamedTuple):
    """One call of a client's tool, with its result once it has one."""

    name: str
    arguments: Payload
    response: Any = None
    """The result as the client's hook carries it, or the text of the error."""
    failed: bool = False


def text(source: object, *names: str) -> str:
    """Returns the first of these fields that is a string with something in it."""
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


def without_tags(message: str, tags: Sequence[str]) -> str:
    """Removes these elements from a message, with all that is in them."""
    for tag in tags:
        pieces = message.split(f"<{tag}>")
        message = pieces[0] + "".join(piece.partition(f"</{tag}>")[2] for piece in pieces[1:])
    return message


def checksum(content: str) -> str:
    return f"{crc32(content.encode('utf-8', 'replace')):08x}"
