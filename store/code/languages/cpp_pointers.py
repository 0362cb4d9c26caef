"""Reads what C++'s types say beyond their class, which is all that the graph keeps: pointers and `const`.

Only an object's operators are called, and `const` chooses between two methods that are otherwise alike.
"""

from tree_sitter import Node

from store.code.contract.language import Builder
from store.code.contract.scopes import Declaration, Site
from store.code.extraction.outline import method_around
from store.code.extraction.parsing import child, child_of_type, text
from store.code.languages.c import macro_traits, spelling
from store.code.model.facts import CONSTANT, POINTER, VARIANT

_INDIRECT = ("pointer_declarator", "array_declarator", "abstract_pointer_declarator", "abstract_array_declarator")
_MAX_STEPS = 8


def declared_depth(declarator: Node | None) -> int:
    """Counts the stars and the brackets of a declarator."""
    depth = 0
    while declarator and declarator.type.endswith("declarator"):
        depth += declarator.type in _INDIRECT
        is_wrapper = declarator.type.endswith(("reference_declarator", "parenthesized_declarator"))
        declarator = child(declarator, 0 if is_wrapper else "declarator")
    return depth


def entity_traits(declaration: Declaration) -> list[str]:
    """Marks what holds or returns a pointer, a `const` method, a variant, and a friend."""
    traits = [POINTER] if _depth_in(declaration.site, declaration.name) else macro_traits(declaration)
    if declaration.kind == "method":
        before = declaration.site.node.prev_sibling
        traits += [CONSTANT] * _is_constant(declaration) + ["friend"] * bool(before and before.type == "friend")
    return traits + [VARIANT] * _is_variant(declaration)


def _is_variant(function: Declaration) -> bool:
    """Says whether a function or a macro is written again with the same head, which only an `#if` allows."""
    namesakes = function.home.names.get(function.name, ()) if function.home and function.scope else ()
    if len(namesakes) < 2 or function.name_node is None or (function.scope and function.scope.generics):
        return False
    others = (each.declaration for each in namesakes if each.declaration is not function)
    return any(
        each and each.listed and each.name_node and each.name_node.text == function.name_node.text for each in others
    )


def constancy(builder: Builder, callee: Node) -> str:
    """Says whether a method's receiver is `const` or `mutable`. It is empty if the function does not show that."""
    receiver = child(callee, "argument") if callee.type == "field_expression" else None
    if receiver and receiver.type == "identifier" and (site := local_site(builder, receiver)):
        if any(each.text == b"const" for each in site.node.children if each.type == "type_qualifier"):
            return CONSTANT if depth(builder, receiver) or child_of_type(callee, ".") else ""
        is_plain = depth(builder, receiver) == int(not child_of_type(callee, "."))
        return "mutable" if is_plain else ""
    is_own = (
        receiver is None or receiver.type == "this" or (receiver.type == "identifier" and child_of_type(callee, "."))
    )
    method = method_around(builder.names.scopes.at(callee.start_byte)) if is_own else None
    return "" if method is None else CONSTANT if _is_constant(method) else "mutable"


def _is_constant(method: Declaration) -> bool:
    return bool(method.name_node and b"const" in (method.name_node.text or b"").rpartition(b")")[2])


def local_site(builder: Builder, name: Node) -> Site | None:
    """Finds where a local variable or a parameter is declared."""
    word, position = text(name), name.start_byte
    for scope in builder.names.scopes.at(position).outwards():
        if scope.kind not in ("function", "block"):
            break
        if earlier := [each for each in scope.names.get(word, ()) if each.start <= position]:
            return earlier[-1].site
    return None


def depth(builder: Builder, node: Node | None) -> int | None:
    """Counts the pointers in an expression's type, where the function itself shows them."""
    followed = 0
    for _ in range(_MAX_STEPS):
        if node is None:
            break
        if node.type == "this":
            return max(0, 1 - followed) if followed <= 1 else None
        if node.type == "identifier":
            site = local_site(builder, node)
            declared = site and site.part("type")
            stars = _depth_in(site, text(node)) if site else 0
            is_known = declared and (stars or declared.type != "placeholder_type_specifier")
            return stars - followed if is_known and stars >= followed else None
        if node.type not in ("pointer_expression", "subscript_expression", "parenthesized_expression"):
            break
        if node.type != "parenthesized_expression":
            followed += -1 if node.children[0].type == "&" else 1
        node = child(node, "argument") or child(node, 0)
    return None


def _depth_in(site: Site, name: str) -> int:
    declarators = site.parts.get("target") or site.parts.get("name") or []
    own = [each for each in declarators if len(declarators) == 1 or spelling(each) == name]
    return declared_depth(own[0]) if own else 0
