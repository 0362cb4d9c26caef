"""Offers ready-made entries for the languages' syntax tables.

A field is a name or a position among the named children.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import cast

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader, Reader, ResultUse
from store.code.contract.scopes import Declaration, Step
from store.code.extraction.outline import method_around
from store.code.extraction.parsing import ancestors, child, child_of_type, children
from store.code.model.facts import ANY_COUNT, OPAQUE, UNKNOWN

SAMPLED_ITEMS = 4  # The first items of a literal tell what the rest are.
MAX_TUPLE = 8
NO_MEMBER = "?"
"""A step that leads nowhere."""
_MAX_WRAPPERS = 4  # Nodes between an argument and its call.


def opaque(builder: Builder, node: Node) -> int:
    return OPAQUE


def unknown(builder: Builder, node: Node) -> int:
    return UNKNOWN


def this(builder: Builder, node: Node) -> int:
    return builder.names.this(node.start_byte)


def parent(builder: Builder, node: Node) -> int:
    """Reads `super`."""
    method = method_around(builder.names.scopes.at(node.start_byte))
    return builder.wrap("super", "", builder.names.owner_of(method)) if method else UNKNOWN


def value_of(*fields: str | int) -> Reader:
    """Makes a reader for the value of one of these children."""
    return lambda builder, node: builder.union([builder.value(child(node, field)) for field in fields])


def type_of(*fields: str | int) -> Reader:
    """Makes a reader for a value of the type that one of these children describes."""
    return lambda builder, node: builder.union([builder.type(child(node, field)) for field in fields])


def any_type(builder: Builder, node: Node) -> int:
    return builder.union([builder.type(each) for each in children(node)])


def coalescing(operator: str) -> Reader:
    """Makes a reader for a binary expression: this operator gives one of its sides, and any other a plain value."""
    either = value_of("left", "right")
    return lambda builder, node: either(builder, node) if child_of_type(node, operator) else OPAQUE


def step(label: str, field: str | int) -> Reader:
    return lambda builder, node: builder.wrap("step", label, builder.value(child(node, field)))


def collection(name: str) -> Reader:
    """Makes a reader for a literal of a prelude type, whose items are the node's children."""

    def read(builder: Builder, node: Node) -> int:
        return builder.builtin(name, builder.union(map(builder.value, children(node)[:SAMPLED_ITEMS])))

    return read


def collection_type(name: str, field: str | int) -> Reader:
    return lambda builder, node: builder.builtin(name, builder.type(child(node, field)))


def tuple_value(builder: Builder, node: Node) -> int:
    return builder.add("tuple", "", *map(builder.value, children(node)[:MAX_TUPLE]))


def tuple_type(builder: Builder, node: Node) -> int:
    return builder.add("tuple", "", *map(builder.type, children(node)[:MAX_TUPLE]))


def generic_type(name: str | int, arguments: str | int) -> Reader:
    def read(builder: Builder, node: Node) -> int:
        holder = child(node, arguments)
        types = [builder.type(each) for each in children(holder)] if holder else []
        return builder.instance(builder.value(child(node, name)), *types)

    return read


def type_name(builder: Builder, node: Node) -> int:
    """Reads what a plain or qualified name means where a type is expected."""
    return builder.names.follow(builder.outline.spelling(node), node.start_byte)


def qualified_name(builder: Builder, node: Node) -> int:
    """Reads a type's name whose qualifier may also be a package, which is no value."""
    dotted = builder.outline.spelling(node)
    return builder.union([type_name(builder, node), builder.add("free_type", dotted)])


def named_type(builder: Builder, node: Node) -> int:
    return builder.instance(type_name(builder, node))


def prelude_value(name: str) -> Reader:
    """Makes a reader for a literal whose type tells overloads apart."""
    return lambda builder, node: builder.builtin(name)


def constructed(field: str | int) -> Reader:
    """Makes a reader for the class that a child describes, as a callee."""
    return lambda builder, node: builder.wrap("class_of", "", builder.type(child(node, field)))


def own_class(builder: Builder, node: Node) -> int:
    return builder.wrap("class_of", "", own_type(builder, node))


def own_type(builder: Builder, node: Node) -> int:
    """Returns an instance of the type around a node, in a static method too."""
    method = method_around(builder.names.scopes.at(node.start_byte))
    return builder.wrap("self", "", builder.names.owner_of(method)) if method else UNKNOWN


def callback_input(builder: Builder, function: Declaration, position: int) -> int:
    """Returns what the call around an unnamed function passes to it."""
    node = function.site.node
    for holder in islice(ancestors(node), _MAX_WRAPPERS):
        if call := builder.syntax.calls.get(holder.type):
            arguments = builder.arguments(holder, call)
            if node in arguments:
                expected = builder.wrap("expected", arguments.index(node), builder.value(holder))
                return builder.wrap("input", position, expected)
            break
    return UNKNOWN


def implied_call(builder: Builder, receiver: int, *names: str, arguments: Sequence[int] | None = None) -> int:
    """Adds a call that the language makes on a value, of the first of these members that the value has.

    `arguments` serve only to choose among overloads.
    """
    if not may_be_ours(builder, receiver):
        return UNKNOWN
    callees = [builder.member(receiver, name) for name in names]
    if builder.language.overloads or builder.language.separate_methods:
        count = ANY_COUNT if arguments is None else len(arguments)
        callees = [builder.add("callee", count, each, *(arguments or ())) for each in callees]
    return builder.add("implied", "", receiver, *callees)


def may_be_ours(builder: Builder, value: int) -> bool:
    """Says whether a value may turn out to be of one of the project's types, as far as its own file shows."""
    expression = builder.expressions[value]
    if expression[0] == "instance":
        return bool(builder.expressions[expression[2]][0] != "builtin")
    while expression[0] in ("member", "call", "callee"):
        expression = builder.expressions[expression[2]]
    return expression[0] not in ("unknown", "opaque", "tuple", "untyped")


def implies(field: str | int, *members: str) -> ImpliedReader:
    """Makes a reader for a construct that calls each of these members on the value of a child."""

    def read(builder: Builder, node: Node) -> list[int]:
        receiver = builder.value(child(node, field))
        return [implied_call(builder, receiver, name) for name in members]

    return read


def bare_arguments(holder: Node | None) -> list[Node]:
    """Lists the arguments in a grammar that wraps each. The wrapper stays only around a named one."""
    wrappers = children(holder) if holder else []
    return [inner[0] if len(inner := children(each)) == 1 else each for each in wrappers]


def by_position(node: Node) -> Iterable[tuple[Node, Step]]:
    """Reads a pattern that unpacks a sequence."""
    return [(each, position) for position, each in enumerate(children(node))]


def unknown_parts(node: Node) -> Iterable[tuple[Node, Step]]:
    """Reads a pattern whose names are local, and of no known type."""
    return [(each, NO_MEMBER) for each in children(node)]


def through(field: str | int) -> Callable[[Node], Iterable[tuple[Node, Step]]]:
    """Makes a reader for a pattern that only wraps another."""
    return lambda node: [(inner, "")] if (inner := child(node, field)) else []


def modifiers(words: str, **others: str) -> dict[str, str]:
    """Builds `Syntax.modifiers` from the words that are traits themselves, and those that stand for one."""
    return {word: word for word in words.split()} | others


def outcomes(**node_types: str) -> dict[str, ResultUse]:
    """Builds `Syntax.outcomes` from the node types of each outcome."""
    return {kind: cast(ResultUse, outcome) for outcome, kinds in node_types.items() for kind in kinds.split()}
