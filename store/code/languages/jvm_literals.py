"""Finds the lambdas of Java and Kotlin that stand where one written type is asked for. Only a check loads this."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.literals import LiteralRules, LiteralValue, Member, Slot
from store.code.extraction.parsing import ancestors, child, child_of_type, children, descendants, text


def _java(root: Node) -> Iterator[LiteralValue]:
    for node in (each for each in descendants(root) if each.type in ("lambda_expression", "method_reference")):
        if slot := _java_slot(node):
            listed, line = child(node, "parameters"), node.start_point.row + 1
            counts = () if listed is None else (1 if listed.type == "identifier" else len(children(listed)),)
            yield LiteralValue(line, slot, {"": Member(line, counts)})


def _java_slot(node: Node) -> Slot | None:
    holder = node.parent
    outer = holder.parent if holder else None
    if holder is None or outer is None:
        return None
    if holder.type == "argument_list":
        callee = child(outer, "name") or child(outer, "type")
        return _slot(callee, children(holder).index(node)) if outer.type != "enum_constant" else None
    if holder.type == "return_statement":
        function = next((each for each in ancestors(holder) if each.type in _JAVA_FUNCTIONS), holder)
        return _slot(child(function, "type"))
    if holder.type == "cast_expression":
        return _slot(child(holder, "type")) if len(children(holder)) == 2 else None
    return _slot(child(outer, "type")) if holder.type == "variable_declarator" else None


def _kotlin(root: Node) -> Iterator[LiteralValue]:
    """Finds the lambdas that are passed. One that follows an interface's name is a conversion to that interface."""
    for node in (each for each in descendants(root) if each.type == "lambda_literal"):
        holder, line = node.parent or node, node.start_point.row + 1
        listed = child_of_type(node, "lambda_parameters")
        members = {"": Member(line, (len(children(listed)),) if listed else (0, 1))}
        suffix = holder.parent
        if holder.type == "annotated_lambda" and suffix and suffix.parent and (callee := child(suffix.parent, 0)):
            name = child(callee, -1) if callee.type == "navigation_expression" else callee
            slots = [_slot(name, -1), _slot(name) if not child_of_type(suffix, "value_arguments") else None]
            yield from (LiteralValue(line, slot, members) for slot in slots if slot)


def _slot(node: Node | None, position: int | None = None) -> Slot | None:
    name = _named_type(text(node).strip().lstrip("?.")) if node else ""
    return Slot(name, node.end_point.row + 1, position) if node and name else None


def _named_type(written: str) -> str:
    found = re.fullmatch(r"(?:\w+\.)*(\w+)(?:<.*>)?\??", written)
    return found[1] if found else ""


_JAVA_FUNCTIONS = ("method_declaration", "lambda_expression")
JAVA = LiteralRules(_java, _named_type)
KOTLIN = LiteralRules(_kotlin, _named_type)
