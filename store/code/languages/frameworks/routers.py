"""Traces a router back through one file: over variables, groups and closures, to where it is made or comes in."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from tree_sitter import Node

from store.code.extraction.parsing import ancestors, child, child_of_type, children, text
from store.code.languages.frameworks.reading import Call, call_of, joined, literal
from store.records import NamedTuple

FUNCTIONS = frozenset(
    "function_definition function_declaration function_expression arrow_function method_definition method_declaration"
    " func_literal lambda_expression local_function_statement constructor_declaration".split()
)
_ASSIGNMENTS = frozenset(
    "assignment assignment_expression assignment_statement short_var_declaration var_spec variable_declarator"
    " keyed_element public_field_definition".split()
)
_WRAPPERS = ("parenthesized_expression", "await_expression", "as_expression", "expression_list", "literal_element")
_MAX_STEPS = 40


class Mount(NamedTuple):
    """Says that a router serves another's routes below a prefix."""

    parent: Node | None
    """None stands for the application."""
    prefix: str
    target: Node
    replaces: bool = False
    """The prefix takes the place of the target's own."""
    is_wrapped: bool = False
    """The target is an argument of what is mounted, which may be middleware around it."""


class Dialect(NamedTuple):
    """Says how a family of frameworks derives one router from another. The texts are patterns."""

    application: str
    """What the maker or the type of a router is called, if that router can be the root."""
    groups: str = ""
    """The methods that give a router below their first argument, as their result or to a closure."""
    passes: str = ""
    """The methods that give their receiver's own router."""
    mounts: Callable[[Call, bytes], Iterable[Mount]] | None = None
    own_prefix: Callable[[Call, bytes], str] | None = None
    """The prefix that a router is given as it is made."""
    mounting_words: tuple[str, ...] = ()
    """Where any router may be the root, these are the names of the calls that make one a part of another."""


class Trace(NamedTuple):
    origin: Node
    """The call that makes the router, the parameter that brings it, or the name that it has from another file."""
    path: str
    """What groups have added since."""


class Routers:
    def __init__(self, dialect: Dialect, source: bytes, root: Node) -> None:
        self.dialect, self.source, self.root = dialect, source, root
        self._bound: dict[int, dict[str, list[tuple[Node, Node]]]] = {}

    def trace(self, node: Node) -> Trace:
        parts: list[str] = []
        for _ in range(_MAX_STEPS):
            step = self._step(node)
            if step is None:
                break
            node = step.origin
            parts.append(step.path)
        return Trace(node, joined(*reversed(parts)) if any(parts) else "")

    @cached_property
    def mounts(self) -> list[Mount]:
        read = self.dialect.mounts
        return [mount for call in self.calls for mount in read(call, self.source)] if read else []

    @cached_property
    def calls(self) -> list[Call]:
        return [call for node in _nodes_in(self.root) if (call := call_of(node))]

    @cached_property
    def assignments(self) -> list[tuple[Node, Node]]:
        """Lists each name or member that is given a value, with that value. A default export is named `default`."""
        return [pair for node in _nodes_in(self.root) for pair in _assigned(node)]

    @cached_property
    def results(self) -> list[Node]:
        """Lists the values that functions return."""
        returns = (node for node in _nodes_in(self.root) if node.type == "return_statement")
        return [value for node in returns if (value := child(node, 0))]

    def _step(self, node: Node) -> Trace | None:
        """Returns what a router comes from, and the path between them."""
        if node.type in _WRAPPERS and (inner := child(node, 0)):
            return Trace(inner, "")
        if call := call_of(node):
            return self._derived(call)
        if function := function_of(node):
            holder = next((each for each in ancestors(function) if not each.type.startswith("argument")), None)
            call = call_of(holder)
            return self._derived(call) if call and re.fullmatch(self.dialect.groups, call.name) else None
        value = self._value_of(node)
        return Trace(value, "") if value else None

    def _derived(self, call: Call) -> Trace | None:
        if call.receiver and re.fullmatch(self.dialect.groups, call.name):
            first = next(iter(call.arguments), None)
            return Trace(call.receiver, "" if first and first.type in FUNCTIONS else literal(first, self.source))
        return Trace(call.receiver, "") if call.receiver and re.fullmatch(self.dialect.passes, call.name) else None

    def _value_of(self, node: Node) -> Node | None:
        """Finds the parameter that a name stands for, or the last value that it was given where this use can see it."""
        name = text(node)
        for scope in (each for each in ancestors(node) if each.type in FUNCTIONS or not each.parent):
            given = self._bindings(scope).get(name, ())
            seen = [value for block, value in given if _holds(block, node) and not _holds(value, node)]
            if earlier := [value for value in seen if value.end_byte <= node.start_byte or not scope.parent]:
                return next((each for each in reversed(earlier) if each.end_byte <= node.start_byte), earlier[0])
            if parameter := next((each for each in parameters_of(scope) if text(each) == name), None):
                return parameter
        return None

    def _bindings(self, scope: Node) -> dict[str, list[tuple[Node, Node]]]:
        """Returns the values that a function or the file gives to each name, with the block in which they hold."""
        if scope.id not in self._bound:
            table = self._bound[scope.id] = {}
            for node in _nodes_in(scope, FUNCTIONS):
                for name, value in _assigned(node) if node.type != "keyed_element" else ():
                    is_declared = not node.type.startswith("assignment")
                    blocks = (each for each in ancestors(node) if is_declared and each.type.endswith("block"))
                    table.setdefault(text(name), []).append((next(blocks, scope), value))
        return self._bound[scope.id]


def parameters_of(function: Node) -> list[Node]:
    """Lists the names of a function's parameters."""
    listed = child(function, "parameters") or child(function, "parameter")
    names: list[Node] = []
    for each in (children(listed) or [listed] if listed else ()) if function.type in FUNCTIONS else ():
        names += each.children_by_field_name("name") or [child(each, "pattern") or child(each, 0) or each]
    return names


def function_of(parameter: Node) -> Node | None:
    """Returns the function that declares this node as a parameter, if it is one."""
    function = next((each for each in ancestors(parameter) if each.type in FUNCTIONS), None)
    return function if function and parameter in parameters_of(function) else None


def _assigned(node: Node) -> list[tuple[Node, Node]]:
    if node.type == "export_statement":
        name, value = child_of_type(node, "default"), child(node, "value")
        return [(name, value)] if name and value else []
    parts = children(node) if node.type in _ASSIGNMENTS else []
    if len(parts) < 2 or parts[-1] == child(node, "type"):
        return []
    left, right = (children(each) if each.type in _WRAPPERS[-2:] else [each] for each in (parts[0], parts[-1]))
    return list(zip(left, right, strict=False))


def _nodes_in(scope: Node, closed: frozenset[str] = frozenset()) -> Iterator[Node]:
    """Yields the nodes below one in the order of the source, without entering those of the closed types."""
    waiting = scope.named_children[::-1]
    while waiting:
        yield (node := waiting.pop())
        if node.type not in closed:
            waiting += node.named_children[::-1]


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
