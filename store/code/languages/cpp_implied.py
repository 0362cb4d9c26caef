"""Says which operators and destructors C++ calls without naming them, and what a range `for` calls."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.contract.scopes import Declaration
from store.code.extraction.parsing import child, children
from store.code.extraction.readers import implied_call, may_be_ours
from store.code.languages.c import SYNTAX
from store.code.languages.cpp_pointers import declared_depth, depth, local_site
from store.code.model.facts import OPAQUE, UNKNOWN

_DESTRUCTOR = "$destructor"
_NOT_FOR_POINTERS = frozenset("* / % << >> & | ^ ~ *= /= %= <<= >>= &= |= ^=".split())
_NOT_OVERLOADED = ("&&", "||", "and", "or")
_SHOWN_BY_TYPE = ("field_expression", "qualified_identifier", "call_expression", "binary_expression")
"""For these, the declaration that the resolver finds says whether they are pointers."""


def destructor(builder: Builder, declared: Declaration) -> dict[str, int]:
    """Gives every class's destructor the same name, since `delete` does not spell the class."""
    own = (each.declaration for each in declared.members.get(f"~{declared.name}", ()))
    listed = [builder.declared(each) for each in own if each and each.listed]
    return {_DESTRUCTOR: builder.union(listed)} if listed else {}


def is_ours(builder: Builder, value: int) -> bool:
    """Also rules out a built-in type, and one that is written with `std::`."""
    expression = builder.expressions[value]
    if expression[0] == "instance":
        named = builder.expressions[expression[2]]
        if named[0] == "import" or (named[0] == "member" and builder.expressions[named[2]][1] == "std"):
            return False
    return may_be_ours(builder, value)


def _object(builder: Builder, node: Node | None) -> int:
    """Returns the value of an operand, unless it may be a pointer."""
    while node and node.type == "parenthesized_expression":
        node = child(node, 0)
    value = builder.value(node)
    if node is None or not is_ours(builder, value):
        return value
    if (stars := depth(builder, node)) is not None:
        return OPAQUE if stars else value
    is_inferred = node.type == "identifier" and local_site(builder, node)
    if is_inferred or node.type == "call_expression":
        return builder.add("object", "", value) if builder.expressions[value][0] == "call" else UNKNOWN
    return builder.add("object", "", value) if node.type in ("identifier", *_SHOWN_BY_TYPE) else UNKNOWN


def _operator(builder: Builder, sign: str, *operands: int) -> int:
    if not any(is_ours(builder, each) for each in operands):
        return UNKNOWN
    member = implied_call(builder, operands[0], f"operator{sign}", arguments=operands[1:])
    return builder.add("operator", f"operator{sign}", member, *operands)


def _binary(builder: Builder, node: Node) -> int:
    operator = child(node, "operator")
    if operator is None or operator.type in _NOT_OVERLOADED:
        return UNKNOWN
    sides = (child(node, "left"), child(node, "right"))
    if operator.type in _NOT_FOR_POINTERS:
        return _operator(builder, operator.type, builder.value(sides[0]), _object(builder, sides[1]))
    if operator.type == "=":
        target = _object(builder, sides[0])
        if not is_ours(builder, target):
            return UNKNOWN
        return builder.add("operator", "operator=", OPAQUE, target, builder.value(sides[1]))
    return _operator(builder, operator.type, *(_object(builder, each) for each in sides))


def binary_value(builder: Builder, node: Node) -> int:
    """Reads what an operator gives. A pointer with an offset is still that pointer."""
    left, operator = child(node, "left"), child(node, "operator")
    if operator and operator.type == "+" and depth(builder, left):
        return builder.value(left)
    return builder.wrap("call", "", _binary(builder, node))


def _unary(builder: Builder, node: Node) -> Iterator[int]:
    operator = child(node, "operator")
    if operator and operator.type not in ("&", "."):
        operand = _object(builder, child(node, "argument"))
        is_postfix = node.type == "update_expression" and operator == node.children[-1]
        yield _operator(builder, operator.type, operand, *[OPAQUE] * is_postfix)


def _subscript(builder: Builder, node: Node) -> Iterator[int]:
    owner = _object(builder, child(node, "argument"))
    if is_ours(builder, owner) and (indices := child(node, "indices")):
        yield implied_call(builder, owner, "operator[]", arguments=list(map(builder.value, children(indices))))


def _loop(builder: Builder, node: Node) -> Iterator[int]:
    items = _object(builder, child(node, "right"))
    if is_ours(builder, items):
        yield from (implied_call(builder, items, name, arguments=()) for name in ("begin", "end"))


def _deleted(builder: Builder, node: Node) -> Iterator[int]:
    yield implied_call(builder, builder.value(child(node, -1)), _DESTRUCTOR, arguments=())


def _local(builder: Builder, node: Node) -> Iterator[int]:
    """Reads the declaration of a local object, which the end of its block destroys."""
    for each in node.children_by_field_name("declarator"):
        inner = child(each, "declarator") or each
        if inner.type == "identifier" and not declared_depth(each):
            made = builder.type(child(node, "type")) or _object(builder, child(each, "value"))
            if is_ours(builder, made):
                yield implied_call(builder, made, _DESTRUCTOR, arguments=())


IMPLIED: dict[str, ImpliedReader] = {
    **SYNTAX.implied,
    **dict.fromkeys(("binary_expression", "assignment_expression"), lambda builder, node: [_binary(builder, node)]),
    **dict.fromkeys(("unary_expression", "update_expression", "pointer_expression", "field_expression"), _unary),
    "subscript_expression": _subscript,
    "for_range_loop": _loop,
    "delete_expression": _deleted,
    "declaration": _local,
}
