"""Says how Java's expressions and types are read."""

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.extraction import readers
from store.code.extraction.parsing import child, text
from store.code.languages.frameworks.table import handlers_of
from store.code.languages.packages import JvmModules
from store.code.model.facts import ANY_COUNT, UNKNOWN

CONSTRUCTOR = "<init>"
"""Shared with Kotlin, whose classes Java constructs and extends."""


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


def _integral_type(builder: Builder, node: Node) -> int:
    return builder.builtin("$char" if node.text == b"char" else "$number")


def _type(builder: Builder, node: Node) -> int:
    """Reads a type's name. Anything is an `Object`, so that type tells nothing."""
    return UNKNOWN if node.text == b"Object" else readers.named_type(builder, node)


def _sum(builder: Builder, node: Node) -> int:
    sides = (child(node, "left"), child(node, "right"))
    operator = child(node, "operator")
    is_text = operator and operator.type == "+" and builder.builtin("String") in map(builder.value, sides)
    return builder.builtin("String") if is_text else readers.opaque(builder, node)


_NUMBERS = ("decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal")

JAVA = Language(
    grammar="java",
    queries=("java.scm",),
    syntax=Syntax(
        names=frozenset({"identifier", "type_identifier"}),
        members={"field_access": ("object", "field")},
        calls={
            "method_invocation": CallSyntax("name", "arguments", read=_method),
            "object_creation_expression": CallSyntax(
                "type", "arguments", constructs=True, read=readers.constructed("type")
            ),
            "explicit_constructor_invocation": CallSyntax("constructor", "arguments", read=_other_constructor),
        },
        argument_lists=frozenset({"argument_list"}),
        values={
            **dict.fromkeys(_NUMBERS, readers.prelude_value("$number")),
            **dict.fromkeys(("true", "false"), readers.prelude_value("$boolean")),
            **dict.fromkeys(("object_creation_expression", "cast_expression"), readers.type_of("type")),
            "string_literal": readers.prelude_value("String"),
            "character_literal": readers.prelude_value("$char"),
            "type_identifier": readers.type_name,
            "scoped_type_identifier": readers.qualified_name,
            "this": readers.this,
            "super": readers.parent,
            "method_reference": _method_reference,
            "class_literal": _class_literal,
            "binary_expression": _sum,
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
            "integral_type": _integral_type,
            "floating_point_type": readers.prelude_value("$number"),
            "boolean_type": readers.prelude_value("$boolean"),
            "void_type": readers.opaque,
        },
        blocks=frozenset({"block"}),
        patterns={"variable_declarator": readers.through("name")},
        untyped=readers.callback_input,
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
    separate_methods=True,
)
