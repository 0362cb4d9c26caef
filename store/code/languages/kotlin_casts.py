"""Finds where Kotlin's smart casts hold: after a test with `is`, or a cast with `as`."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Narrowing
from store.code.extraction.parsing import child, child_of_type, children, text

_ASSERTIONS = (b"require", b"check")
_FAILURES = (b"error(", b"fail(")


def smart_casts(test: Node) -> Iterator[Narrowing]:
    tested, holder = child(test, -1), test.parent
    if tested is None or holder is None:
        return
    if test.type == "type_test":
        subject, ranges = _in_when(test)
    elif test.type == "as_expression":
        subject, ranges = child(test, 0), _rest_of_block(test) if child_of_type(test, "as") else []
    else:
        operator = child_of_type(test, "is", "!is")
        subject, ranges = child(test, 0), list(_where(test, operator.type == "is")) if operator else []
    if subject:
        yield from (Narrowing(text(subject), tested, start, end) for start, end in ranges)


def _in_when(test: Node) -> tuple[Node | None, list[tuple[int, int]]]:
    entry = test.parent and test.parent.parent
    subject = child_of_type(entry and entry.parent, "when_subject")
    if entry is None or subject is None or child_of_type(entry, ",") or child_of_type(test, "!is"):
        return None, []
    declared = child_of_type(subject, "variable_declaration")
    return child(declared or subject, 0), [(test.end_byte, entry.end_byte)]


def _where(condition: Node, outcome: bool) -> Iterator[tuple[int, int]]:
    """Yields the bytes that run only if a condition has this outcome."""
    holder = condition.parent
    while holder and holder.type in ("parenthesized_expression", _JOINTS[outcome]):
        yield condition.end_byte, holder.end_byte
        condition, holder = holder, holder.parent
    if holder is None:
        return
    if holder.type == "if_expression":
        taken, other = child(holder, "consequence"), child(holder, "alternative")
        taken, other = (taken, other) if outcome else (other, taken)
        yield from [taken.byte_range] if taken else []
        yield from _rest_of_block(holder) if other and _leaves(other) else []
    elif holder.type in ("when_condition", "while_statement") and outcome:
        entry = holder if holder.type == "while_statement" else holder.parent or holder
        yield condition.end_byte, entry.end_byte
    elif holder.type == "value_argument" and outcome:
        call = holder.parent and holder.parent.parent and holder.parent.parent.parent
        yield from _rest_of_block(call) if call and call.children[0].text in _ASSERTIONS else []


def _leaves(branch: Node) -> bool:
    last = children(child_of_type(branch, "statements") or branch)[-1:]
    return any(each.type == "jump_expression" or (each.text or b"").startswith(_FAILURES) for each in last)


def _rest_of_block(statement: Node) -> list[tuple[int, int]]:
    block = statement.parent
    return [(statement.end_byte, block.end_byte)] if block and block.type == "statements" else []


_JOINTS = {True: "conjunction_expression", False: "disjunction_expression"}
