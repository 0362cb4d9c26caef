"""Says which special methods Python's statements, operators and built-in functions call."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.extraction.parsing import child, children
from store.code.extraction.readers import implied_call, implies, may_be_ours
from store.code.model.facts import OPAQUE

_ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow", "@": "matmul",
    "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift",
}  # fmt: skip
_COMPARISONS = {
    "==": ("__eq__",), "!=": ("__ne__", "__eq__"),
    "<": ("__lt__",), "<=": ("__le__",), ">": ("__gt__",), ">=": ("__ge__",),
}  # fmt: skip
_UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
_TARGET_LISTS = ("pattern_list", "tuple_pattern", "list_pattern")


def _with(builder: Builder, node: Node) -> Iterator[int]:
    is_async = node.children[0].type == "async"
    for item in children(children(node)[0]):
        value = child(item, "value")
        manager = builder.value(child(value, 0) if value and value.type == "as_pattern" else value)
        for name in ("__aenter__", "__aexit__") if is_async else ("__enter__", "__exit__"):
            yield implied_call(builder, manager, name)


def _loop(builder: Builder, node: Node) -> Iterator[int]:
    items = builder.value(child(node, "right"))
    if may_be_ours(builder, items):
        start, advance = ("__aiter__", "__anext__") if node.children[0].type == "async" else ("__iter__", "__next__")
        yield (iterate := implied_call(builder, items, start))
        yield implied_call(builder, builder.add("call", "", iterate), advance)


def _subscript(builder: Builder, node: Node) -> Iterator[int]:
    owner = builder.value(child(node, "value"))
    if may_be_ours(builder, owner):
        yield from (implied_call(builder, owner, name) for name in _item_methods(node))


def _item_methods(subscript: Node) -> tuple[str, ...]:
    around = subscript.parent
    if around and around.type == "expression_list" and (outer := around.parent) and outer.type == "delete_statement":
        around = outer
    kind = around.type if around else ""
    if kind == "delete_statement":
        return ("__delitem__",)
    if around and kind in ("assignment", "augmented_assignment") and child(around, "left") == subscript:
        return ("__setitem__",) if kind == "assignment" else ("__getitem__", "__setitem__")
    return ("__setitem__",) if kind in _TARGET_LISTS else ("__getitem__",)


def _arithmetic(builder: Builder, node: Node) -> Iterator[int]:
    """Reads an operator. Only a literal on the left makes it sure that the right side is asked."""
    operator, left = child(node, "operator"), builder.value(child(node, "left"))
    sign = operator.type if operator else ""
    name = _ARITHMETIC.get(sign.removesuffix("="))
    if name and left == OPAQUE and sign != "%":  # A string formats itself.
        yield implied_call(builder, builder.value(child(node, "right")), f"__r{name}__")
    elif name:
        yield implied_call(builder, left, *[f"__i{name}__"] * sign.endswith("="), f"__{name}__")


def _comparison(builder: Builder, node: Node) -> Iterator[int]:
    parts = [each for each in node.children if not each.is_extra]
    for left, operator, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        if names := _COMPARISONS.get(operator.type):
            yield implied_call(builder, builder.value(left), *names)
        elif operator.type in ("in", "not in"):
            yield implied_call(builder, builder.value(right), "__contains__", "__iter__")


def _unary(builder: Builder, node: Node) -> Iterator[int]:
    if name := _UNARY.get(node.children[0].type):
        yield implied_call(builder, builder.value(child(node, "argument")), name)


IMPLIED: dict[str, ImpliedReader] = {
    "with_statement": _with,
    "for_statement": _loop,
    "for_in_clause": _loop,
    "subscript": _subscript,
    "binary_operator": _arithmetic,
    "augmented_assignment": _arithmetic,
    "comparison_operator": _comparison,
    "unary_operator": _unary,
    "await": implies(0, "__await__"),
}
IMPLYING_FUNCTIONS: dict[bytes, tuple[str, ...]] = {
    **{name.encode(): (f"__{name}__",) for name in "len iter next repr hash int float bytes abs reversed".split()},
    **dict.fromkeys(b"list tuple set sorted enumerate".split(), ("__iter__",)),
    b"str": ("__str__", "__repr__"),
    b"bool": ("__bool__", "__len__"),
}
