"""Says how the expressions and annotations of TypeScript, TSX and JavaScript are read."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, InferenceRules, Language, Syntax
from store.code.contract.scopes import Declaration, Step
from store.code.extraction import readers
from store.code.extraction.parsing import child, children, text, unquoted
from store.code.languages.frameworks.table import handlers_of, meteor_calls
from store.code.languages.typescript_docs import documented_type
from store.code.languages.typescript_implied import IMPLIED
from store.code.languages.typescript_modules import GLOBALS, NodeModules
from store.code.model.facts import OPAQUE, UNKNOWN, Entity, Operation
from store.code.model.languages import LANGUAGES

_MAX_MEMBERS = 300  # A longer literal is data.
_MAX_CLIMB = 6  # Literals between a callback and whatever gives it a type.


def _traits(node: Node) -> list[str]:
    if not node.type.endswith("_signature"):
        return []
    return ["bodiless", *("optional" for each in node.children if each.type == "?")]


def _call(builder: Builder, node: Node) -> int:
    callee = child(node, "function")
    if callee and (callee.type == "import" or (callee.type == "identifier" and callee.text == b"require")):
        arguments = builder.arguments(node, _CALLS["call_expression"])
        if not arguments or arguments[0].type != "string":
            return UNKNOWN
        module = builder.add("import", unquoted(arguments[0]))
        return builder.builtin("Promise", module) if callee.type == "import" else module
    if callee and callee.type == "member_expression" and (name := child(callee, "property")):
        if name.text == b"bind":
            return builder.value(child(callee, "object"))
        if name.text in (b"call", b"apply"):
            return builder.union(
                [builder.wrap("call", "", builder.value(child(callee, "object"))), builder.plain_call(node)]
            )
    return builder.plain_call(node)


def _member(builder: Builder, node: Node) -> int:
    """Reads a member. As a value, `x.constructor` is the class and not its initialiser."""
    name = child(node, "property")
    if name and name.text == b"constructor":
        return builder.wrap("class_of", "", builder.value(child(node, "object")))
    return builder.plain_member(node)


def _object(builder: Builder, node: Node) -> int:
    """Reads an object literal, or the type of one."""
    members: dict[str, int] = {}
    spread: list[int] = []
    for entry in children(node)[:_MAX_MEMBERS]:
        if declaration := builder.outline.by_node.get(entry.id):
            if "setter" not in declaration.traits:
                members[declaration.name] = builder.declared(declaration)
        elif entry.type == "shorthand_property_identifier":
            members[text(entry)] = builder.value(entry)
        elif entry.type == "spread_element":
            spread.insert(0, builder.value(child(entry, 0)))
        elif key := child(entry, "key"):
            members[unquoted(key)] = builder.value(child(entry, "value"))
        elif name := child(entry, "name"):
            members[unquoted(name)] = builder.type(child(entry, "type"))
    if not members and not spread:
        return UNKNOWN
    return builder.unnamed(Entity("object", -1, members, bases=tuple(spread)))


def _array(builder: Builder, node: Node) -> int:
    items = children(node)
    if 1 < len(items) <= readers.MAX_TUPLE and all(each.type != "spread_element" for each in items):
        return readers.tuple_value(builder, node)
    return readers.collection("Array")(builder, node)


def _subscript(builder: Builder, node: Node) -> int:
    owner, index = builder.value(child(node, "object")), child(node, "index")
    return _indexed(builder, owner, index)


def _lookup_type(builder: Builder, node: Node) -> int:
    index = child(node, 1)
    return _indexed(builder, builder.type(child(node, 0)), child(index, 0) if index else None)


def _indexed(builder: Builder, owner: int, index: Node | None) -> int:
    if index and index.type == "string":
        return builder.wrap("member", unquoted(index), owner)
    if index and index.type == "number" and text(index).isdecimal():
        return builder.wrap("element", int(text(index)[:9]), owner)
    return builder.wrap("step", "index", owner)


def _binary(builder: Builder, node: Node) -> int:
    operator = node.child_by_field_name("operator")
    sides = _LOGICAL.get(operator.type if operator else "")
    return builder.union([builder.value(child(node, side)) for side in sides]) if sides else OPAQUE


def _cast(builder: Builder, node: Node) -> int:
    """Reads a cast. `as const` and `as any` tell nothing, and leave the value what it was."""
    return builder.type(child(node, 1)) or builder.value(child(node, 0))


def _predefined_type(builder: Builder, node: Node) -> int:
    return UNKNOWN if node.text in (b"any", b"unknown", b"object") else OPAQUE


def _generic_type(builder: Builder, node: Node) -> int:
    name, holder = child(node, "name"), child(node, "type_arguments")
    operation = _TYPE_OPERATORS.get(text(name)) if name else None
    if operation and holder:
        return builder.wrap(*operation, builder.type(child(holder, 0)))
    return readers.generic_type("name", "type_arguments")(builder, node)


def _contextual(builder: Builder, function: Declaration, position: int) -> int:
    return builder.wrap("input", position, _expected(builder, function.site.node, _MAX_CLIMB))


def _expected(builder: Builder, node: Node, climb: int) -> int:
    """Returns the type that a node's surroundings ask of it."""
    parent = node.parent
    holder = parent.parent if parent else None
    if not parent or not holder or not climb:
        return UNKNOWN
    kind = parent.type
    if kind == "arguments":
        return builder.wrap("expected", children(parent).index(node), builder.value(holder))
    if kind in ("variable_declarator", "public_field_definition"):
        return builder.type(child(parent, "type"))
    if kind in ("as_expression", "satisfies_expression"):
        return builder.type(child(parent, 1))
    if kind in ("pair", "object") and (key := child(parent, "key") or child(node, "name")):
        owner = _expected(builder, holder if kind == "pair" else parent, climb - 1)
        return builder.wrap("member", unquoted(key), owner)
    if kind in ("return_statement", "arrow_function"):
        outer = builder.names.scopes.at(node.start_byte - 1).declaration.site
        result = builder.type(outer.part("type")) or builder.wrap("call", "", _expected(builder, outer.node, climb - 1))
        return builder.wrap("step", "await", result)
    if kind == "assignment_expression":
        return builder.value(child(parent, "left"))
    if kind == "array":
        return builder.wrap("step", "item", _expected(builder, parent, climb - 1))
    return (
        _expected(builder, parent, climb - 1) if kind in ("parenthesized_expression", "ternary_expression") else UNKNOWN
    )


def _object_pattern(node: Node) -> Iterable[tuple[Node, Step]]:
    for entry in children(node):
        if entry.type == "rest_pattern":
            yield entry, ""
        elif (key := child(entry, "key")) and (value := child(entry, "value")):
            yield value, unquoted(key)
        else:
            name = child(entry, "left") or entry
            yield name, text(name)


def _array_pattern(node: Node) -> Iterable[tuple[Node, Step]]:
    """Reads a pattern that unpacks an array. Positions are counted by commas, since a pattern may leave holes."""
    position = 0
    for entry in node.children:
        position += entry.type == ","
        if entry.is_named:
            yield entry, "" if entry.type == "rest_pattern" else position


def _separate_signatures(source: bytes) -> bytes:
    """Separates call signatures from the line before them.

    Without semicolons, the grammar reads a call signature's `<T>` as type arguments for the line before it.
    """
    return re.sub(_BEFORE_SIGNATURE, rb"\1;", source) if re.search(rb"\n[ \t]+<", source) else source


_BEFORE_SIGNATURE = (
    rb"((?<!=)[\w>\]}]\n"  # The end of a type,
    rb"(?:[ \t]*(?://.*|/?\*.*)?\n){0,60})"  # any comments,
    rb"[ \t](?=[ \t]*<(?:\n|[A-Z]\w*(?: extends| =|,|>\()))"  # and the space that becomes a semicolon.
)
_LOGICAL = {"||": ("left", "right"), "??": ("left", "right"), "&&": ("right",)}
_TYPE_OPERATORS: dict[str, tuple[Operation, str]] = {
    "ReturnType": ("call", ""),
    "InstanceType": ("call", "new"),
    "Awaited": ("step", "await"),
}
_CALLS = {
    "call_expression": CallSyntax("function", "arguments"),
    "new_expression": CallSyntax("constructor", "arguments", constructs=True),
}

_SYNTAX = Syntax(
    names=frozenset(
        {
            "identifier", "type_identifier", "property_identifier", "private_property_identifier", "default",
            "shorthand_property_identifier", "shorthand_property_identifier_pattern",
        }
    ),
    members={
        "member_expression": ("object", "property"),
        "nested_identifier": ("object", "property"),
        "nested_type_identifier": ("module", "name"),
    },
    calls=_CALLS,
    argument_lists=frozenset({"arguments"}),
    values={
        **dict.fromkeys(("string", "template_string", "number", "regex", "true", "false"), readers.opaque),
        **dict.fromkeys(("parenthesized_expression", "non_null_expression"), readers.value_of(0)),
        "satisfies_expression": readers.value_of(0),
        "this": readers.this,
        "super": readers.parent,
        "call_expression": _call,
        "member_expression": _member,
        "object": _object,
        "array": _array,
        "spread_element": readers.step("item", 0),
        "subscript_expression": _subscript,
        "binary_expression": _binary,
        "as_expression": _cast,
        "type_assertion": readers.type_of(0),
        "await_expression": readers.step("await", 0),
        "assignment_expression": readers.value_of("right"),
        "augmented_assignment_expression": readers.value_of("left", "right"),
        "ternary_expression": readers.value_of("consequence", "alternative"),
        "sequence_expression": readers.value_of(-1),
        "instantiation_expression": readers.value_of(0),
    },
    types={
        **dict.fromkeys(("type_annotation", "parenthesized_type", "readonly_type"), readers.type_of(0)),
        **dict.fromkeys(("optional_type", "rest_type", "type_arguments"), readers.type_of(0)),
        **dict.fromkeys(("required_parameter", "optional_parameter"), readers.type_of("type")),
        **dict.fromkeys(("union_type", "intersection_type"), readers.any_type),
        **dict.fromkeys(("function_type", "constructor_type"), lambda builder, node: builder.value(node)),
        **dict.fromkeys(("literal_type", "template_literal_type", "index_type_query"), readers.unknown),
        "predefined_type": _predefined_type,
        "generic_type": _generic_type,
        "extends_clause": readers.generic_type("value", "type_arguments"),
        "array_type": readers.collection_type("Array", 0),
        "tuple_type": readers.tuple_type,
        "object_type": _object,
        "lookup_type": _lookup_type,
        "type_query": readers.value_of(0),
        "this_type": readers.this,
        "conditional_type": readers.type_of("consequence", "alternative"),
    },
    blocks=frozenset({"statement_block", "switch_case", "if_statement", "arrow_function", "binary_expression"}),
    patterns={
        "object_pattern": _object_pattern,
        "array_pattern": _array_pattern,
        "assignment_pattern": readers.through("left"),
        "rest_pattern": readers.through(0),
    },
    spreads=frozenset({"spread_element"}),
    dotted=frozenset({"this", "super", "import", "new", "true", "false", "null", "undefined"}),
    untyped=_contextual,
    modifiers=readers.modifiers("abstract override public protected private"),
    traits=_traits,
    implied=IMPLIED,
    tuples=frozenset({"array_pattern"}),
    outcomes=readers.outcomes(
        awaited="await_expression void typeof",
        through="parenthesized_expression non_null_expression && || ??",
        member="member_expression",
        operand="subscript_expression binary_expression unary_expression if_statement while_statement"
        " for_in_statement spread_element template_substitution augmented_assignment_expression",
        dropped="expression_statement",
        bound="variable_declarator assignment_expression",
        returned="return_statement",
        argument="arguments",
    ),
)  # fmt: skip

TYPESCRIPT = Language(
    grammar="typescript",
    queries=("typescript.scm",),
    syntax=_SYNTAX,
    modules=NodeModules,
    inference=InferenceRules("typescript.standard", counts_arguments=False),
    prelude="typescript.prelude",
    constructors=LANGUAGES["typescript"].constructors,
    sequence="Array",
    promise="Promise",
    call_member="$call",
    private_prefix="#",
    explicit_exports=True,
    handlers=handlers_of("node"),
    string_calls=meteor_calls,
    prepare=_separate_signatures,
    builtins=GLOBALS,
)

TSX = TYPESCRIPT._replace(grammar="tsx", queries=("typescript.scm", "jsx.scm"), prepare=None)
JAVASCRIPT = TSX._replace(syntax=_SYNTAX._replace(documented=documented_type))
