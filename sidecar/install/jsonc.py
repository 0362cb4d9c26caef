"""Reads JSON as people keep it, with comments and trailing commas, and changes one value without touching the rest.

Text goes in and text comes out. It knows nothing of files or clients.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

Route = Sequence[str | int]
"""The keys and positions that lead to a value."""

DEFAULT_INDENT = "  "
COMMENT, TRAILING_COMMA = "a comment", "a trailing comma"


def loads(text: str) -> Any:
    """Raises `json.JSONDecodeError`, which names the line and column."""
    return _parse(_or_empty_object(text)).value


def liberties(text: str) -> dict[str, int]:
    """What a text that parses has beyond strict JSON, each with its first line."""
    found: dict[str, int] = {}
    comma = None
    for token in re.finditer(_TOKEN, text, re.DOTALL):
        if (slash := text.find("/", token.start(), token.start(1))) >= 0:
            found.setdefault(COMMENT, slash)
        if comma is not None and token[1] in _CLOSERS.values():
            found.setdefault(TRAILING_COMMA, comma)
        comma = token.start(1) if token[1] == "," else None
    return {liberty: text.count("\n", 0, position) + 1 for liberty, position in found.items()}


def put(text: str, route: Route, value: Any) -> str:
    """Sets a value, making the containers on the way. The position after a list's last appends to it."""
    text = _or_empty_object(text)
    root = node = _parse(text)
    for depth, step in enumerate(route):
        child = node.child(step)
        if child is None or child.value is None:
            for later in reversed(route[depth + 1 :]):
                value = {later: value} if isinstance(later, str) else [value]
        if child is None:
            return _append(text, node, step, value, _Style.of(text, root))
        node = child
        if node.value is None:
            break
    style = _Style.of(text, root)
    return text[: node.start] + style.render(value, _indent_at(text, node.head)) + text[node.end :]


def remove(text: str, route: Route) -> str:
    """Takes out a value that exists, and with it the containers that then hold neither a value nor a comment."""
    trail = [_parse(text)]
    for step in route:
        child = trail[-1].child(step)
        if child is None:
            raise KeyError(step)
        trail.append(child)
    while len(trail) > 2 and not _without(text, trail[-2], trail[-1])[1:-1].strip():
        trail.pop()
    container, node = trail[-2:]
    return text[: container.start] + _without(text, container, node) + text[container.end :]


@dataclass
class _Node:
    value: Any
    start: int
    end: int
    head: int
    """Where its key starts, if it has one."""
    step: str | int = 0
    comma: int | None = None
    children: list["_Node"] = field(default_factory=list)

    def child(self, step: str | int) -> "_Node | None":
        """Of a repeated key the last, as the clients read it."""
        return next((child for child in reversed(self.children) if child.step == step), None)


@dataclass(frozen=True)
class _Style:
    newline: str
    indent: str | None
    """None in a file that is all on one line."""

    @staticmethod
    def of(text: str, root: _Node) -> "_Style":
        newline = "\r\n" if "\r\n" in text else "\n"
        if not root.children:
            return _Style(newline, DEFAULT_INDENT)
        if "\n" not in text[root.start : root.end]:
            return _Style(newline, None)
        return _Style(newline, _indent_at(text, root.children[0].head) or DEFAULT_INDENT)

    def render(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self.indent).replace("\n", self.newline + margin)


def _append(text: str, container: _Node, step: str | int, value: Any, style: _Style) -> str:
    close = container.end - 1
    at = len(text[:close].rstrip())
    last = container.children[-1] if container.children else None
    key = f"{json.dumps(step)}: " if isinstance(step, str) else ""
    if style.indent is None or (last and "\n" not in text[container.start : close]):
        added = (" " if last else "") + key + json.dumps(value)
    else:
        outer = _indent_at(text, container.head)
        margin = max(outer + style.indent, _indent_at(text, last.head) if last else "", key=len)
        added = style.newline + margin + key + style.render(value, margin)
        if not last and "\n" not in text[at:close]:
            added += style.newline + outer
    if last is None:
        return text[:at] + added + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{added},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{added}{text[at:]}"


def _without(text: str, container: _Node, node: _Node) -> str:
    """The container's text, less one child and one comma."""
    start = len(text[: node.head].rstrip())
    rest_of_line = text[node.end : container.end].partition("\n")[0].strip().removeprefix(",")
    if rest_of_line.strip() and "\n" in text[start : node.head]:
        start = node.head  # What follows on this line must not slide up into a `//` comment.
    cuts = [(start, node.end)]
    comma = node.comma if node.comma is not None or len(container.children) == 1 else container.children[-2].comma
    if comma is not None:
        cuts.append((comma, comma + 1))
    kept = text[: container.end]
    for cut_start, cut_end in sorted(cuts, reverse=True):
        kept = kept[:cut_start] + kept[cut_end:]
    kept = kept[container.start :]
    return kept if kept[1:-1].strip() else kept[0] + kept[-1]


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


_TOKEN = r'(?:\s|//[^\n]*+|/\*.*?\*/)*+("(?:[^"\\\n]++|\\.)*+"|[\w.+-]++|.|\Z)'
_CLOSERS = {"{": "}", "[": "]"}


def _or_empty_object(text: str) -> str:
    """A file with no value yet, perhaps only comments, means an empty object."""
    if next(re.finditer(_TOKEN, text, re.DOTALL))[1]:
        return text
    return f"{text.rstrip()}\n{{}}\n".lstrip()


def _parse(text: str) -> _Node:
    tokens = re.finditer(_TOKEN, text, re.DOTALL)
    try:
        root = _value(next(tokens), tokens)
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None
    if (extra := next(tokens))[1]:
        raise _expected("the end of the file", extra)
    return root


def _value(token: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    start, end = token.span(1)
    if token[1] not in _CLOSERS:
        try:
            return _Node(json.loads(token[1]), start, end, start)
        except ValueError:
            raise _expected("a value", token) from None
    closer = _CLOSERS[token[1]]
    children: list[_Node] = []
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
    return _Node(value, start, token.end(1), start, children=children)


def _member(token: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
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
