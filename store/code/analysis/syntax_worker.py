"""Runs as the child process of `syntax`: it answers one search on its input, then ends."""

import difflib
import faulthandler
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from tree_sitter import Language, Node, Query, QueryCursor, QueryError

from store.code.analysis.syntax import MAX_NODES, EnclosingNode, NodeQuery, Nodes, SyntaxNode
from store.code.index.subprocesses import cap_memory
from store.code.languages.registry import parse
from store.errors import SidecarError

MAX_TEXT = 100
MAX_ANCESTORS = 30
SUGGESTED_TYPES = 6
EXAMPLE = "(call function: (identifier) @name)"


def main(seconds: str) -> None:
    # The parent stops us at the limit; this does when the parent is gone.
    faulthandler.dump_traceback_later(float(seconds), exit=True)
    cap_memory()
    try:
        reply: dict[str, object] = _search(NodeQuery(*json.load(sys.stdin.buffer)))._asdict()
    except SidecarError as error:
        reply = {"error": str(error)}
    json.dump(reply, sys.stdout)


def _search(search: NodeQuery) -> Nodes:
    source = search.source.encode(errors="replace")
    tree, lines = parse(search.language, source), source.split(b"\n")
    root = tree.root_node
    at = _node_at(root, lines, search) if search.line else None
    if search.pattern:
        found = _captured(tree.language, root, search.pattern)
    elif search.node_type:
        found = [(node, "") for node in _all_nodes(root)]
    else:
        found = [(node, "") for node in ([at] if at else root.named_children)]
    if search.node_type:
        found = _of_type(found, search.node_type, tree.language, root)
    if at and (search.pattern or search.node_type):
        found = [each for each in found if _is_at(each[0], at, search)]
    note = f"Only the first {MAX_NODES} of {len(found)} are listed." if len(found) > MAX_NODES else ""
    return Nodes([_describe(node, capture, lines) for node, capture in found[:MAX_NODES]], note)


def _node_at(root: Node, lines: Sequence[bytes], search: NodeQuery) -> Node:
    count = len(lines) - (not lines[-1])
    if search.line > count:
        raise SidecarError(f"Line {search.line} is past the end: the file has {count} lines.")
    text = lines[search.line - 1].decode()
    column = min(search.column, len(text)) - 1 if search.column and text else len(text) - len(text.lstrip())
    offset = len(text[:column].encode())
    return root.named_descendant_for_point_range((search.line - 1, offset), (search.line - 1, offset + 1)) or root


def _is_at(node: Node, at: Node, search: NodeQuery) -> bool:
    if search.column:
        return node.start_byte <= at.start_byte and at.end_byte <= node.end_byte
    return node.start_point[0] < search.line <= node.end_point[0] + 1


def _captured(language: Language, root: Node, pattern: str) -> list[tuple[Node, str]]:
    try:
        query = Query(language, pattern)
        if not query.capture_count:
            query = Query(language, f"{pattern}\n@match")
        captures = QueryCursor(query).captures(root)
    except (QueryError, re.error) as error:
        raise SidecarError(
            f"`pattern` is not a valid tree-sitter query for this language: {str(error)[:200]}. A pattern looks like"
            f" {EXAMPLE}; ask with `position` to see which node types a line has."
        ) from None
    found = {(node, name) for name, nodes in captures.items() for node in nodes}
    return sorted(found, key=lambda each: (each[0].start_byte, -each[0].end_byte, each[1], each[0].type))


def _of_type(found: list[tuple[Node, str]], wanted: str, language: Language, root: Node) -> list[tuple[Node, str]]:
    named = language.id_for_node_kind(wanted, True) is not None
    if not named and language.id_for_node_kind(wanted, False) is None:
        present = [kind for kind, _ in Counter(node.type for node in _all_nodes(root) if node.is_named).most_common()]
        near = [kind for kind in present if wanted in kind] or difflib.get_close_matches(wanted, present) or present
        raise SidecarError(
            f"This language has no node type {wanted[:MAX_TEXT]!r}. The file has {', '.join(near[:SUGGESTED_TYPES])}."
        )
    kinds = {wanted}
    if named and language.node_kind_is_supertype(kind_id := language.id_for_node_kind(wanted, True) or 0):
        kinds = {language.node_kind_for_id(each) or "" for each in language.subtypes(kind_id)}
    return [each for each in found if each[0].type in kinds and each[0].is_named == named]


def _all_nodes(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(node.children)


def _describe(node: Node, capture: str, lines: Sequence[bytes]) -> SyntaxNode:
    (row, start), (end_row, end) = node.start_point, node.end_point
    text = lines[row][start : end if end_row == row else None].decode(errors="replace").rstrip()
    ancestors: list[EnclosingNode] = []
    above = node.parent
    while above and len(ancestors) < MAX_ANCESTORS:
        name = above.child_by_field_name("name")
        label = (name.text or b"").decode(errors="replace")[:MAX_TEXT] if name and not name.child_count else ""
        ancestors.append(EnclosingNode(above.type, label, above.start_point[0] + 1))
        above = above.parent
    shown = text[:MAX_TEXT] + "…" * (len(text) > MAX_TEXT or end_row > row)
    column = len(lines[row][:start].decode(errors="replace")) + 1
    return SyntaxNode(node.type, capture, row + 1, column, max(row + 1, end_row + bool(end)), shown, ancestors)
