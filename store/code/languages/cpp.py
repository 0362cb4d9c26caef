"""Says what C++ adds to C. Headers are read as C++ whichever language includes them."""

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax
from store.code.contract.scopes import Site
from store.code.extraction import readers
from store.code.extraction.parsing import child, child_of_type, children
from store.code.languages.c import SYNTAX, C, included, spelling
from store.code.languages.c_modules import NAMESPACE
from store.code.model.facts import UNKNOWN

_MAKERS = ("make_unique", "make_shared")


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
    return builder.names.follow(name, site.start) if "." in name else builder.add("import", NAMESPACE)


def _name(builder: Builder, node: Node) -> int:
    name = spelling(node)
    return _qualified(builder, node) if "." in name else builder.names.look_up(name, node.start_byte)


def _qualified(builder: Builder, node: Node) -> int:
    """Reads a qualified name.

    After `namespace a::b`, there is no `a` to start from, so the whole name is looked for as well.
    """
    name, followed = spelling(node), readers.type_name(builder, node)
    if "." not in name or name.startswith("std."):
        return followed
    return builder.union([followed, builder.names.free(name, node.start_byte)])


def _type_arguments(builder: Builder, node: Node | None) -> list[int]:
    while node and node.type == "qualified_identifier":
        node = child(node, "name")
    holder = child_of_type(node, "template_argument_list")
    return [builder.type(each) for each in children(holder)] if holder else []


def _type(builder: Builder, node: Node) -> int:
    return builder.instance(_qualified(builder, node), *_type_arguments(builder, node))


def _field(builder: Builder, node: Node) -> int:
    owner, name = builder.value(child(node, "argument")), child(node, "field")
    if child_of_type(node, "->"):
        owner = builder.wrap("step", "pointee", owner)
    return builder.member(owner, spelling(name).rpartition(".")[2]) if name else UNKNOWN


def _pointer(builder: Builder, node: Node) -> int:
    operand = builder.value(child(node, "argument"))
    return builder.wrap("step", "pointee", operand) if child_of_type(node, "*") else operand


def _templated(builder: Builder, node: Node) -> tuple[str, int]:
    """Returns the last name of a call's callee, and its first type argument."""
    callee = child(node, "function")
    types = _type_arguments(builder, callee)
    return (spelling(callee).rpartition(".")[2], types[0]) if callee and types else ("", UNKNOWN)


def _callee(builder: Builder, node: Node) -> int:
    name, made = _templated(builder, node)
    return builder.wrap("class_of", "", made) if name in _MAKERS else builder.value(child(node, "function"))


def _call(builder: Builder, node: Node) -> int:
    name, named_type = _templated(builder, node)
    if name in _MAKERS:
        return builder.builtin("unique_ptr", named_type)
    return named_type if name.endswith("_cast") else builder.plain_call(node)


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
            "call_expression": CallSyntax("function", "arguments", read=_callee),
            "new_expression": CallSyntax("type", "arguments", read=readers.constructed("type")),
            "compound_literal_expression": CallSyntax("type", "value", read=readers.constructed("type")),
            "declaration": CallSyntax("type", 0, read=readers.constructed("type"), split=_declared_arguments),
            "field_initializer": CallSyntax(-1, -1, read=_initialised),
        },
        values={
            **SYNTAX.values,
            **dict.fromkeys(("qualified_identifier", "template_function"), _name),
            "this": readers.this,
            "call_expression": _call,
            "field_expression": _field,
            "pointer_expression": _pointer,
            "subscript_expression": readers.step("index", "argument"),
            "new_expression": readers.type_of("type"),
        },
        types={**SYNTAX.types, **dict.fromkeys(("qualified_identifier", "template_type"), _type)},
        patterns={**SYNTAX.patterns, "structured_binding_declarator": readers.unknown_parts},
        spreads=frozenset({"parameter_pack_expansion"}),
        imported=_imported,
        inferred=frozenset({b"auto"}),
        traits=_traits,
        tuples=frozenset({"structured_binding_declarator"}),
        outcomes=readers.outcomes(bound="init_declarator"),
    ),
    prelude="cpp.prelude",
    constructors=("<init>",),
    steps={"item": (("item_",),), "index": (("operator[]",),), "pointee": (("operator->",),)},
    call_member="operator()",
    implicit_receiver=True,
    overloads=True,
)
