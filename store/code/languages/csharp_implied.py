"""Reads the calls that C# implies: operators, indexers, loops, `using`, `await`, deconstruction and initialisers."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.extraction.parsing import child, child_of_type, children
from store.code.extraction.readers import bare_arguments, implied_call, implies, may_be_ours

INDEXER = "this[]"
_FIXED = ("&&", "||", "??", "=", "??=")
"""No type can define these operators."""
_UNPACKING = ("tuple_expression", "declaration_expression", "tuple_pattern")


def _binary(builder: Builder, node: Node) -> Iterator[int]:
    operator, left, right = child(node, "operator"), child(node, "left"), child(node, "right")
    if operator is None or left is None or operator.type in _FIXED:
        if left and left.type in _UNPACKING:
            yield implied_call(builder, builder.value(right), "Deconstruct")
        return
    sign = operator.type.removesuffix("=") if node.type == "assignment_expression" else operator.type
    sides = [builder.value(left), builder.value(right)]
    for side in dict.fromkeys(sides):
        yield implied_call(builder, side, f"operator{sign}", arguments=sides)


def _unary(builder: Builder, node: Node) -> Iterator[int]:
    operator = node.children[0 if node.type == "prefix_unary_expression" else -1]
    if node.type == "prefix_unary_expression" or operator.type != "!":
        operand = builder.value(child(node, 0))
        yield implied_call(builder, operand, f"operator{operator.type}", arguments=[operand])


def _subscript(builder: Builder, node: Node) -> Iterator[int]:
    indices = [builder.value(each) for each in bare_arguments(child(node, "subscript"))]
    yield implied_call(builder, builder.value(child(node, "expression")), INDEXER, arguments=indices)


def _loop(builder: Builder, node: Node) -> Iterator[int]:
    items, target = builder.value(child(node, "right")), child(node, "left")
    yield implied_call(builder, items, "GetAsyncEnumerator" if child_of_type(node, "await") else "GetEnumerator")
    if target and target.type in _UNPACKING:
        yield implied_call(builder, builder.wrap("step", "item", items), "Deconstruct")


def _using(builder: Builder, node: Node) -> Iterator[int]:
    name = "DisposeAsync" if child_of_type(node, "await") else "Dispose"
    resource = child(node, 0) if child_of_type(node, "using") else None
    if resource and resource.type == "variable_declaration":
        targets = (child(each, "name") for each in children(resource) if each.type == "variable_declarator")
        values = [builder.names.look_up(builder.outline.spelling(each), resource.end_byte) for each in targets if each]
    else:
        values = [builder.value(resource)]
    return (implied_call(builder, value, name, arguments=()) for value in values)


def _initialiser(builder: Builder, node: Node) -> Iterator[int]:
    holder, items = node.parent, children(node)
    is_new = holder and holder.type.endswith("object_creation_expression")
    if is_new and items and items[0].type != "assignment_expression" and may_be_ours(builder, builder.value(holder)):
        for item in items:
            arguments = children(item) if item.type == "initializer_expression" else [item]
            yield implied_call(builder, builder.value(holder), "Add", arguments=list(map(builder.value, arguments)))


IMPLIED: dict[str, ImpliedReader] = {
    **dict.fromkeys(("binary_expression", "assignment_expression"), _binary),
    **dict.fromkeys(("prefix_unary_expression", "postfix_unary_expression"), _unary),
    **dict.fromkeys(("using_statement", "local_declaration_statement"), _using),
    "element_access_expression": _subscript,
    "foreach_statement": _loop,
    "await_expression": implies(0, "GetAwaiter"),
    "initializer_expression": _initialiser,
}
