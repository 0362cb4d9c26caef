"""Says how Rust's paths, expressions, patterns and types are read."""

import re
from collections.abc import Iterable
from functools import reduce

from tree_sitter import Node

from store.code.contract.language import Builder, CallSyntax, Language, Syntax
from store.code.contract.scopes import Site, Step
from store.code.extraction import readers
from store.code.extraction.parsing import ancestors, child, children, text
from store.code.languages.rust_macros import expand_macros
from store.code.languages.rust_modules import RustModules
from store.code.model.facts import OPAQUE, UNKNOWN

_STANDARD = ("std", "core", "alloc")
_SAME_VALUE = frozenset({"clone", "to_owned", "as_ref", "as_mut", "borrow", "borrow_mut"})
_WRAPPERS = frozenset({"Box.new", "Rc.new", "Arc.new", "RefCell.new", "Rc.clone", "Arc.clone"})
_TEST_ATTRIBUTE = r"#\[(?:(?:\w+::)*(?:test|rstest|bench)\b|cfg\((?:all\()?test\b)"


def _path(node: Node | None) -> list[str]:
    parts: list[str] = []
    while node and node.child_count and node.type != "self":
        if node.type in ("scoped_identifier", "scoped_type_identifier"):
            parts.insert(0, text(child(node, "name") or node))
            node = child(node, "path")
        else:
            node = child(node, "type") or child(node, "trait") or child(node, 0)
    return [text(node), *parts] if node else parts


def _use_path(node: Node) -> list[str]:
    lists = (child(each, "path") for each in ancestors(node) if each.type == "scoped_use_list")
    parts = reduce(lambda inner, outer: _path(outer) + inner, lists, _path(node))
    return parts[:-1] if parts[-1:] == ["self"] and len(parts) > 1 else parts


def _spelling(node: Node) -> str:
    if node.type == "self":
        return ".".join(_use_path(node))
    is_macro = node.parent and node.parent.type == "macro_definition"
    return (".".join(_path(node)) or "_") + ("!" if is_macro else "")


def _follow(builder: Builder, parts: list[str], node: Node) -> int:
    if not parts:
        return UNKNOWN
    head, *rest = parts
    if head in _STANDARD:
        return builder.member(builder.add("import", "std"), parts[-1])
    if head in ("self", "super"):
        steps = next((count for count, part in enumerate(parts) if part not in ("self", "super")), len(parts))
        value, rest = _module_above(builder, node, parts[:steps].count("super")), parts[steps:]
    elif head == "Self":
        value = readers.own_class(builder, node)
    else:
        value = builder.add("import", head) if head == "crate" else builder.names.type_named(head, node.start_byte)
    return reduce(builder.member, rest, value)


def _module_above(builder: Builder, node: Node, levels: int) -> int:
    scopes = builder.names.scopes.at(node.start_byte).outwards()
    modules = [each.declaration for each in scopes if each.kind in ("namespace", "module")]
    if levels < len(modules):
        return builder.declared(modules[levels])
    return builder.add("import", "::".join(["super"] * (levels - len(modules) + 1)))


def _imported(builder: Builder, site: Site) -> int:
    if site.node.type == "mod_item":
        inline = [child(each, "name") for each in ancestors(site.node) if each.type == "mod_item"]
        names = [text(each) for each in (*inline[::-1], site.parts["alias"][0]) if each]
        return builder.add("import", "::".join(["self", *names]))
    parts = _use_path(site.part("module") or site.node)
    if parts and parts[0] not in _STANDARD and _is_own_alias(builder, parts[0], site.start):
        return reduce(builder.member, parts[1:], builder.add("import", parts[0]))
    return _follow(builder, parts, site.node)


def _is_own_alias(builder: Builder, head: str, position: int) -> bool:
    """Says whether a name is imported from a path that begins with that same name.

    After `use log::log`, a path that begins with `log` still begins at the crate.
    """
    bindings = (each for scope in builder.names.scopes.at(position).outwards() for each in scope.names.get(head, ()))
    sites = (each.site for each in bindings if each.site.role == "import" and each.site.node.type != "mod_item")
    return any(_use_path(site.part("module") or site.node)[:1] == [head] for site in sites)


def _named(builder: Builder, node: Node) -> int:
    return _follow(builder, _path(node), node)


def _identifier(builder: Builder, node: Node) -> int:
    holder = node.parent
    if node.text == b"Self" or (holder and holder.type == "scoped_identifier"):
        return _named(builder, node)
    return builder.names.look_up(text(node), node.start_byte)


def _type(builder: Builder, node: Node) -> int:
    """Reads a type. Every crate's `Result` is taken for the standard one."""
    holder, parts = child(node, "type_arguments"), _path(node)
    arguments = [builder.type(each) for each in children(holder) if each.type != "lifetime"] if holder else []
    if parts[-1:] == ["Result"]:
        return builder.builtin("Option", *arguments[:1])
    return builder.instance(_follow(builder, parts, node), *arguments)


def _call(builder: Builder, node: Node) -> int:
    callee, arguments = child(node, "function") or node, builder.arguments(node, _CALLS["call_expression"])
    if callee.type == "field_expression" and not arguments and text(child(callee, "field") or callee) in _SAME_VALUE:
        return builder.union([builder.plain_call(node), builder.value(child(callee, "value"))])
    if callee.type == "scoped_identifier":
        parts = _path(callee)
        if arguments and ".".join(parts[-2:]) in _WRAPPERS:
            return builder.value(arguments[0])
        if parts[-1] in ("default", "from"):  # These are usually derived, or come from outside.
            return builder.instance(_follow(builder, parts[:-1], node))
    return builder.plain_call(node)


def _field(builder: Builder, node: Node) -> int:
    owner, name = builder.value(child(node, "value")), text(child(node, "field") or node)
    return builder.wrap("element", int(name[:9]), owner) if name.isdecimal() else builder.member(owner, name)


def _initialised_field(builder: Builder, node: Node) -> int:
    literal = node.parent and node.parent.parent
    return builder.wrap("member", text(child(node, 0) or node), builder.value(literal))


def _macro(builder: Builder, node: Node) -> int:
    return builder.names.look_up(f"{''.join(_path(child(node, 'macro'))[-1:])}!", node.start_byte)


def _token_callee(builder: Builder, node: Node) -> int:
    """Reads a name before parentheses among a macro's tokens, with the path or fields that lead to it."""
    if any(each.type == "attribute" for each in ancestors(node)):
        return UNKNOWN
    separator = node.prev_sibling.type if node.prev_sibling else ""
    if separator not in (".", "::"):
        return UNKNOWN if separator in ("fn", "!", "$") else builder.value(node)
    first = node
    names: list[str] = []
    while (mark := first.prev_sibling) and mark.type == separator and mark.prev_sibling:
        first, names = mark.prev_sibling, [text(first), *names]
    if separator == "::":
        return _follow(builder, [text(first), *names], node)
    return reduce(builder.member, names, builder.value(first) if first.type in ("identifier", "self") else UNKNOWN)


def _callee(builder: Builder, node: Node) -> int:
    callee = child(node, "function")
    is_wrapper = callee and callee.type == "scoped_identifier" and ".".join(_path(callee)[-2:]) in _WRAPPERS
    return OPAQUE if is_wrapper else builder.value(callee)


def _variant_pattern(node: Node) -> Iterable[tuple[Node, Step]]:
    name, *fields = children(node)
    return [(each, 0 if name.text in (b"Some", b"Ok") else readers.NO_MEMBER) for each in fields]


def _struct_pattern(node: Node) -> Iterable[tuple[Node, Step]]:
    names = ((each, child(each, "name")) for each in children(node) if each.type == "field_pattern")
    return [(child(field, "pattern") or name, text(name)) for field, name in names if name]


_CALLS = {
    "call_expression": CallSyntax("function", "arguments", read=_callee),
    "identifier": CallSyntax(0, 0, read=_token_callee, split=lambda node: [node.next_sibling or node]),
    "struct_expression": CallSyntax("name", "arguments", read=readers.constructed("name")),
    "macro_invocation": CallSyntax("macro", "arguments", read=_macro),
}
_PATHS = ("type_identifier", "scoped_identifier", "scoped_type_identifier")

RUST = Language(
    grammar="rust",
    queries=("rust.scm",),
    syntax=Syntax(
        names=frozenset({"identifier", "type_identifier", "field_identifier", "shorthand_field_identifier"}),
        members={"field_expression": ("value", "field"), **dict.fromkeys(_PATHS[1:], ("path", "name"))},
        calls=_CALLS,
        argument_lists=frozenset({"arguments"}),
        values={
            **dict.fromkeys(_PATHS, _named),
            **dict.fromkeys(("string_literal", "raw_string_literal", "integer_literal"), readers.opaque),
            **dict.fromkeys(("parenthesized_expression", "unary_expression", "await_expression"), readers.value_of(0)),
            **dict.fromkeys(("block", "unsafe_block", "else_clause"), readers.value_of(-1)),
            **dict.fromkeys(("field_initializer", "shorthand_field_initializer"), _initialised_field),
            **dict.fromkeys(("try_expression", "index_expression"), readers.step("index", 0)),
            "identifier": _identifier,
            "self": readers.own_type,
            "call_expression": _call,
            "field_expression": _field,
            "generic_function": readers.value_of("function"),
            "struct_expression": readers.type_of("name"),
            "reference_expression": readers.value_of("value"),
            "type_cast_expression": readers.type_of("type"),
            "tuple_expression": readers.tuple_value,
            "array_expression": readers.collection("Vec"),
            "if_expression": readers.value_of("consequence", "alternative"),
            "match_expression": readers.value_of("body"),
            "match_block": readers.value_of(0, 1, 2),
            "match_arm": readers.value_of("value"),
        },
        types={
            **dict.fromkeys((*_PATHS, "generic_type", "generic_type_with_turbofish"), _type),
            **dict.fromkeys(("reference_type", "pointer_type", "type_binding"), readers.type_of("type")),
            **dict.fromkeys(("dynamic_type", "abstract_type"), readers.type_of("trait")),
            **dict.fromkeys(("trait_bounds", "bounded_type"), readers.any_type),
            "primitive_type": readers.opaque,
            "array_type": readers.collection_type("Vec", "element"),
            "tuple_type": readers.tuple_type,
            "function_type": lambda builder, node: builder.value(node),
        },
        blocks=frozenset({"block", "match_arm"}),
        patterns={
            **dict.fromkeys(("mut_pattern", "ref_pattern", "reference_pattern"), readers.through(-1)),
            **dict.fromkeys(("or_pattern", "captured_pattern"), readers.through(0)),
            "tuple_pattern": readers.by_position,
            "slice_pattern": readers.unknown_parts,
            "tuple_struct_pattern": _variant_pattern,
            "struct_pattern": _struct_pattern,
        },
        spreads=frozenset({"token_tree"}),
        untyped=readers.callback_input,
        spelling=_spelling,
        imported=_imported,
        marks_test=lambda node: re.match(_TEST_ATTRIBUTE, text(node)) is not None,
        modifiers={**readers.modifiers("async", pub="public"), "pub(crate)": "internal", "pub(super)": "internal"},
        tuples=frozenset({"tuple_pattern"}),
        outcomes=readers.outcomes(
            awaited="await_expression",
            through="parenthesized_expression",
            member="field_expression",
            operand="try_expression binary_expression unary_expression index_expression if_expression while_expression"
            " match_pattern"
            " for_expression match_expression let_condition type_cast_expression compound_assignment_expr",
            dropped="expression_statement",
            bound="let_declaration",
            returned="return_expression block match_arm",
            argument="arguments",
        ),
    ),
    modules=RustModules,
    prelude="rust.prelude",
    steps={"item": (("item_",),), "index": (("index_",), ("$index",))},
    sequence="Vec",
    private_by_default=True,
    shared_names=True,
    separate_methods=True,
    prepare=expand_macros,
)
