"""Says how C's declarators, expressions and types are read. C++ builds on it. The preprocessor is not run."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Declaration, Site, Step
from store.code.extraction import readers
from store.code.extraction.conditionals import without_conditionals
from store.code.extraction.parsing import ancestors, child, text, unquoted
from store.code.languages.c_macros import KEYWORDS, without_annotations
from store.code.languages.c_modules import CModules
from store.code.model.facts import SHIM, UNKNOWN

_CALLED = r'"(?:[^"\\]|\\.)*"|(?:\.|->|::|#)\s*\w+|\b([A-Za-z_]\w*)\s*\('


def spelling(node: Node) -> str:
    """Returns the name inside a declarator, dotted and without template arguments."""
    while node.type.endswith("declarator") and (inner := child(node, "declarator") or child(node, 0)):
        node = inner
    if node.type == "qualified_identifier":
        return ".".join(spelling(each) for each in (child(node, "scope"), child(node, "name")) if each)
    if node.type.startswith("template_") or node.type == "dependent_name":
        return spelling(child(node, "name") or child(node, 0) or node.children[0])
    return "".join(text(node).split()).replace("::", ".")


def prepared(source: bytes) -> bytes:
    return without_annotations(without_conditionals(source))


def included(builder: Builder, site: Site) -> int:
    return builder.add("import", unquoted(site.parts["module"][0]))


def _calls_in_body(builder: Builder, macro: Node) -> Iterator[int]:
    """Yields the functions and macros that a macro calls by a plain name. The grammar leaves its body as text."""
    body, parameters = child(macro, "value"), child(macro, "parameters")
    own = {text(each) for each in (*(parameters.named_children if parameters else ()), child(macro, "name") or macro)}
    for name in dict.fromkeys(re.findall(_CALLED, text(body)) if body else ()):
        if name and name not in own and name.encode() not in KEYWORDS:
            yield builder.add("functions", "", builder.add("free", name))


def macro_traits(declaration: Declaration) -> list[str]:
    """Marks a macro such as `#define fileno _fileno`. It stands for a reserved name, which is a platform's own."""
    node = declaration.site.node
    value = child(node, "value") if node.type == "preproc_def" else None
    return [SHIM] if value and declaration.name.islower() and re.fullmatch(r"_\w+\s*", text(value)) else []


def _tagged_type(builder: Builder, node: Node) -> int:
    """Reads `struct name`, with or without its body."""
    if declaration := builder.outline.by_node.get(node.id):
        return builder.instance(builder.declared(declaration))
    name = child(node, "name")
    return readers.named_type(builder, name) if name else UNKNOWN


def _designated_field(builder: Builder, node: Node) -> int:
    """Reads the `.name` of an initialiser, when that is a whole variable's."""
    holders = [each for each, _ in zip(ancestors(node), range(4), strict=False)]
    if [each.type for each in holders[2:]] != ["init_declarator", "declaration"] or node.prev_named_sibling:
        return UNKNOWN
    return builder.wrap("member", text(node).lstrip("."), builder.type(child(holders[3], "type")))


def _declarator(node: Node) -> Iterable[tuple[Node, Step]]:
    inner = child(node, "declarator") or child(node, -1)
    return [(inner, "")] if inner else []


_DECLARATORS = ("pointer", "array", "init", "parenthesized", "function", "reference", "variadic", "attributed")

SYNTAX = Syntax(
    names=frozenset({"identifier", "type_identifier", "field_identifier"}),
    members={"field_expression": ("argument", "field")},
    calls={"call_expression": CallSyntax("function", "arguments")},
    argument_lists=frozenset({"argument_list", "initializer_list"}),
    values={
        **dict.fromkeys(("string_literal", "number_literal", "char_literal", "true", "false"), readers.opaque),
        **dict.fromkeys(("cast_expression", "compound_literal_expression"), readers.type_of("type")),
        **dict.fromkeys(("pointer_expression", "subscript_expression"), readers.value_of("argument")),
        "type_identifier": readers.type_name,
        "field_designator": _designated_field,
        "parenthesized_expression": readers.value_of(0),
        "assignment_expression": readers.value_of("left"),
        "conditional_expression": readers.value_of("consequence", "alternative"),
    },
    types={
        **dict.fromkeys(("struct_specifier", "union_specifier", "class_specifier", "enum_specifier"), _tagged_type),
        **dict.fromkeys(("primitive_type", "sized_type_specifier"), readers.opaque),
        "type_descriptor": readers.type_of("type"),
    },
    blocks=frozenset({"compound_statement"}),
    patterns={f"{kind}_declarator": _declarator for kind in _DECLARATORS},
    spelling=spelling,
    imported=included,
    entity_traits=macro_traits,
    implied=dict.fromkeys(("preproc_def", "preproc_function_def"), _calls_in_body),
)

C = Language(
    grammar="c",
    queries=("c.scm", "c_only.scm"),
    syntax=SYNTAX,
    modules=CModules,
    optional_steps=("index", "pointee"),
    shared_names=True,
    prepare=prepared,
)
