"""Says how C#'s expressions and types are read."""

import re

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Declaration
from store.code.extraction import readers
from store.code.extraction.conditionals import without_conditionals
from store.code.extraction.parsing import ancestors, blanked, child, child_of_type, children, text
from store.code.languages import lambdas
from store.code.languages.csharp_implied import IMPLIED, INDEXER
from store.code.languages.frameworks.table import handlers_of
from store.code.languages.packages import DotNetModules
from store.code.model.facts import IN_PACKAGE, OPAQUE, UNKNOWN

_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(?:region|endregion|pragma|nullable)\b.*"
_PREDEFINED = {
    "string": "String", "bool": "Boolean", "char": "Char", "void": "Void_", "byte": "Byte", "sbyte": "SByte",
    "short": "Int16", "ushort": "UInt16", "int": "Int32", "uint": "UInt32", "long": "Int64", "ulong": "UInt64",
    "float": "Single", "double": "Double", "decimal": "Decimal",
}  # fmt: skip
_SUFFIXES = {"l": "Int64", "u": "UInt32", "ul": "UInt64", "lu": "UInt64", "f": "Single", "m": "Decimal"}
_TESTS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_ARITHMETIC = ("+", "-", "*", "/", "%", "|", "&")
_BRANCHES = ("parenthesized_expression", "conditional_expression", "switch_expression_arm", "switch_expression")


def _traits(node: Node) -> list[str]:
    """Marks a property whose accessors have no code."""
    accessors = child(node, "accessors") if node.type == "property_declaration" else None
    return ["bodiless"] if accessors and not any(child(each, "body") for each in children(accessors)) else []


def _spelling(node: Node) -> str:
    kind = node.type
    if kind == "qualified_name":
        return ".".join(map(_spelling, children(node)))
    if kind == "namespace_declaration":
        return ".".join(filter(None, (_namespace_around(node), _spelling(child(node, "name") or node.children[0]))))
    if kind == "operator":
        before = node.prev_sibling
        is_conversion = before and before.type in ("implicit", "explicit")
        return f"{text(before)} operator" if before and is_conversion else f"operator{text(node.next_sibling or node)}"
    if kind == "this":
        return INDEXER
    return text(node).partition("<")[0].removeprefix("global::").lstrip("@")


def _without_directives(source: bytes) -> bytes:
    """Blanks the preprocessor's directives, which may stand in the middle of a declaration."""
    return re.sub(_DIRECTIVE, lambda match: blanked(match[0]), without_conditionals(source))


def _namespace_around(node: Node) -> str:
    return next((_spelling(each) for each in ancestors(node) if each.type == "namespace_declaration"), "")


def _entity_traits(declaration: Declaration) -> list[str]:
    node, home = declaration.site.node, declaration.home
    traits = ["data"] if node.type == "record_declaration" else []
    if home and home.kind == "module" and child_of_type(home.declaration.site.node, "namespace_declaration"):
        traits.append(IN_PACKAGE + _namespace_around(node))
    return traits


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
    if holder and (node.text or b"").startswith((b"Expression<Func<", b"Expression<Action")):
        return builder.type(child(holder, 0))  # A lambda is written for it just as for the delegate.
    if node.text in (b"dynamic", b"Object"):
        return UNKNOWN
    named = (readers.qualified_name if is_qualified else readers.type_name)(builder, node)
    return builder.instance(named, *map(builder.type, children(holder) if holder else ()))


def _predefined_type(builder: Builder, node: Node) -> int:
    name = _PREDEFINED.get(text(node))
    return builder.builtin(name) if name else UNKNOWN if node.text == b"object" else OPAQUE


def _number(builder: Builder, node: Node) -> int:
    written = text(node).lower()
    suffix = written[len(written.rstrip("ul" if node.type == "integer_literal" else "fm")) :]
    return builder.builtin(_SUFFIXES.get(suffix, "Int32" if node.type == "integer_literal" else "Double"))


def _binary(builder: Builder, node: Node) -> int:
    operator = text(child(node, "operator") or node)
    if operator in _TESTS:
        return builder.builtin("Boolean")
    sides = [builder.value(child(node, "left")), builder.value(child(node, "right"))]
    if operator == "??":
        return builder.union(sides)
    if builder.builtin("String") in sides:
        return builder.builtin("String")
    is_like_left = sides[1] in (sides[0], builder.builtin("Int32")) or readers.may_be_ours(builder, sides[0])
    return builder.wrap("step", operator, sides[0]) if is_like_left and operator in _ARITHMETIC else OPAQUE


def _type_arguments(call: Node) -> Node | None:
    callee = child(call, "function")
    return child_of_type(callee and (child(callee, "name") or callee), "type_argument_list")


def _call(builder: Builder, node: Node) -> int:
    callee = child(node, "function")
    name = callee and (child(callee, "name") or callee)
    return builder.builtin("String") if name and name.text in (b"ToString", b"nameof") else builder.plain_call(node)


def _tuple(builder: Builder, node: Node) -> int:
    """Reads a tuple or its type. A part that is a bare name takes that name."""
    parts = children(node)[: readers.MAX_TUPLE]
    names = (child(each, "name") or (each.type == "argument" and child_of_type(each, "identifier")) for each in parts)
    values = (builder.value(child(each, -1)) if each.type == "argument" else builder.type(each) for each in parts)
    return builder.add("tuple", ",".join(text(name) if name else "" for name in names), *values)


def _anonymous(builder: Builder, node: Node) -> int:
    """Reads `new { a, b.C, D = e }` as a tuple with those names."""
    values = [each for each in children(node) if (each.next_sibling or each).type != "="][: readers.MAX_TUPLE]
    names = (
        each.prev_named_sibling if (each.prev_sibling or each).type == "=" else child(each, "name") for each in values
    )
    written = (text(name or value) for name, value in zip(names, values, strict=True))
    return builder.add("tuple", ",".join(each * each.isidentifier() for each in written), *map(builder.value, values))


def _switch(builder: Builder, node: Node) -> int:
    return builder.union(builder.value(child(arm, -1)) for arm in children(node)[1 : readers.SAMPLED_ITEMS])


def _query(builder: Builder, node: Node) -> int:
    last = child(node, -1)
    selected = child(last, 0) if last and last.type == "select_clause" else None
    return builder.builtin("IEnumerable", builder.value(selected))


def _implicit_array(builder: Builder, node: Node) -> int:
    return readers.collection("Array")(builder, child(node, -1) or node)


def _declared(builder: Builder, node: Node) -> int:
    """Reads what `out var x` or `var (a, b)` is given. It is a name's `value`, so the node is the `var`."""
    declaration = node.parent or node
    holder = declaration.parent or declaration
    if holder.type == "foreach_statement":
        return builder.wrap("step", "item", builder.value(child(holder, "right")))
    if holder.type == "assignment_expression":
        return builder.value(child(holder, "right"))
    return _expected(builder, declaration)


def _member_binding(builder: Builder, node: Node) -> int:
    """Reads the `.b` of `a?.b`."""
    return builder.wrap("member", _spelling(child(node, "name") or node), builder.value(_before_question_mark(node)))


def _element_binding(builder: Builder, node: Node) -> int:
    """Reads the `[0]` of `a?[0]`, or of `new A { [0] = b }`."""
    outer = node.parent and node.parent.parent
    owner = outer.parent if outer and outer.type == "initializer_expression" else _before_question_mark(node)
    return builder.wrap("step", "index", builder.value(owner))


def _before_question_mark(node: Node) -> Node | None:
    accesses = (each for each in ancestors(node) if each.type == "conditional_access_expression")
    owners = (child(each, "condition") for each in accesses)
    return next((each for each in owners if each and each.end_byte <= node.start_byte), None)


def _expected(builder: Builder, node: Node) -> int:
    """Returns the type that is asked for in a node's place."""
    holder = node.parent or node
    outer = holder.parent or holder
    if holder.type == "argument":
        return lambdas.expected_argument(builder, outer.parent, node)
    if holder.type in ("return_statement", "arrow_expression_clause", "lambda_expression"):
        asked = lambdas.expected_result(builder, node, _expected)
        is_async = "async" in builder.names.scopes.at(node.start_byte - 1).declaration.traits
        return builder.wrap("step", "await", asked) if is_async else asked
    if holder.type in _BRANCHES:
        return _expected(builder, holder)
    if holder.type in ("assignment_expression", "binary_expression"):
        return builder.value(child(holder, "left"))
    if holder.type == "initializer_expression":
        made = builder.value(outer)
        adding = builder.wrap("member", "Add", made)
        return builder.add("first", "", builder.wrap("input", 0, adding), builder.wrap("step", "item", made))
    return builder.type(child(outer if holder.type == "variable_declarator" else holder, "type"))


def _new(builder: Builder, node: Node) -> int:
    """Reads `new()`. As an argument it has no value, since its type follows from the overload."""
    outer = next(each for each in ancestors(node) if each.type not in (*_BRANCHES, "lambda_expression"))
    return UNKNOWN if outer.type == "argument" else _expected(builder, node)


def _target_class(builder: Builder, node: Node) -> int:
    return builder.wrap("class_of", "", _expected(builder, node))


def _other_constructor(builder: Builder, node: Node) -> int:
    return readers.parent(builder, node) if child_of_type(node, "base") else readers.own_class(builder, node)


def _attribute(builder: Builder, node: Node) -> int:
    name = _spelling(child(node, "name") or node)
    return builder.names.follow(f"{name.removesuffix('Attribute')}Attribute", node.start_byte)


_CALLS = {
    "invocation_expression": CallSyntax("function", "arguments", split=_arguments, generics=_type_arguments),
    "object_creation_expression": CallSyntax("type", "arguments", read=readers.constructed("type"), split=_arguments),
    "implicit_object_creation_expression": CallSyntax(0, 0, read=_target_class, split=_arguments),
    "constructor_initializer": CallSyntax(0, 0, read=_other_constructor, split=_arguments),
    "primary_constructor_base_type": CallSyntax("type", 1, read=readers.constructed("type"), split=_arguments),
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
            **dict.fromkeys(("integer_literal", "real_literal"), _number),
            **dict.fromkeys(("object_creation_expression", "cast_expression"), readers.type_of("type")),
            **dict.fromkeys(("parenthesized_expression", "postfix_unary_expression"), readers.value_of(0)),
            **dict.fromkeys(
                ("boolean_literal", "is_pattern_expression", "is_expression"), readers.prelude_value("Boolean")
            ),
            **dict.fromkeys(("prefix_unary_expression", "with_expression", "checked_expression"), readers.value_of(0)),
            "character_literal": readers.prelude_value("Char"),
            "predefined_type": lambda builder, node: builder.wrap("class_of", "", _predefined_type(builder, node)),
            "typeof_expression": lambda builder, node: builder.instance(builder.add("free_type", "Type")),
            "default_expression": readers.type_of("type"),
            "implicit_type": _declared,
            "tuple_expression": _tuple,
            "anonymous_object_creation_expression": _anonymous,
            "switch_expression": _switch,
            "query_expression": _query,
            "implicit_array_creation_expression": _implicit_array,
            "block": lambdas.block_result("Void_"),
            "identifier": _identifier,
            "generic_name": _generic_name,
            "qualified_name": readers.qualified_name,
            "attribute": _attribute,
            "this": readers.this,
            "base": readers.parent,
            "invocation_expression": _call,
            "implicit_object_creation_expression": _new,
            "array_creation_expression": readers.type_of("type"),
            "member_binding_expression": _member_binding,
            "element_binding_expression": _element_binding,
            "conditional_access_expression": readers.value_of(-1),
            "binary_expression": _binary,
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
            "tuple_type": _tuple,
        },
        blocks=frozenset({"block"}),
        keywords={"argument": ("name", -1)},
        patterns=dict.fromkeys(("parenthesized_variable_designation", "tuple_pattern"), readers.by_position),
        untyped=lambdas.inputs_from(_expected),
        entity_traits=_entity_traits,
        implied=IMPLIED,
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
    steps={
        "item": (("Item_",), ("GetEnumerator", "Current"), ("GetAsyncEnumerator", "Current")),
        "await": (("Await_",),),
        "index": ((INDEXER,),),
        **{sign: ((f"operator{sign}",),) for sign in _ARITHMETIC},
    },
    optional_steps=("await", *_ARITHMETIC),
    promise="Task",
    unpacks="Deconstruct",
    cursor="Current",
    call_member="Invoke",
    private_by_default=True,
    implicit_receiver=True,
    keyword_arguments=True,
    shared_names=True,
    overloads=True,
    prefers_generics=True,
    inherits_constructors=False,
    extensions=True,
    prepare=_without_directives,
)
