"""Reads JSON as people keep it, with comments and trailing commas. It knows nothing of files or of any field."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

COMMENT, TRAILING_COMMA = "a comment", "a trailing comma"

_TOKEN = r'(?:\s|//[^\n]*+|/\*.*?\*/)*+("(?:[^"\\\n]++|\\.)*+"|[\w.+-]++|.|\Z)'
_CLOSERS = {"{": "}", "[": "]"}


class Node:
    """A value and where it stands in the text."""

    __slots__ = ("children", "comma", "end", "head", "start", "step", "value")

    def __init__(self, value: Any, start: int, end: int, children: "Sequence[Node]" = ()) -> None:
        self.value = value
        self.start, self.end = start, end
        self.children = children
        self.head = start  # Where its key starts, if it has one.
        self.step: str | int = 0  # Its key or position in its container.
        self.comma: int | None = None

    def child(self, step: str | int) -> "Node | None":
        """Finds a child by its key or position. Of a repeated key the last counts, as the clients read it."""
        return next((child for child in reversed(self.children) if child.step == step), None)


def loads(text: str) -> Any:
    """Returns a text's value, or raises `json.JSONDecodeError`, which names the line and column."""
    try:
        return json.loads(text)  # Most files are strict JSON, which this reads many times faster.
    except (ValueError, RecursionError):
        return parse(or_empty_object(text)).value


def liberties(text: str) -> dict[str, int]:
    """Lists what a text that parses has beyond strict JSON, each with its first line."""
    found: dict[str, int] = {}
    comma = None
    for token in re.finditer(_TOKEN, text, re.DOTALL):
        if (slash := text.find("/", token.start(), token.start(1))) >= 0:
            found.setdefault(COMMENT, slash)
        if comma is not None and token[1] in _CLOSERS.values():
            found.setdefault(TRAILING_COMMA, comma)
        comma = token.start(1) if token[1] == "," else None
    return {liberty: text.count("\n", 0, position) + 1 for liberty, position in found.items()}


def or_empty_object(text: str) -> str:
    """Adds an empty object to a text that has no value yet, perhaps only comments."""
    if next(re.finditer(_TOKEN, text, re.DOTALL))[1]:
        return text
    return f"{text.rstrip()}\n{{}}\n".lstrip()


def parse(text: str) -> Node:
    """Reads a text into nodes that keep their positions, so that one value can be changed in place."""
    tokens = re.finditer(_TOKEN, text, re.DOTALL)
    try:
        root = _value(next(tokens), tokens)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None
    if (extra := next(tokens))[1]:
        raise _expected("the end of the file", extra)
    return root


def _value(token: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
    start, end = token.span(1)
    if token[1] not in _CLOSERS:
        try:
            return Node(json.loads(token[1]), start, end)
        except ValueError:
            raise _expected("a value", token) from None
    closer = _CLOSERS[token[1]]
    children: list[Node] = []
    token = next(tokens)
    while token[1] != closer:
        child = _member(token, tokens) if closer == "}" else _value(token, tokens)
        if closer == "]":
            child.step = len(children)
        children.append(child)
        token = next(tokens)
        if token[1] == ",":
            child.comma, token = token.start(1), next(tokens)
        elif token[1] != closer:
            raise _expected(f"',' or '{closer}'", token)
    value = {child.step: child.value for child in children} if closer == "}" else [child.value for child in children]
    return Node(value, start, token.end(1), children)


def _member(token: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
    if not token[1].startswith('"'):
        raise _expected("a key in double quotes", token)
    key = _value(token, tokens)
    if (colon := next(tokens))[1] != ":":
        raise _expected("':'", colon)
    member = _value(next(tokens), tokens)
    member.head, member.step = key.start, key.value
    return member


def _expected(what: str, token: re.Match[str]) -> json.JSONDecodeError:
    return json.JSONDecodeError(f"Expected {what}", token.string, token.start(1))
