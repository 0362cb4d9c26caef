"""Says how Java's expressions and types are read."""

import re

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Declaration
from store.code.extraction import readers
from store.code.extraction.parsing import child, children, text
from store.code.languages import lambdas
from store.code.languages.frameworks.table import handlers_of
from store.code.languages.packages import JvmModules
from store.code.model.accessors import has_accessors, has_builder
from store.code.model.facts import ANY_COUNT, UNKNOWN

CONSTRUCTOR = "<init>"
"""Shared with Kotlin, whose classes Java constructs and extends."""


def _spelling(node: Node) -> str:
    """Leaves out the annotation in `Outer.@Nullable Inner`."""
    written = text(node)
    return re.sub(r"@[\w.]+\s*", "", written) if "@" in written else written


def _method(builder: Builder, node: Node) -> int:
    name, receiver = text(child(node, "name") or node), child(node, "object")
    return builder.member(builder.value(receiver), name) if receiver else builder.names.free(name, node.start_byte)


def _other_constructor(builder: Builder, node: Node) -> int:
    keyword = child(node, "constructor") or node
    return readers.parent(builder, node) if keyword.type == "super" else readers.own_class(builder, node)


def _method_reference(builder: Builder, node: Node) -> int:
    owner, name = builder.value(child(node, 0)), node.children[-1]
    return owner if name.type == "new" else builder.add("callee", ANY_COUNT, builder.member(owner, text(name)))


def _class_literal(builder: Builder, node: Node) -> int:
    return builder.builtin("Class", builder.type(child(node, 0)))


def _primitive(builder: Builder, node: Node) -> int:
    return builder.builtin(f"${text(node)}")


def _number(builder: Builder, node: Node) -> int:
    suffix = text(node)[-1].lower()
    if "floating" in node.type:
        return builder.builtin("$float" if suffix == "f" else "$double")
    return builder.builtin("$long" if suffix == "l" else "$int")


def _type(builder: Builder, node: Node) -> int:
    """Reads a type's name. Anything is an `Object`, so that type tells nothing."""
    return UNKNOWN if node.text == b"Object" else readers.named_type(builder, node)


def _binary(builder: Builder, node: Node) -> int:
    operator, left, right = (child(node, field) for field in ("operator", "left", "right"))
    if operator and operator.type in _TESTS:
        return builder.builtin("$boolean")
    sides = [builder.value(left), builder.value(right)]
    if builder.builtin("String") in sides:
        return builder.builtin("String")
    return sides[0] if sides[1] in (sides[0], builder.builtin("$int")) else readers.opaque(builder, node)


def _field(builder: Builder, node: Node) -> int:
    """Reads a field, or `Outer.this`."""
    name = child(node, "field")
    return (
        builder.instance(builder.value(child(node, "object")))
        if name and name.type == "this"
        else builder.plain_member(node)
    )


def _call(builder: Builder, node: Node) -> int:
    name = text(child(node, "name") or node)
    if name == "collect" and re.match(_KEEPS_ITEMS, text(child(node, "arguments") or node)):
        return builder.wrap("call", "", builder.member(builder.value(child(node, "object")), "toList"))
    return builder.builtin("String") if name == "toString" else builder.plain_call(node)


def _switch(builder: Builder, node: Node) -> int:
    results = (child(rule, -1) for rule in children(child(node, "body") or node)[: readers.SAMPLED_ITEMS])
    return builder.union(
        builder.value(child(each, 0)) for each in results if each and each.type == "expression_statement"
    )


def _expected(builder: Builder, node: Node) -> int:
    """Returns the type that is asked for in a node's place."""
    holder = node.parent or node
    if holder.type == "argument_list":
        return lambdas.expected_argument(builder, holder.parent, node)
    if holder.type in ("return_statement", "lambda_expression"):
        return lambdas.expected_result(builder, node, _expected)
    if holder.type in ("parenthesized_expression", "ternary_expression"):
        return _expected(builder, holder)
    if holder.type == "variable_declarator":
        return builder.type(child(holder.parent or holder, "type"))
    return builder.value(holder) if holder.type in ("assignment_expression", "cast_expression") else UNKNOWN


def _closed(builder: Builder, node: Node) -> list[int]:
    name = child(node, "name")
    value = builder.names.look_up(text(name), node.end_byte) if name else builder.value(child(node, 0))
    return [readers.implied_call(builder, value, "close", arguments=())]


def _lombok(declaration: Declaration) -> list[str]:
    """Marks the fields and the classes for which Lombok generates methods."""
    own = declaration.decorators
    if declaration.kind != "field":
        return ["builder"] if has_builder(own) else []
    return ["accessors"] if has_accessors(own, (declaration.owner or declaration).decorators) else []


_NUMBERS = (
    *(f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")),
    "decimal_floating_point_literal",
)
_TESTS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_KEEPS_ITEMS = r"\(\s*(?:\w+\.)?to(?:(?:Unmodifiable|Immutable)?(?:List|Set)|Collection)\("
"""The arguments of a stream's `collect` that gathers its items as they are."""

JAVA = Language(
    grammar="java",
    queries=("java.scm",),
    syntax=Syntax(
        names=frozenset({"identifier", "type_identifier"}),
        members={"field_access": ("object", "field")},
        calls={
            "method_invocation": CallSyntax(
                "name", "arguments", read=_method, generics=lambda node: child(node, "type_arguments")
            ),
            "object_creation_expression": CallSyntax(
                "type", "arguments", constructs=True, read=readers.constructed("type")
            ),
            "explicit_constructor_invocation": CallSyntax("constructor", "arguments", read=_other_constructor),
        },
        argument_lists=frozenset({"argument_list"}),
        values={
            **dict.fromkeys(_NUMBERS, _number),
            **dict.fromkeys(("true", "false", "instanceof_expression"), readers.prelude_value("$boolean")),
            **dict.fromkeys(("object_creation_expression", "cast_expression"), readers.type_of("type")),
            "string_literal": readers.prelude_value("String"),
            "character_literal": readers.prelude_value("$char"),
            "type_identifier": readers.type_name,
            "scoped_type_identifier": readers.qualified_name,
            "this": readers.this,
            "super": readers.parent,
            "method_reference": _method_reference,
            "class_literal": _class_literal,
            "binary_expression": _binary,
            "unary_expression": readers.value_of("operand"),
            "update_expression": readers.value_of(0),
            "switch_expression": _switch,
            "field_access": _field,
            "method_invocation": _call,
            "block": lambdas.block_result("$void"),
            "array_access": readers.step("index", "array"),
            "array_creation_expression": readers.collection_type("$array", "type"),
            "parenthesized_expression": readers.value_of(0),
            "assignment_expression": readers.value_of("left"),
            "ternary_expression": readers.value_of("consequence", "alternative"),
        },
        types={
            **dict.fromkeys(("type_bound", "catch_type"), readers.any_type),
            **dict.fromkeys(("wildcard", "annotated_type"), readers.type_of(-1)),
            "type_identifier": _type,
            "identifier": readers.named_type,
            "generic_type": readers.generic_type(0, 1),
            "array_type": readers.collection_type("$array", "element"),
            **dict.fromkeys(("integral_type", "floating_point_type", "boolean_type", "void_type"), _primitive),
        },
        blocks=frozenset({"block"}),
        patterns={"variable_declarator": readers.through("name")},
        spelling=_spelling,
        untyped=lambdas.inputs_from(_expected),
        entity_traits=_lombok,
        implied={"enhanced_for_statement": readers.implies("value", "iterator"), "resource": _closed},
        inferred=frozenset({b"var"}),
        modifiers=readers.modifiers("abstract public protected private"),
        decorators={"Override": "override"},
    ),
    modules=JvmModules,
    handlers=handlers_of("jvm"),
    prelude="java.prelude",
    constructors=(CONSTRUCTOR,),
    sequence="$array",
    call_member="$call",
    private_by_default=True,
    implicit_receiver=True,
    shared_names=True,
    overloads=True,
    inherits_constructors=False,
    functional_interfaces=True,
    generated_accessors=True,
    imports_prelude=True,
    separate_methods=True,
)
