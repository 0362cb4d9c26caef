"""Says how Kotlin's expressions and types are read. Its grammar has few fields, so children are found by type."""

import re

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Declaration
from store.code.extraction import readers
from store.code.extraction.parsing import child, child_of_type, children, text
from store.code.languages.frameworks.table import handlers_of
from store.code.languages.java import CONSTRUCTOR
from store.code.languages.packages import JvmModules
from store.code.model.facts import ANY_COUNT, RECEIVER_INPUT, UNKNOWN

_ONE_LINE_TYPE = rb"(?m)^([\w ]*\b(?:class|interface|object) [^{\n]*\{ *(?:\w+ )*(?:fun|va[lr]) .*[^;\n]) \}$"
_RETURN_RECEIVER = ("apply", "also", "takeIf", "takeUnless")
_RUN_ON_RECEIVER = ("apply", "run")
_PASS_RECEIVER = ("let", "also", "use", "takeIf", "takeUnless")


def _spelling(node: Node) -> str:
    if node.type == "user_type":
        return ".".join(text(each) for each in children(node) if each.type == "type_identifier")
    return (
        text(child(node, -1) or node if node.type == "navigation_suffix" else node)
        .replace("`", "")
        .replace(".Companion.", ".")
    )


def _close_lines(source: bytes) -> bytes:
    """Rewrites the bodies that close on the line of their last member.

    The grammar fails on a type's body that closes on the line of its last member, unless a `;` comes first.
    """
    return re.sub(_ONE_LINE_TYPE, rb"\1;}", source)


def _arguments(node: Node) -> list[Node]:
    holder = child_of_type(node, "call_suffix") or node
    block = child_of_type(child_of_type(holder, "annotated_lambda"), "lambda_literal")
    return readers.bare_arguments(child_of_type(holder, "value_arguments")) + ([block] if block else [])


def _scoped(call: Node | None, names: tuple[str, ...]) -> Node | None:
    """Returns the receiver of `x.let { }` and its kin."""
    callee = child(call, 0) if call and call.type == "call_expression" else None
    name = child(callee, -1) if callee and callee.type == "navigation_expression" else None
    return child(callee, 0) if callee and name and _spelling(name) in names else None


def _call(builder: Builder, node: Node) -> int:
    if receiver := _scoped(node, _RETURN_RECEIVER):
        return builder.value(receiver)
    callee = builder.callee(node, _CALLS["call_expression"])
    if holder := child_of_type(child_of_type(node, "call_suffix"), "type_arguments"):
        return builder.add("call", "", builder.add("specialize", "", callee, *map(builder.type, children(holder))))
    return builder.plain_call(node)


def _lambda_input(builder: Builder, function: Declaration, position: int) -> int:
    receiver = _scoped(_call_around(function.site.node), _PASS_RECEIVER)
    return builder.value(receiver) if receiver else readers.callback_input(builder, function, position)


def _receiver(builder: Builder, function: Declaration) -> int:
    node = function.site.node
    if node.type != "lambda_literal":
        return builder.type(function.receiver.part("type")) if function.receiver else UNKNOWN
    call = _call_around(node)
    if call and text(child(call, 0) or call) == "with":
        return builder.value(_arguments(call)[0])
    subject = _scoped(call, _RUN_ON_RECEIVER)
    return builder.value(subject) if subject else readers.callback_input(builder, function, RECEIVER_INPUT)


def _call_around(block: Node) -> Node | None:
    """Returns the call that a lambda follows."""
    holder = block.parent
    return holder.parent.parent if holder and holder.type == "annotated_lambda" and holder.parent else None


def _this(builder: Builder, node: Node) -> int:
    """Reads `this`. A plain `this` in a block that has a receiver is that receiver."""
    function = builder.names.scopes.at(node.start_byte).declaration
    is_in_block = function.site.node.type == "lambda_literal" and node.text == b"this"
    subject = _scoped(_call_around(function.site.node), _RUN_ON_RECEIVER) if is_in_block else None
    return builder.value(subject) if subject else readers.this(builder, node)


def _name(builder: Builder, node: Node) -> int:
    """Reads a name. `it` is the parameter of the nearest lambda that names none."""
    name, position = _spelling(node), node.start_byte
    if name == "it" and not builder.names.is_local(name, position):
        for scope in builder.names.scopes.at(position).outwards():
            function = scope.declaration
            if function.site.node.type == "lambda_literal" and not function.parameters:
                return _lambda_input(builder, function, 0)
    return builder.names.look_up(name, position)


def _infix(builder: Builder, node: Node) -> int:
    return builder.member(builder.value(child(node, 0)), text(child(node, 1) or node))


def _other_constructor(builder: Builder, node: Node) -> int:
    return readers.parent(builder, node) if text(node).startswith("super") else readers.own_class(builder, node)


def _callable_reference(builder: Builder, node: Node) -> int:
    owner, name = child_of_type(node, "type_identifier"), text(node.children[-1])
    if owner is None:
        return builder.names.look_up(name, node.start_byte)
    named = builder.names.look_up(text(owner), node.start_byte)
    return named if name == "class" else builder.add("callee", ANY_COUNT, builder.member(named, name))


def _type_name(builder: Builder, node: Node) -> int:
    return (readers.qualified_name if "." in _spelling(node) else readers.type_name)(builder, node)


def _type(builder: Builder, node: Node) -> int:
    holder = child_of_type(node, "type_arguments")
    arguments = map(builder.type, children(holder) if holder else ())
    return UNKNOWN if node.text == b"Any" else builder.instance(_type_name(builder, node), *arguments)


_CALLS = {
    "call_expression": CallSyntax(0, 1, split=_arguments),
    "infix_expression": CallSyntax(1, 2, read=_infix),
    "constructor_invocation": CallSyntax(0, 1, read=readers.constructed(0), split=_arguments),
    "constructor_delegation_call": CallSyntax(0, 0, read=_other_constructor, split=_arguments),
}
_WRAPPED_TYPES = ("nullable_type", "receiver_type", "type_projection", "parenthesized_type")

KOTLIN = Language(
    grammar="kotlin",
    queries=("kotlin.scm",),
    syntax=Syntax(
        names=frozenset({"simple_identifier", "type_identifier", "interpolated_identifier"}),
        members=dict.fromkeys(("navigation_expression", "directly_assignable_expression"), (0, -1)),
        calls=_CALLS,
        argument_lists=frozenset(),
        values={
            **dict.fromkeys(
                ("parenthesized_expression", "postfix_expression", "property_delegate"), readers.value_of(0)
            ),
            "string_literal": readers.prelude_value("String"),
            "integer_literal": readers.prelude_value("Int"),
            "long_literal": readers.prelude_value("Long"),
            "boolean_literal": readers.prelude_value("Boolean"),
            "simple_identifier": _name,
            "user_type": _type_name,
            "call_expression": _call,
            "callable_reference": _callable_reference,
            "this_expression": _this,
            "super_expression": readers.parent,
            "object_literal": lambda builder, node: builder.instance(
                builder.declared(builder.outline.by_node[node.id])
            ),
            "as_expression": readers.type_of(1),
            "elvis_expression": readers.value_of(0, 1),
            "indexing_expression": readers.step("index", 0),
        },
        types={
            **dict.fromkeys(_WRAPPED_TYPES, readers.type_of(-1)),
            "user_type": _type,
            "type_identifier": readers.named_type,
            "function_type": lambda builder, node: builder.value(node),
        },
        blocks=frozenset({"statements"}),
        patterns={
            "multi_variable_declaration": readers.unknown_parts,
            "variable_declaration": readers.through(0),
        },
        keywords={"value_argument": (0, -1)},
        spreads=frozenset({"spread_expression"}),
        untyped=_lambda_input,
        receiver=_receiver,
        spelling=_spelling,
        modifiers=readers.modifiers(
            "abstract override public internal protected private", suspend="async", sealed="abstract"
        ),
        tuples=frozenset({"multi_variable_declaration"}),
        outcomes=readers.outcomes(bound="property_declaration"),
    ),
    modules=JvmModules,
    handlers=handlers_of("jvm"),
    prelude="kotlin.prelude",
    constructors=(CONSTRUCTOR,),
    steps={"item": (("item_",), ("$item",), ("iterator", "next")), "index": (("get",),)},
    sequence="Array",
    call_member="invoke",
    implicit_receiver=True,
    keyword_arguments=True,
    shared_names=True,
    overloads=True,
    prepare=_close_lines,
)
