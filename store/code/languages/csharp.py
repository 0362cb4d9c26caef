"""Says how C#'s expressions and types are read."""

import re

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.extraction import readers
from store.code.extraction.conditionals import without_conditionals
from store.code.extraction.parsing import ancestors, blanked, child, child_of_type, children, text
from store.code.languages.frameworks.table import handlers_of
from store.code.languages.packages import DotNetModules
from store.code.model.facts import OPAQUE, UNKNOWN

_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(?:region|endregion|pragma|nullable)\b.*"
_PREDEFINED = {"string": "String", "bool": "Boolean", "object": "", "void": "", "char": ""}


def _traits(node: Node) -> list[str]:
    """Marks a property whose accessors have no code."""
    accessors = child(node, "accessors") if node.type == "property_declaration" else None
    return ["bodiless"] if accessors and not any(child(each, "body") for each in children(accessors)) else []


def _spelling(node: Node) -> str:
    if node.type == "qualified_name":
        return ".".join(map(_spelling, children(node)))
    return text(node).partition("<")[0].removeprefix("global::").lstrip("@")


def _without_directives(source: bytes) -> bytes:
    """Blanks the preprocessor's directives, which may stand in the middle of a declaration."""
    return re.sub(_DIRECTIVE, lambda match: blanked(match[0]), without_conditionals(source))


def _arguments(node: Node) -> list[Node]:
    return readers.bare_arguments(child_of_type(node, "argument_list"))


def _identifier(builder: Builder, node: Node) -> int:
    """Reads an identifier. The name of a property that an initialiser sets is a member of the new object."""
    holder = node.parent
    if holder and holder.type == "assignment_expression" and child(holder, "left") == node:
        initialiser = holder.parent
        if initialiser and initialiser.type == "initializer_expression":
            return builder.wrap("member", text(node), builder.value(initialiser.parent))
    if holder and node in (child(holder, "type"), child(holder, "returns")):
        return readers.type_name(builder, node)
    return builder.names.look_up(_spelling(node), node.start_byte)


def _generic_name(builder: Builder, node: Node) -> int:
    return builder.names.look_up(_spelling(node), node.start_byte)


def _type(builder: Builder, node: Node) -> int:
    is_qualified = node.type == "qualified_name"
    holder = child_of_type(child(node, "name") if is_qualified else node, "type_argument_list")
    named = (readers.qualified_name if is_qualified else readers.type_name)(builder, node)
    return builder.instance(named, *map(builder.type, children(holder) if holder else ()))


def _predefined_type(builder: Builder, node: Node) -> int:
    name = _PREDEFINED.get(text(node), "Number_")
    return builder.builtin(name) if name else UNKNOWN if node.text == b"object" else OPAQUE


def _call(builder: Builder, node: Node) -> int:
    callee = child(node, "function")
    name = (child(callee, "name") or callee) if callee else None
    if holder := child_of_type(name, "type_argument_list"):
        function = builder.callee(node, _CALLS[node.type])
        return builder.add("call", "", builder.add("specialize", "", function, *map(builder.type, children(holder))))
    return builder.plain_call(node)


def _member_binding(builder: Builder, node: Node) -> int:
    """Reads the `.b` of `a?.b`."""
    accesses = (each for each in ancestors(node) if each.type == "conditional_access_expression")
    owners = (child(each, "condition") for each in accesses)
    owner = next((each for each in owners if each and each.end_byte <= node.start_byte), None)
    return builder.wrap("member", _spelling(child(node, "name") or node), builder.value(owner))


def _target_type(builder: Builder, node: Node) -> int:
    """Returns the type that the surroundings give to `new()`."""
    holder = node.parent
    if holder is None or holder.type == "assignment_expression":
        return builder.value(child(holder, "left")) if holder else UNKNOWN
    if holder.type in ("return_statement", "arrow_expression_clause"):
        return builder.type(builder.names.scopes.at(node.start_byte).declaration.site.part("type"))
    declaration = holder.parent if holder.type == "variable_declarator" else holder
    return builder.type(child(declaration, "type")) if declaration else UNKNOWN


def _target_class(builder: Builder, node: Node) -> int:
    return builder.wrap("class_of", "", _target_type(builder, node))


def _other_constructor(builder: Builder, node: Node) -> int:
    return readers.parent(builder, node) if child_of_type(node, "base") else readers.own_class(builder, node)


def _attribute(builder: Builder, node: Node) -> int:
    name = _spelling(child(node, "name") or node)
    return builder.names.follow(f"{name.removesuffix('Attribute')}Attribute", node.start_byte)


_CALLS = {
    "invocation_expression": CallSyntax("function", "arguments", split=_arguments),
    "object_creation_expression": CallSyntax("type", "arguments", read=readers.constructed("type"), split=_arguments),
    "implicit_object_creation_expression": CallSyntax(0, 0, read=_target_class, split=_arguments),
    "constructor_initializer": CallSyntax(0, 0, read=_other_constructor, split=_arguments),
}
_STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression")

CSHARP = Language(
    grammar="csharp",
    queries=("csharp.scm",),
    syntax=Syntax(
        names=frozenset({"identifier", "implicit_parameter"}),
        members={"member_access_expression": ("expression", "name")},
        calls=_CALLS,
        argument_lists=frozenset(),
        values={
            **dict.fromkeys(_STRINGS, readers.prelude_value("String")),
            **dict.fromkeys(("integer_literal", "real_literal"), readers.prelude_value("Number_")),
            **dict.fromkeys(("object_creation_expression", "cast_expression"), readers.type_of("type")),
            **dict.fromkeys(("parenthesized_expression", "postfix_unary_expression"), readers.value_of(0)),
            "boolean_literal": readers.prelude_value("Boolean"),
            "predefined_type": readers.opaque,
            "identifier": _identifier,
            "generic_name": _generic_name,
            "qualified_name": readers.qualified_name,
            "attribute": _attribute,
            "this": readers.this,
            "base": readers.parent,
            "invocation_expression": _call,
            "implicit_object_creation_expression": _target_type,
            "array_creation_expression": readers.type_of("type"),
            "member_binding_expression": _member_binding,
            "conditional_access_expression": readers.value_of(-1),
            "binary_expression": readers.coalescing("??"),
            "as_expression": readers.type_of("right"),
            "await_expression": readers.step("await", 0),
            "element_access_expression": readers.step("index", "expression"),
            "conditional_expression": readers.value_of("consequence", "alternative"),
            "assignment_expression": readers.value_of("left"),
        },
        types={
            **dict.fromkeys(("identifier", "generic_name", "qualified_name"), _type),
            **dict.fromkeys(("nullable_type", "ref_type", "tuple_element"), readers.type_of("type")),
            "predefined_type": _predefined_type,
            "array_type": readers.collection_type("Array", "type"),
            "tuple_type": readers.tuple_type,
        },
        blocks=frozenset({"block"}),
        keywords={"argument": ("name", -1)},
        untyped=readers.callback_input,
        spelling=_spelling,
        inferred=frozenset({b"var"}),
        modifiers=readers.modifiers("abstract async override public internal protected private"),
        traits=_traits,
        tuples=frozenset({"tuple_pattern", "tuple_expression", "parenthesized_variable_designation"}),
        outcomes=readers.outcomes(
            awaited="await_expression",
            through="parenthesized_expression",
            member="member_access_expression",
            operand="binary_expression prefix_unary_expression element_access_expression if_statement while_statement"
            " foreach_statement interpolation",
            dropped="expression_statement",
            bound="variable_declarator assignment_expression",
            returned="return_statement arrow_expression_clause",
            argument="argument",
        ),
    ),
    modules=DotNetModules,
    handlers=handlers_of("csharp"),
    prelude="csharp.prelude",
    constructors=("<init>",),
    steps={"item": (("Item_",),), "await": (("Await_",),)},
    call_member="Invoke",
    private_by_default=True,
    implicit_receiver=True,
    keyword_arguments=True,
    shared_names=True,
    overloads=True,
    prepare=_without_directives,
)
