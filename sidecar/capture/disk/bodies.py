"""The definitions after an edit that stays inside one function's body, worked out without a parser.

Most edits are of this kind, and loading a grammar and parsing the file would double the cost of their hook.
"""

from collections.abc import Sequence
from typing import NamedTuple

from store.code.model.graph import CALLABLE, Definition


class Hunk(NamedTuple):
    """The one run of lines that differs between two texts."""

    start: int
    removed: Sequence[bytes]
    added: Sequence[bytes]


def hunk_between(before: Sequence[bytes], after: Sequence[bytes]) -> Hunk:
    shortest = min(len(before), len(after))
    head = next((at for at in range(shortest) if before[at] != after[at]), shortest)
    tail = next((at for at in range(shortest - head) if before[-1 - at] != after[-1 - at]), shortest - head)
    return Hunk(head + 1, before[head : len(before) - tail], after[head : len(after) - tail])


def after_body_edit(definitions: Sequence[Definition], old: bytes, new: bytes) -> list[Definition] | None:
    """None if the edit may do more. The function and its owners get a new checksum, though not the true one."""
    lines = old.splitlines()
    start, removed, added = hunk_between(lines, new.splitlines())
    end = start + max(len(removed), 1) - 1
    touched = [each for each in definitions if each.key and each.start_line <= end and each.end_line >= start]
    function = max(touched, key=lambda each: each.line, default=None)
    if function is None or function.kind not in CALLABLE or not (removed or added):
        return None
    if any(each.line >= start or each.end_line < end for each in touched):
        return None
    heading = lines[function.line - 1 : start - 1]
    changed = [line for line in (*removed, *added) if line.strip()]
    if not _has_closed_parameters(heading) or any(_indent(line) <= _indent(heading[0]) for line in changed):
        return None
    growth = len(added) - len(removed)
    return [shifted(each, end, growth, is_touched=each in touched) for each in definitions]


def _has_closed_parameters(heading: Sequence[bytes]) -> bool:
    opened = closed = 0
    for line in heading:
        opened, closed = opened + line.count(b"("), closed + line.count(b")")
        if opened and opened == closed and line.rstrip().endswith((b":", b"{", b")")):
            return True
    return False


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def shifted(definition: Definition, end: int, growth: int, *, is_touched: bool) -> Definition:
    """After an edit that ends at line `end`, and makes the file longer by `growth` lines."""
    if is_touched or not definition.key:
        return definition._replace(end_line=definition.end_line + growth, checksum=definition.checksum + 1)
    if definition.start_line <= end or not growth:
        return definition
    line, start_line, end_line = (
        number + growth for number in (definition.line, definition.start_line, definition.end_line)
    )
    return definition._replace(line=line, start_line=start_line, end_line=end_line)
