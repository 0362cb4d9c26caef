"""Finds TypeScript's object literals that stand where one written type is asked for. Only a check loads this."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.literals import LiteralRules, LiteralValue, Member, Slot
from store.code.extraction.parsing import ancestors, child, children, descendants, text, unquoted

_NAMED = r"(?:\w+\.)*(\w+)(?:<[^<>|&]*>)?"
_ITEMS = r"(?:readonly )?(.*)\[\]|(?:Readonly)?Array<(.*)>"
_VALUES = r"Record<\w+, (.*)>"
_TYPED = ("variable_declarator", "public_field_definition", "required_parameter")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")


def _find(root: Node) -> Iterator[LiteralValue]:
    for node in (each for each in descendants(root) if each.type == "object"):
        if slot := _slot(node):
            members = {unquoted(key): _member(entry) for entry in children(node) if (key := _key(entry))}
            yield LiteralValue(node.start_point.row + 1, slot, members, len(members) < len(children(node)))


def _key(entry: Node) -> Node | None:
    key = entry if entry.type == "shorthand_property_identifier" else child(entry, "key") or child(entry, "name")
    return None if key is None or key.type == "computed_property_name" else key


def _member(entry: Node) -> Member:
    function, line = child(entry, "value") or entry, entry.start_point.row + 1
    if function.type not in _FUNCTIONS or any(each.type in ("get", "set") for each in function.children):
        return Member(line)
    listed = child(function, "parameters")
    required = [each for each in children(listed) if _is_required(each)] if listed else [function]
    return Member(line, (len(required),))


def _is_required(parameter: Node) -> bool:
    is_plain = parameter.type == "required_parameter" and not child(parameter, "value")
    return is_plain and not re.match(r"\.\.\.|this\b", text(parameter))


def _slot(node: Node) -> Slot | None:
    holder = node.parent
    call = holder.parent if holder and holder.type == "arguments" else None
    if holder and call and (callee := child(call, "function") or child(call, "constructor")):
        before = children(holder)[: children(holder).index(node)]
        is_counted = all(each.type != "spread_element" for each in before)
        return Slot(text(callee).rpartition(".")[2], callee.end_point.row + 1, len(before)) if is_counted else None
    written, line = _asked(node)
    return Slot(name, line) if (name := _named_type(written)) else None


def _asked(node: Node) -> tuple[str, int]:
    """Returns the text of the type that a value's surroundings ask of it, and the line where that is written."""
    holder = node.parent
    if holder is None:
        return "", 0
    if holder.type in ("parenthesized_expression", "ternary_expression"):
        return _asked(holder)
    if holder.type in ("array", "pair"):
        written, line = _asked(holder if holder.type == "array" else holder.parent or holder)
        found = re.fullmatch(_ITEMS if holder.type == "array" else _VALUES, written)
        return "".join(found.groups("")) if found else "", line
    if holder.type in ("return_statement", "arrow_function"):
        function = next((each for each in ancestors(node) if each.type in _FUNCTIONS or "generator" in each.type), node)
        written, line = _written(child(function, "return_type"))
        is_async = any(each.type == "async" for each in function.children)
        return re.sub(r"^Promise<(.*)>$", r"\1", written) if is_async else written, line
    if holder.type == "satisfies_expression":
        return _written(child(holder, 1))
    return _written(child(holder, "type") if holder.type in _TYPED else None)


def _written(node: Node | None) -> tuple[str, int]:
    return (text(node).lstrip(": "), node.start_point.row + 1) if node else ("", 0)


def _named_type(written: str) -> str:
    found = re.fullmatch(_NAMED, re.sub(r" \| (?:undefined|null)\b", "", written))
    return found[1] if found else ""


def _alias_members(root: Node, name: str) -> list[str] | None:
    aliases = (each for each in descendants(root) if each.type == "type_alias_declaration")
    values = [child(each, "value") for each in aliases if text(child(each, "name") or each) == name]
    if len(values) != 1 or values[0] is None or values[0].type != "object_type":
        return None
    entries = children(values[0])
    names = [unquoted(key) for each in entries if each.type != "index_signature" and (key := child(each, "name"))]
    return names if len(names) == len(entries) else None


TYPESCRIPT = LiteralRules(_find, _named_type, _alias_members)
