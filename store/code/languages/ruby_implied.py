"""Says which methods Ruby's operators, subscripts, loops and interpolations call."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.extraction import readers
from store.code.extraction.parsing import child, children, text
from store.code.model.facts import OPAQUE, UNKNOWN

_LOGICAL = ("&&", "||", "and", "or")
_TESTS = {
    "==": ("==", "<=>"), "!=": ("!=", "==", "<=>"), "===": ("===", "=="), "=~": ("=~",), "!~": ("!~", "=~"),
    **{sign: (sign, "<=>") for sign in ("<", "<=", ">", ">=", "<=>")},
}  # fmt: skip
"""The methods that are tried in turn: `Comparable` supplies the others from `<=>`."""
_UNARY = {"-": "-@", "+": "+@", "~": "~", "!": "!"}


def binary_value(builder: Builder, node: Node) -> int:
    sign = _sign(node)
    if sign in _LOGICAL:
        sides = ("left", "right") if sign in ("||", "or") else ("right",)
        return builder.union([builder.value(child(node, side)) for side in sides])
    if sign in _TESTS or builder.value(child(node, "left")) == OPAQUE:
        return OPAQUE
    return builder.wrap("call", "", _operator(builder, node))


def subscript_value(builder: Builder, node: Node) -> int:
    """Reads `table[key]`. The key's text stands as its argument, since each key may give another type."""
    reader = readers.implied_call(builder, builder.value(child(node, "object")), "[]")
    return reader and builder.add("call", "", reader, builder.add("untyped", text(children(node)[-1])[:40]))


def _sign(node: Node) -> str:
    operator = child(node, "operator")
    return operator.type if operator else ""


def _operator(builder: Builder, node: Node) -> int:
    sign = _sign(node).removesuffix("=") if node.type == "operator_assignment" else _sign(node)
    if sign in _LOGICAL:
        return UNKNOWN
    return readers.implied_call(builder, builder.value(child(node, "left")), *_TESTS.get(sign, (sign,)))


def _operator_assignment(builder: Builder, node: Node) -> Iterator[int]:
    """Reads `cart.total += 1`, which calls the writer beside the reader that it spells."""
    yield _operator(builder, node)
    left = child(node, "left")
    if left and left.type == "call" and (method := child(left, "method")):
        yield readers.implied_call(builder, builder.value(child(left, "receiver")), f"{text(method)}=")


def _subscript(builder: Builder, node: Node) -> Iterator[int]:
    owner, around = builder.value(child(node, "object")), node.parent
    kind = around.type if around and child(around, "left") == node else ""
    for name in {"assignment": ("[]=",), "operator_assignment": ("[]", "[]=")}.get(kind, ("[]",)):
        yield readers.implied_call(builder, owner, name)


def _unary(builder: Builder, node: Node) -> Iterator[int]:
    if name := _UNARY.get(_sign(node)):
        yield readers.implied_call(builder, builder.value(child(node, "operand")), name)


def _enumeration(builder: Builder, node: Node) -> Iterator[int]:
    """Reads `items.map`, which runs `each` unless the type has a `map` of its own."""
    name = text(child(node, "method") or node)
    receiver = child(node, "receiver")
    items = builder.value(receiver) if receiver else readers.this(builder, node)
    each = readers.implied_call(builder, items, "each")
    yield each and builder.add("dispatched", "", each, builder.member(items, name))


IMPLIED: dict[str, ImpliedReader] = {
    "binary": lambda builder, node: [_operator(builder, node)],
    "operator_assignment": _operator_assignment,
    "element_reference": _subscript,
    "unary": _unary,
    "call": _enumeration,
    "in": readers.implies(0, "each"),
    "interpolation": readers.implies(-1, "to_s"),
    "splat_argument": readers.implies(0, "to_a"),
    "block_argument": readers.implies(0, "to_proc"),
}
