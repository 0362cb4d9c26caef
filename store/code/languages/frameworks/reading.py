"""Reads what routes are made of in any grammar: calls, their arguments, and the strings that spell paths.

Candidates are found in the text and confirmed in the tree, so that a file's other code costs almost nothing.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, children, text
from store.code.model.graph import UNKNOWN_PART
from store.records import NamedTuple

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

_CALLS = ("call", "call_expression", "invocation_expression", "new_expression")
_MEMBERS = ("attribute", "member_expression", "selector_expression", "member_access_expression")
_NAMED_ARGUMENTS = ("keyword_argument", "pair", "element_value_pair")
_WRAPPED_ARGUMENTS = ("argument", "attribute_argument", "value_argument")
_LISTS = ("array", "list", "element_value_array_initializer", "collection_literal")
_INTERPOLATIONS = ("interpolat", "substitution", "variable_name", "_expression")
_MAX_TERMS = 8


class Call(NamedTuple):
    """Describes a call in Python, JavaScript, Go or C#."""

    node: Node
    receiver: Node | None
    name: str
    arguments: list[Node]
    """The positional ones."""
    named: dict[str, Node]


def call_of(node: Node | None) -> Call | None:
    callee = node and node.type in _CALLS and (child(node, "function") or child(node, "constructor"))
    if not node or not callee:
        return None
    return Call(node, owner_of(callee), last_name(callee), *arguments_in(child(node, "arguments")))


def calls_matching(pattern: bytes, source: bytes, root: Node) -> Iterator[Call]:
    """Finds the calls whose opening bracket is the first in a match of the pattern."""
    for found in re.finditer(pattern, source):
        bracket = source.index(b"(", found.start())
        token = root.descendant_for_byte_range(bracket, bracket + 1)
        holder = token.parent if token and token.type == "(" else None
        if holder and (call := call_of(holder.parent)):
            yield call


def nodes_matching(pattern: bytes, source: bytes, root: Node, *types: str) -> Iterator[Node]:
    """Finds the innermost node of one of these types around each match that is not in a string or a comment."""
    for found in re.finditer(pattern, source):
        node = root.descendant_for_byte_range(found.start(), found.start() + 1)
        while node and node.type not in types and "comment" not in node.type and not is_string(node):
            node = node.parent
        if node and node.type in types:
            yield node


def whole_chain(node: Node) -> list[Call]:
    """Lists the calls of a chain such as `router.route("/a").get(one).post(other)`, from the last to the first."""
    while (member := node.parent) and member.type in _MEMBERS and member.parent and member.parent.type in _CALLS:
        node = member.parent
    chain = []
    call = call_of(node)
    while call:
        chain.append(call)
        call = call_of(call.receiver)
    return chain


def arguments_in(holder: Node | None) -> tuple[list[Node], dict[str, Node]]:
    """Returns the positional and the named values in a list of arguments, or in an object literal."""
    positional: list[Node] = []
    named: dict[str, Node] = {}
    for argument in children(holder) if holder else ():
        parts = children(argument) if argument.type in (*_NAMED_ARGUMENTS, *_WRAPPED_ARGUMENTS) else [argument]
        if len(parts) > 1:
            named[text(parts[0]).strip("\"':")] = parts[-1]
        else:
            positional += parts
    return positional, named


def owner_of(node: Node) -> Node | None:
    """Returns what is before the last dot of a member."""
    return child(node, 0) if node.type in _MEMBERS else None


def last_name(node: Node) -> str:
    """Returns the last part of a dotted name, without type arguments."""
    last = child(node, -1) if node.type in _MEMBERS else node
    return text(last or node).partition("<")[0].rpartition(".")[2]


def is_string(node: Node) -> bool:
    return "string" in node.type and "array" not in node.type


def literal(node: Node | None, source: bytes = b"", terms: int = _MAX_TERMS) -> str:
    """Returns the text of a string, a sum or a constant of this source. `UNKNOWN_PART` stands for the rest."""
    if node is None:
        return ""
    if is_string(node):
        return _spelled(node, source)
    parts = children(node)
    if len(parts) == 2 and node.child_count == 3 and node.children[1].type == "+" and terms:
        return literal(parts[0], source, terms - 1) + literal(parts[1], source, terms - 1)
    return _constant(node.text or b"", source)


def literals(node: Node | None, source: bytes) -> list[str]:
    """Returns the texts of a list of strings, or of one. No list and an empty one give the empty string."""
    items = children(node) if node and node.type in _LISTS else [node]
    return [literal(each, source) for each in items] or [""]


def joined(*parts: str) -> str:
    """Joins the parts of a path with single slashes. The last one keeps a slash at its end."""
    path = ""
    for part in filter(None, parts):
        path = f"{path.rstrip('/')}/{part.lstrip('/')}"
    return path or "/"


def trimmed(*parts: str) -> str:
    """Joins the parts of a path for a framework that ignores a slash at the end."""
    return joined(*parts).rstrip("/") or "/"


def route(verbs: str, path: str, node: Node, name_node: Node) -> Handler:
    """Makes a route. Its name has the HTTP method too, when there is just one."""
    return Handler("route", f"{verbs if verbs.isalpha() else ''} /{path.lstrip('/')}".lstrip(), verbs, node, name_node)


def verbs_in(node: Node | None) -> list[str]:
    """Lists the HTTP methods that some code spells, as `"get"`, `RequestMethod.GET` or `http.MethodGet`."""
    words = re.findall(r"[A-Z]+", text(node).upper()) if node else ()
    return [verb for word in words if (verb := word.removeprefix("METHOD")) in VERBS]


def _spelled(string: Node, source: bytes) -> str:
    """Returns what is between a string's quotes."""
    written, start = string.text or b"", string.start_byte
    for part in reversed(children(string)):
        if any(word in part.type for word in _INTERPOLATIONS) and not part.type.endswith(("_start", "_content")):
            value = _constant((part.text or b"").strip(b"${}"), source).encode()
            before = written[: part.start_byte - start].removesuffix(b"{").removesuffix(b"$")
            written = before + value + written[part.end_byte - start :].removeprefix(b"}")
    if written.startswith(b'$"'):
        written = written.replace(b"{{", b"{").replace(b"}}", b"}")
    return written.decode(errors="replace").lstrip("rRfF@$").strip("\"'`")


def _constant(name: bytes, source: bytes) -> str:
    """Returns the string that a name is given, if that is the only value that the source gives it."""
    if not re.fullmatch(rb"\w+", name):
        return UNKNOWN_PART
    values = re.findall(rb"\b%b(?:\s*:\s*\w+| string)?\s*[:+]?=(?!=)(.*)" % name, source)
    found = re.fullmatch(rb"""\s*(["'])([^"'$]*)\1;?\s*""", values[0]) if len(values) == 1 else None
    return found[2].decode(errors="replace") if found else UNKNOWN_PART
