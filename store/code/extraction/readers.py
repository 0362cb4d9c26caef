"""Ready-made entries for the languages' syntax tables. A field is a name or a position among the named children."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from tree_sitter import Node

from store.code.extraction.outline import method_around
from store.code.extraction.parsing import child, children
from store.code.facts import OPAQUE, UNKNOWN
from store.code.languages.language import Reader, Step

if TYPE_CHECKING:
    from store.code.extraction.expressions import Builder

SAMPLED_ITEMS = 4  # The first items of a literal tell what the rest are.
MAX_TUPLE = 8


def opaque(builder: "Builder", node: Node) -> int:
    return OPAQUE


def unknown(builder: "Builder", node: Node) -> int:
    return UNKNOWN


def this(builder: "Builder", node: Node) -> int:
    return builder.names.this(node.start_byte)


def parent(builder: "Builder", node: Node) -> int:
    """`super`."""
    method = method_around(builder.names.scopes.at(node.start_byte))
    return builder.wrap("super", "", builder.names.owner_of(method)) if method else UNKNOWN


def value_of(*fields: str | int) -> Reader:
    """The value of one of these children."""
    return lambda builder, node: builder.union([builder.value(child(node, field)) for field in fields])


def type_of(*fields: str | int) -> Reader:
    """A value of the type that one of these children describes."""
    return lambda builder, node: builder.union([builder.type(child(node, field)) for field in fields])


def any_type(builder: "Builder", node: Node) -> int:
    return builder.union([builder.type(each) for each in children(node)])


def step(label: str, field: str | int) -> Reader:
    return lambda builder, node: builder.wrap("step", label, builder.value(child(node, field)))


def collection(name: str) -> Reader:
    """A literal of a prelude type, whose items are the node's children."""

    def read(builder: "Builder", node: Node) -> int:
        return builder.builtin(name, builder.union(map(builder.value, children(node)[:SAMPLED_ITEMS])))

    return read


def collection_type(name: str, field: str | int) -> Reader:
    return lambda builder, node: builder.builtin(name, builder.type(child(node, field)))


def tuple_value(builder: "Builder", node: Node) -> int:
    return builder.add("tuple", "", *map(builder.value, children(node)[:MAX_TUPLE]))


def tuple_type(builder: "Builder", node: Node) -> int:
    return builder.add("tuple", "", *map(builder.type, children(node)[:MAX_TUPLE]))


def generic_type(name: str | int, arguments: str | int) -> Reader:
    def read(builder: "Builder", node: Node) -> int:
        holder = child(node, arguments)
        types = [builder.type(each) for each in children(holder)] if holder else []
        return builder.instance(builder.value(child(node, name)), *types)

    return read


def by_position(node: Node) -> Iterable[tuple[Node, Step]]:
    """A pattern that unpacks a sequence."""
    return [(each, position) for position, each in enumerate(children(node))]


def through(field: str | int) -> Callable[[Node], Iterable[tuple[Node, Step]]]:
    """A pattern that only wraps another."""
    return lambda node: [(inner, "")] if (inner := child(node, field)) else []
