"""Reads the calls that Kotlin implies: operators, subscripts, loops, destructuring, delegates and Java's setters."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.extraction.parsing import child, child_of_type, children, text
from store.code.extraction.readers import implied_call, may_be_ours

ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_BINARY = {
    **ARITHMETIC,
    **dict.fromkeys(("<", ">", "<=", ">="), "compareTo"),
    **dict.fromkeys(("==", "!="), "equals"),
    **dict.fromkeys(("in", "!in"), "contains"),
    "..": "rangeTo",
}
_UNARY = {"+": "unaryPlus", "-": "unaryMinus", "!": "not", "++": "inc", "--": "dec"}


def _binary(builder: Builder, node: Node) -> Iterator[int]:
    operator = child_of_type(node, *_BINARY)
    left, right = child(node, 0), child(node, -1)
    if operator and right and right.type != "null_literal":
        is_open_range = builder.outline.source[operator.start_byte : operator.end_byte + 1] == b"..<"
        name = "rangeUntil" if is_open_range else _BINARY[operator.type]
        receiver, argument = (right, left) if name == "contains" else (left, right)
        yield implied_call(builder, builder.value(receiver), name, arguments=[builder.value(argument)])


def _unary(builder: Builder, node: Node) -> Iterator[int]:
    if operator := child_of_type(node, *_UNARY):
        yield implied_call(builder, builder.value(child(node, -1)), _UNARY[operator.type], arguments=())


def _subscript(builder: Builder, node: Node) -> Iterator[int]:
    yield implied_call(builder, builder.value(child(node, 0)), "get", arguments=_indices(builder, node))


def _indices(builder: Builder, node: Node) -> list[int]:
    return [builder.value(each) for each in children(child(node, -1) or node)]


def _assignment(builder: Builder, node: Node) -> Iterator[int]:
    target, value = node.children[0], child(node, -1)
    suffix, owner = child(target, -1), builder.value(child(target, 0))
    if suffix is None or not may_be_ours(builder, owner):
        return
    if operator := child_of_type(node, *(f"{sign}=" for sign in ARITHMETIC)):
        name = ARITHMETIC[operator.type[0]]
        yield implied_call(builder, builder.value(target), f"{name}Assign", name, arguments=[builder.value(value)])
    elif target.named_child_count == 2 and suffix.type == "indexing_suffix":
        yield implied_call(builder, owner, "set", arguments=[*_indices(builder, target), builder.value(value)])
    elif target.named_child_count == 2 and suffix.type == "navigation_suffix":
        name = text(child(suffix, -1) or suffix)
        yield builder.add("implied", "", owner, builder.add("setter", name, owner))


def _loop(builder: Builder, node: Node) -> Iterator[int]:
    keyword = child_of_type(node, "in")
    items = builder.value(keyword and keyword.next_named_sibling)
    yield implied_call(builder, items, "iterator", arguments=())
    yield from _components(builder, node, builder.wrap("step", "item", items))


def _destructuring(builder: Builder, node: Node) -> Iterator[int]:
    holder = node.parent
    if holder and holder.type == "property_declaration":
        yield from _components(builder, holder, builder.value(child(holder, -1)))


def _components(builder: Builder, holder: Node, value: int) -> Iterator[int]:
    names = child_of_type(holder, "multi_variable_declaration")
    for number, name in enumerate(children(names) if names else (), 1):
        if name.text != b"_":
            yield implied_call(builder, value, f"component{number}", arguments=())


def _delegate(builder: Builder, node: Node) -> Iterator[int]:
    given = builder.value(child(node, 0))
    yield implied_call(builder, given, "provideDelegate")
    delegate = builder.wrap("step", "provide", given)
    yield implied_call(builder, delegate, "getValue")
    if text(child_of_type(node.parent, "binding_pattern_kind") or node) == "var":
        yield implied_call(builder, delegate, "setValue")


def _used(builder: Builder, name: Node) -> Iterator[int]:
    """Reads the `use` of `resource.use { }`."""
    if access := name.parent and name.parent.parent:
        yield implied_call(builder, builder.value(child(access, 0)), "close", arguments=())


IMPLIED: dict[str, ImpliedReader] = {
    **dict.fromkeys(("additive_expression", "multiplicative_expression", "range_expression"), _binary),
    **dict.fromkeys(("comparison_expression", "equality_expression", "check_expression"), _binary),
    **dict.fromkeys(("prefix_expression", "postfix_expression"), _unary),
    "indexing_expression": _subscript,
    "assignment": _assignment,
    "for_statement": _loop,
    "multi_variable_declaration": _destructuring,
    "property_delegate": _delegate,
    "simple_identifier": _used,
}
