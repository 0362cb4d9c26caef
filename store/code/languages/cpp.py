"""Says what C++ adds to C. Headers are read as C++ whichever language includes them."""

import re
from collections.abc import Iterable
from functools import partial, reduce

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax
from store.code.contract.scopes import Site, Step
from store.code.extraction import readers
from store.code.extraction.parsing import blanked, child, child_of_type, children, text
from store.code.languages.c import SYNTAX, C, included, prepared, spelling
from store.code.languages.c_modules import NAMESPACE
from store.code.languages.cpp_implied import IMPLIED, binary_value, destructor
from store.code.languages.cpp_pointers import constancy, declared_depth, depth, entity_traits
from store.code.model.facts import OPAQUE, UNKNOWN

_MAKERS = ("make_unique", "make_shared")
_POINTER_CASTS = ("static_pointer_cast", "dynamic_pointer_cast", "const_pointer_cast")
_INLINE_NAMESPACE = rb"inline namespace (\w+)(?=\s*\{)"
_DEFAULTED = rb"(::~?\w+\([^()]*\)\s*(?:noexcept\s*)?)= default;"
"""Outside its class, the grammar takes this for an assignment."""
_LITERALS = {
    "string_literal": "char*",
    "concatenated_string": "char*",
    "char_literal": "char",
    "true": "bool",
    "false": "bool",
}


def _prepared(source: bytes) -> bytes:
    """Also unnames an inline namespace, whose members belong to the one around it, and gives `= default` a body."""
    source = re.sub(_INLINE_NAMESPACE, lambda found: b"       namespace " + blanked(found[1]), prepared(source))
    return re.sub(_DEFAULTED, rb"\1{}        ", source)


def _traits(node: Node) -> list[str]:
    """Reads `override` and `= 0`, which come after a method's parameters."""
    declarator, body = child(node, "declarator"), child(node, "body")
    head = (node.text or b"")[: (body.start_byte if body else node.end_byte) - node.start_byte]
    tail = head.rpartition(b")")[2] if declarator and b")" in head else b""
    return ["override"] * (b"override" in tail) + ["abstract"] * tail.replace(b" ", b"").endswith(b"=0;")


def _imported(builder: Builder, site: Site) -> int:
    if site.node.type == "preproc_include":
        return included(builder, site)
    name = spelling(site.parts["module"][0])
    if "wildcard" in site.parts:
        return builder.add("import", NAMESPACE + name)
    if site.node.type == "namespace_alias_definition":
        return builder.names.free(name, site.start, "free_type")
    return _qualified(builder, site.parts["module"][0]) if "." in name else builder.add("free", name)


def _name(builder: Builder, node: Node) -> int:
    if node.type == "qualified_identifier":
        return _qualified(builder, node)
    return builder.names.look_up(spelling(node), node.start_byte)


def _qualified(builder: Builder, node: Node) -> int:
    """Reads a qualified name.

    After `namespace a::b`, there is no `a` to start from, so the whole name is looked for as well.
    """
    name = spelling(node)
    if node.type == "qualified_identifier" and not child(node, "scope"):
        first, *rest = name.split(".")
        return reduce(builder.member, rest, builder.add("free_type" if rest else "free", first))
    followed = _followed(builder, node)
    if "." not in name or name.startswith("std.") or b">::" in (node.text or b""):
        return followed
    return builder.union([followed, builder.names.free(name, node.start_byte)])


def _followed(builder: Builder, node: Node) -> int:
    """Follows the parts of a name. A class among them keeps its type arguments."""
    found = UNKNOWN
    rest: Node | None = node
    while rest:
        is_last = rest.type != "qualified_identifier"
        part, rest = (rest, None) if is_last else (child(rest, "scope"), child(rest, "name"))
        if part:
            name = spelling(part)
            found = builder.member(found, name) if found else builder.names.type_named(name, node.start_byte)
            if not is_last and (arguments := _type_arguments(builder, part)):
                found = builder.wrap("class_of", "", builder.instance(found, *arguments))
    return found


def _template_arguments(node: Node | None) -> Node | None:
    while node and node.type in ("qualified_identifier", "field_expression", "dependent_name"):
        node = child(node, -1)
    return child_of_type(node, "template_argument_list")


def _type_arguments(builder: Builder, node: Node | None) -> list[int]:
    holder = _template_arguments(node)
    return [builder.type(each) for each in children(holder)] if holder else []


def _type(builder: Builder, node: Node) -> int:
    return builder.instance(_qualified(builder, node), *_type_arguments(builder, node))


def _built_in(builder: Builder, name: str) -> int:
    """Returns a value of a built-in type. Its name serves only to tell overloads apart."""
    return builder.instance(builder.add("import", f"{NAMESPACE}.{name}"))


def _primitive(builder: Builder, node: Node) -> int:
    holder = node.parent
    stars = declared_depth(child(holder, "declarator")) if holder else 0
    return _built_in(builder, " ".join(text(node).split()) + "*" * stars)


def _literal(name: str, builder: Builder, node: Node) -> int:
    return _built_in(builder, name)


def _number(builder: Builder, node: Node) -> int:
    written = text(node)
    return _built_in(builder, "int") if written.isdecimal() and written != "0" else OPAQUE


def _placeholder(builder: Builder, node: Node) -> int:
    """Reads `auto`, which before a function leaves the result's type to what follows the parameters."""
    trailing = child_of_type(node.parent and child(node.parent, "declarator"), "trailing_return_type")
    return builder.type(child(trailing, 0)) if trailing else UNKNOWN


def _step(builder: Builder, label: str, operand: Node | None) -> int:
    value, stars = builder.value(operand), depth(builder, operand)
    if stars:
        return value
    is_named = stars is None and operand and operand.type in ("identifier", "field_expression", "call_expression")
    return builder.wrap("followed" if is_named else "step", label, value)


def _bound_names(node: Node) -> Iterable[tuple[Node, Step]]:
    """Reads `auto [a, b]`. The names have types if it unpacks a pair."""
    names = children(node)
    return zip(names, ("first", "second"), strict=True) if len(names) == 2 else readers.unknown_parts(node)


def _argument_as_parameter(builder: Builder, node: Node) -> int:
    named = child(node, "type")
    return _name(builder, named) if named and not child(node, "declarator") else UNKNOWN


def _field(builder: Builder, node: Node) -> int:
    operand, name = child(node, "argument"), child(node, "field")
    owner = _step(builder, "pointee", operand) if child_of_type(node, "->") else builder.value(operand)
    return builder.member(owner, spelling(name).rpartition(".")[2]) if name else UNKNOWN


def _pointer(builder: Builder, node: Node) -> int:
    operand = child(node, "argument")
    return _step(builder, "pointee", operand) if child_of_type(node, "*") else builder.value(operand)


def _templated(builder: Builder, node: Node) -> tuple[str, int]:
    """Returns the last name of a call's callee, and its first type argument."""
    callee = child(node, "function")
    types = _type_arguments(builder, callee)
    return (spelling(callee).rpartition(".")[2], types[0]) if callee and types else ("", UNKNOWN)


def _callee(builder: Builder, node: Node) -> int:
    name, made = _templated(builder, node)
    if name in _MAKERS:
        return builder.wrap("class_of", "", made)
    callee = child(node, "function")
    named = builder.value(callee)
    operation, label, *owners = builder.expressions[named]
    may_be_method = callee and owners and callee.type in ("identifier", "field_expression")
    if callee and may_be_method and operation in ("member", "free") and (known := constancy(builder, callee)):
        return builder.add(operation, label, builder.add("qualified", known, owners[0]), *owners[1:])
    return named


def _call(builder: Builder, node: Node) -> int:
    name, named_type = _templated(builder, node)
    if name in _MAKERS or name in _POINTER_CASTS:
        return builder.builtin("unique_ptr", named_type)
    return named_type if name.endswith("_cast") else builder.plain_call(node)


def _generics(node: Node) -> Node | None:
    callee = child(node, "function")
    return None if callee and spelling(callee).endswith(_MAKERS) else _template_arguments(callee)


def _declared_class(builder: Builder, node: Node) -> int:
    """Reads the class whose constructor a declaration runs. That of a variable defined elsewhere runs none."""
    if child(node, "value") or (node.text or b"").startswith(b"extern"):
        return UNKNOWN
    return builder.wrap("class_of", "", builder.type(child(node, "type")))


def _initialised(builder: Builder, node: Node) -> int:
    """Reads a base or the class itself, among a constructor's initialisers."""
    return readers.type_name(builder, child(node, 0) or node)


def _declared_arguments(node: Node) -> list[Node]:
    """Lists the arguments of a variable's constructor.

    The grammar takes `Lock lock(mutex)` for a function's declaration, and the arguments for its parameters.
    """
    declarator = child(node, "declarator") or node
    holder = child(declarator, "value") or child(declarator, "parameters")
    return children(holder) if holder else []


CPP = C._replace(
    grammar="cpp",
    queries=("c.scm", "cpp.scm"),
    syntax=SYNTAX._replace(
        calls={
            "call_expression": CallSyntax("function", "arguments", read=_callee, generics=_generics),
            "new_expression": CallSyntax("type", "arguments", read=readers.constructed("type")),
            "compound_literal_expression": CallSyntax("type", "value", read=readers.constructed("type")),
            "declaration": CallSyntax("type", 0, read=_declared_class, split=_declared_arguments),
            "field_initializer": CallSyntax(-1, -1, read=_initialised),
        },
        values={
            **SYNTAX.values,
            **dict.fromkeys(("qualified_identifier", "template_function"), _name),
            "this": readers.this,
            "call_expression": _call,
            "field_expression": _field,
            "pointer_expression": _pointer,
            "subscript_expression": lambda builder, node: _step(builder, "index", child(node, "argument")),
            **{kind: partial(_literal, name) for kind, name in _LITERALS.items()},
            "number_literal": _number,
            "binary_expression": binary_value,
            "update_expression": readers.value_of("argument"),
            "parameter_declaration": _argument_as_parameter,
            "new_expression": readers.type_of("type"),
        },
        types={
            **SYNTAX.types,
            **dict.fromkeys(("qualified_identifier", "template_type"), _type),
            **dict.fromkeys(("primitive_type", "sized_type_specifier"), _primitive),
            "dependent_type": readers.type_of(0),
            "decltype": readers.value_of(0),
            "placeholder_type_specifier": _placeholder,
        },
        patterns={**SYNTAX.patterns, "structured_binding_declarator": _bound_names},
        spreads=frozenset({"parameter_pack_expansion"}),
        imported=_imported,
        inferred=frozenset({b"auto"}),
        traits=_traits,
        entity_traits=entity_traits,
        unnamed_members=destructor,
        implied=IMPLIED,
        tuples=frozenset({"structured_binding_declarator"}),
        outcomes=readers.outcomes(bound="init_declarator"),
    ),
    prelude="cpp.prelude",
    constructors=("<init>",),
    steps={
        "item": (("item_",), ("begin", "operator*"), ("begin",)),
        "index": (("operator[]",),),
        "pointee": (("operator->",), ("operator*",)),
    },
    prepare=_prepared,
    argument_lookup=True,
    inherits_constructors=False,
    call_member="operator()",
    implicit_receiver=True,
    overloads=True,
)
