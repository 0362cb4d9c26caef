"""Says which methods PHP's subscripts, loops, conversions and built-in functions call on an object."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.extraction.parsing import child, children, text
from store.code.extraction.readers import implied_call, implies, may_be_ours

_ITERATOR = ("getIterator", "rewind", "valid", "current", "next")


def _subscript(builder: Builder, node: Node) -> Iterator[int]:
    owner = builder.value(child(node, 0))
    if may_be_ours(builder, owner):
        yield from (implied_call(builder, owner, name) for name in _offset_methods(node))


def _offset_methods(subscript: Node) -> tuple[str, ...]:
    around = subscript.parent or subscript
    if around.type == "unset_statement":
        return ("offsetUnset",)
    if around.type == "argument" and around.parent and (call := around.parent.parent):
        function = child(call, "function")
        if function and function.text in (b"isset", b"empty"):
            return ("offsetExists",) if function.text == b"isset" else ("offsetExists", "offsetGet")
    if child(around, "left") == subscript:
        if around.type == "assignment_expression":
            return ("offsetSet",)
        if around.type == "augmented_assignment_expression":
            return ("offsetGet", "offsetSet")
        if text(child(around, "operator") or around) == "??":
            return ("offsetExists", "offsetGet")
    return ("offsetGet",)


def _loop(builder: Builder, node: Node) -> Iterator[int]:
    """Reads `foreach`. An `IteratorAggregate` has only the first of these methods, and an `Iterator` the others."""
    items = builder.value(child(node, 0))
    yield implied_call(builder, items, *_ITERATOR[:2])
    for name in (*_ITERATOR[2:], *["key"] * (children(node)[1].type == "pair")):
        yield implied_call(builder, items, _ITERATOR[0], name)


def _texts(builder: Builder, node: Node) -> Iterator[int]:
    parts = [inner for each in children(node) for inner in _listed(each)]
    return (implied_call(builder, builder.value(each), "__toString") for each in parts)


def _listed(node: Node) -> list[Node]:
    return children(node) if node.type == "sequence_expression" else [node]


def _cast(builder: Builder, node: Node) -> Iterator[int]:
    if text(child(node, "type") or node) == "string":
        yield implied_call(builder, builder.value(child(node, "value")), "__toString")


IMPLIED: dict[str, ImpliedReader] = {
    **dict.fromkeys(("binary_expression", "encapsed_string", "echo_statement", "print_intrinsic"), _texts),
    "subscript_expression": _subscript,
    "foreach_statement": _loop,
    "cast_expression": _cast,
    "clone_expression": implies(0, "__clone"),
}
IMPLYING_FUNCTIONS: dict[bytes, tuple[str, ...]] = {
    prefix + function: members
    for function, members in {
        b"count": ("count",),
        b"json_encode": ("jsonSerialize",),
        b"serialize": ("__serialize", "__sleep"),
        b"strval": ("__toString",),
        b"iterator_to_array": ("getIterator", "current"),
    }.items()
    for prefix in (b"", b"\\")
}
