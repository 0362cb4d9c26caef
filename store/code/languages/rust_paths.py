"""Reads Rust's paths, and the imports that are made of them."""

import re
from functools import reduce

from tree_sitter import Node

from store.code.contract.language import Builder
from store.code.contract.scopes import Site
from store.code.extraction import readers
from store.code.extraction.parsing import ancestors, child, text
from store.code.languages.rust_modules import AT_PATH
from store.code.model.facts import UNKNOWN

_STANDARD = ("std", "core", "alloc")


def path_of(node: Node | None) -> list[str]:
    if node and not node.child_count:
        return [text(node)]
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
    parts = reduce(lambda inner, outer: path_of(outer) + inner, lists, path_of(node))
    return parts[:-1] if parts[-1:] == ["self"] and len(parts) > 1 else parts


def spelling(node: Node) -> str:
    if node.type == "self":
        return ".".join(_use_path(node))
    is_macro = node.parent and node.parent.type == "macro_definition"
    return (".".join(path_of(node)) or "_") + ("!" if is_macro else "")


def follow(builder: Builder, parts: list[str], node: Node) -> int:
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
        if rest and rest[0][:1].isupper() and (assigned := associated_type(node, rest[0])):
            value, rest = builder.wrap("class_of", "", builder.type(assigned)), rest[1:]
    else:
        value = builder.add("import", head) if head == "crate" else builder.names.type_named(head, node.start_byte)
    return reduce(builder.member, rest, value)


def _module_above(builder: Builder, node: Node, levels: int) -> int:
    scopes = builder.names.scopes.at(node.start_byte).outwards()
    modules = [each.declaration for each in scopes if each.kind in ("namespace", "module")]
    if levels < len(modules):
        return builder.declared(modules[levels])
    return builder.add("import", "::".join(["super"] * (levels - len(modules) + 1)))


def imported(builder: Builder, site: Site) -> int:
    if site.node.type == "mod_item":
        if file := _path_attribute(site.node):
            return builder.add("import", AT_PATH + file)
        inline = [child(each, "name") for each in ancestors(site.node) if each.type == "mod_item"]
        names = [text(each) for each in (*inline[::-1], site.parts["alias"][0]) if each]
        return builder.add("import", "::".join(["self", *names]))
    parts = _use_path(site.part("module") or site.node)
    if len(parts) > 1 and parts[-1] == parts[-2] and _declares_module(builder, parts[-1]):
        return builder.member(builder.add("import", f"self::{parts[-1]}"), parts[-1])  # As in `use parse::parse`.
    if parts and parts[0] not in _STANDARD and _is_own_alias(builder, parts[0], site.start):
        return reduce(builder.member, parts[1:], builder.add("import", parts[0]))
    return follow(builder, parts, site.node)


def associated_type(inside: Node, name: str) -> Node | None:
    """Finds the type that the `impl` around a node gives to a name."""
    block = next((each for each in ancestors(inside) if each.type == "impl_item"), None)
    items = block.named_children[-1].named_children if block else ()
    named = (each for each in items if each.type == "type_item" and text(child(each, "name") or each) == name)
    return next((child(each, "type") for each in named), None)


def _path_attribute(module: Node) -> str:
    node = module
    while (before := node.prev_named_sibling) and (node := before).type == "attribute_item":
        if found := re.fullmatch(r'#\[path *= *"(.*)"\]', text(node)):
            return found[1]
    return ""


def _declares_module(builder: Builder, name: str) -> bool:
    bindings = builder.outline.root.names.get(name, ())
    return any(each.site.role == "import" and each.site.node.type == "mod_item" for each in bindings)


def _is_own_alias(builder: Builder, head: str, position: int) -> bool:
    """Says whether a name is imported from a path that begins with that same name.

    After `use log::log`, a path that begins with `log` still begins at the crate.
    """
    bindings = (each for scope in builder.names.scopes.at(position).outwards() for each in scope.names.get(head, ()))
    sites = (each.site for each in bindings if each.site.role == "import" and each.site.node.type != "mod_item")
    return any(_use_path(site.part("module") or site.node)[:1] == [head] for site in sites)
