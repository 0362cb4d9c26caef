"""Finds the uses of a name that nothing in their file binds, by the syntax tree alone."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from tree_sitter import Node

from sidecar.check.sure.unknown.positions import POSITIONS
from store.code.extraction.parsing import ancestors, text

_CHAIN = 6
"""How many ancestors decide whether a position binds."""
_RUST_FUNCTIONS = ("function_item", "function_signature_item")
_READING_MACROS = r"(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format|vec|panic|unreachable|todo"
"""Rust's macros that bind nothing outside their own arguments."""


class Occurrences:
    """Tells the uses of names in one parsed file from their bindings."""

    def __init__(self, language: str, source: bytes, root: Node) -> None:
        self._source, self._root, self._positions = source, root, POSITIONS[language]
        self._is_rust = language == "rust"
        self._names, self._functions = self._positions.names.split(), self._positions.functions.split()

    def unbound(self, name: str, lines: Collection[int] | None = None) -> list[Node]:
        """Returns the uses of a name, on these lines or on any, that no binding in the file may reach."""
        uses, shielded = [], set()
        for start in self._starts(name.encode()):
            node = self._root.descendant_for_byte_range(start, start + len(name.encode()))
            if node is None or node.type not in self._names or text(node) != name:
                continue
            function = self._function_around(node)
            if function in shielded:
                continue
            role = self._role(node)
            if role == "binds" and (function is None or _reaches_out(node, function)):
                return []
            if role == "binds":
                shielded.add(function)
            elif role == "uses" and (lines is None or node.start_point.row + 1 in lines):
                uses.append((node, function))
        return [node for node, function in uses if function not in shielded]

    def bindings_near(self, name: str, use: Node) -> list[Node]:
        """Returns the bindings of a name in the function around a use, and outside all functions."""
        found = (self._root.descendant_for_byte_range(at, at + len(name)) for at in self._starts(name.encode()))
        named = (node for node in found if node and node.type in self._names and self._role(node) == "binds")
        return [node for node in named if self._function_around(node) in (None, self._function_around(use))]

    def _starts(self, word: bytes) -> Iterator[int]:
        at = -1
        while (at := self._source.find(word, at + 1)) >= 0:
            if (
                not self._source[at + len(word) : at + len(word) + 1].isalnum()
                and not self._source[at - 1 : at].isalnum()
            ):
                yield at

    def _function_around(self, node: Node) -> Node | None:
        """Returns the outermost function that holds a node."""
        holder: Node | None = self._root
        while holder and holder != node and holder.type not in self._functions:
            holder = holder.child_with_descendant(node)
        return None if holder == node else holder

    def _may_bind_arguments(self, node: Node) -> bool:
        """Tells whether these are the arguments of a macro that was parsed as a call, and may do anything with them."""
        if node.type != "arguments" or not self._source.endswith(b"!", 0, node.start_byte) or not node.prev_sibling:
            return False
        return not re.fullmatch(f"(?:{_READING_MACROS}|dbg|bail|ensure|anyhow)_", text(node.prev_sibling))

    def _role(self, node: Node) -> str:
        parent, positions = node.parent, self._positions
        if parent is None:
            return "binds"
        if parent.type == "token_tree":
            return "neutral" if _is_only_read(node) else "binds"
        if self._is_rust and any(map(self._may_bind_arguments, ancestors(node))):
            return "binds"
        if parent.type in _RUST_FUNCTIONS and re.match(r"\w+ declaration_list (?:impl|trait)_item", _chain(node)):
            return "uses" if parent.child_by_field_name("return_type") == node else "neutral"
        if _is_opened_by_use(node, parent):
            return "uses"
        is_neutral = _is_at(node, parent, positions.neutral) or _follows_dot(node)
        if not is_neutral and not _is_at(node, parent, positions.uses):
            return "binds"
        if positions.binding and re.match(positions.binding, _chain(node)):
            return "binds"
        return "neutral" if is_neutral else "uses"


def _reaches_out(binding: Node, function: Node) -> bool:
    """Tells whether a binding inside a function is seen outside it: its own name, or a global that it sets."""
    is_global = binding.parent and binding.parent.type in ("global_statement", "assignment_expression")
    return bool(is_global) or function.child_by_field_name("name") == binding


def _follows_dot(node: Node) -> bool:
    """Tells whether a name has a qualifier before it, where a grammar gives the two the same position."""
    parent = node.parent
    is_qualifiable = parent and parent.type in (
        "method_invocation",
        "scoped_type_identifier",
        "method_reference",
        "user_type",
        "class_constant_access_expression",
    )
    return bool(is_qualifiable and parent and parent.start_byte != node.start_byte)


def _is_opened_by_use(node: Node, parent: Node) -> bool:
    """Tells whether a name is the `X` of Rust's `use self::X::*` or `use self::X::{A, B}`."""
    is_own = parent.type == "scoped_identifier" and text(parent) == f"self::{text(node)}"
    return bool(is_own and parent.parent and parent.parent.type in ("use_wildcard", "scoped_use_list"))


def _is_only_read(token: Node) -> bool:
    call = next(each for each in ancestors(token) if each.type != "token_tree")
    macro = call.child_by_field_name("macro")
    return macro is not None and re.fullmatch(_READING_MACROS, text(macro)) is not None


def _is_at(node: Node, parent: Node, positions: str) -> bool:
    fields = _by_type(positions).get(parent.type, ())
    return any(not field or parent.child_by_field_name(field) == node for field in fields)


@cache
def _by_type(positions: str) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for position in positions.split():
        kind, _, field = position.partition(".")
        table.setdefault(kind, []).append(field)
    return table


def _chain(node: Node) -> str:
    """Spells a node's nearest ancestors. One that holds the node in its `left` or `name` field says so."""
    parts: list[str] = []
    while len(parts) < _CHAIN and (parent := node.parent):
        field = next((f".{each}" for each in ("left", "name") if parent.child_by_field_name(each) == node), "")
        parts.append(parent.type + field * (parent.type in ("short_var_declaration", "member_access_expression")))
        node = parent
    return " ".join(parts)
