"""Changes one value of a JSON text and keeps the rest, comments and trailing commas included.

Text goes in and text comes out. It knows nothing of files or clients.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from store.jsonc import Node, loads, or_empty_object, parse

__all__ = ["Route", "loads", "put", "remove"]

Route = Sequence[str | int]
"""The keys and positions that lead to a value."""

DEFAULT_INDENT = "  "


def put(text: str, route: Route, value: Any) -> str:
    """Sets a value, making the containers on the way. The position after a list's last appends to it."""
    text = or_empty_object(text)
    root = node = parse(text)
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
    trail = [parse(text)]
    for step in route:
        child = trail[-1].child(step)
        if child is None:
            raise KeyError(step)
        trail.append(child)
    while len(trail) > 2 and not _without(text, trail[-2], trail[-1])[1:-1].strip():
        trail.pop()
    container, node = trail[-2:]
    return text[: container.start] + _without(text, container, node) + text[container.end :]


@dataclass(frozen=True)
class _Style:
    newline: str
    indent: str | None
    """None in a file that is all on one line."""

    @staticmethod
    def of(text: str, root: Node) -> "_Style":
        newline = "\r\n" if "\r\n" in text else "\n"
        if not root.children:
            return _Style(newline, DEFAULT_INDENT)
        if "\n" not in text[root.start : root.end]:
            return _Style(newline, None)
        return _Style(newline, _indent_at(text, root.children[0].head) or DEFAULT_INDENT)

    def render(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self.indent).replace("\n", self.newline + margin)


def _append(text: str, container: Node, step: str | int, value: Any, style: _Style) -> str:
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


def _without(text: str, container: Node, node: Node) -> str:
    """Returns the container's text, less one child and one comma."""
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
