"""Says how C's declarators, expressions and types are read. C++ builds on it. The preprocessor is not run."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Site, Step
from store.code.extraction import readers
from store.code.extraction.conditionals import without_conditionals
from store.code.extraction.parsing import ancestors, blanked, child, text, unquoted
from store.code.languages.c_modules import CModules
from store.code.model.facts import UNKNOWN

_ANNOTATIONS = (
    rb"\b[A-Z][A-Z0-9_]*_(?:API|EXPORT|EXTERN|PUBLIC|INLINE|NODISCARD|NORETURN)(?=[ \t]+\w)"
    rb"|(?:(?<=\bclass )|(?<=\bstruct ))[A-Z][A-Z0-9_]+(?= \w+(?: final)?\s*[{:])(?! final\b)"
    rb"|\b(?:[A-Z_]*GUARDED_BY|[A-Z_]*LOCKS_(?:REQUIRED|EXCLUDED))\([^()]*\)"
)
"""Macros that stand where the grammar expects a keyword, and would garble the declaration."""


def spelling(node: Node) -> str:
    """Returns the name inside a declarator, dotted and without template arguments."""
    while node.type.endswith("declarator") and (inner := child(node, "declarator") or child(node, 0)):
        node = inner
    if node.type == "qualified_identifier":
        return ".".join(spelling(each) for each in (child(node, "scope"), child(node, "name")) if each)
    if node.type.startswith("template_") or node.type == "dependent_name":
        return spelling(child(node, "name") or child(node, 0) or node.children[0])
    return "".join(text(node).split()).replace("::", ".")


def _prepared(source: bytes) -> bytes:
    source = without_conditionals(source)
    return re.sub(_ANNOTATIONS, lambda match: match[0] if _is_defined(match) else blanked(match[0]), source)


def _is_defined(match: re.Match[bytes]) -> bool:
    return match.string.endswith(b"define ", 0, match.start())


def included(builder: Builder, site: Site) -> int:
    return builder.add("import", unquoted(site.parts["module"][0]))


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
)

C = Language(
    grammar="c",
    queries=("c.scm", "c_only.scm"),
    syntax=SYNTAX,
    modules=CModules,
    optional_steps=("index", "pointee"),
    shared_names=True,
    prepare=_prepared,
)
