"""Shows the grammar what is inside a macro's arguments, which it leaves as tokens. Every byte keeps its place."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser

from store.code.extraction.parsing import blanked, load_grammar

_EXPRESSION_MACROS = (
    rb"\b((?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|format|write(?:ln)?"
    rb"|panic|unreachable|dbg|bail|ensure|anyhow)!(?=\()"
)
_BRACED_MACRO = rb"(?m)^[ \t]*[\w:]+! *\{"
_MAX_NESTING = 3


def expand_macros(source: bytes) -> bytes:
    """Rewrites the macros that are known to take expressions as calls and arrays.

    One that wraps whole items gives way to them.
    """
    for _ in range(_MAX_NESTING):
        unwrapped = _unwrapped(source) if re.search(_BRACED_MACRO, source) else source
        if unwrapped == source:
            break
        source = unwrapped
    return re.sub(rb"\bvec!(?=\[)", b"    ", re.sub(_EXPRESSION_MACROS, rb"\1_", source))


def _unwrapped(source: bytes) -> bytes:
    parser, result = Parser(load_grammar("rust")), bytearray(source)
    for macro in _in_item_position(parser.parse(source).root_node):
        start, (opening, end) = macro.start_byte, macro.children[-1].byte_range
        if source[opening : opening + 1] == b"{" and source[end - 1 : end] == b"}":
            inside = parser.parse(source[opening + 1 : end - 1]).root_node
            if not inside.has_error and all(map(_is_item, inside.named_children)):
                result[start : opening + 1], result[end - 1 : end] = blanked(source[start : opening + 1]), b" "
    return bytes(result)


def _in_item_position(root: Node) -> Iterator[Node]:
    """Finds the macros that stand in a file, a module, a trait or an `impl`."""
    bodies = [root]
    for body in bodies:
        for node in body.named_children:
            if node.type == "macro_invocation":
                yield node
            elif (inner := node.child_by_field_name("body")) and inner.type == "declaration_list":
                bodies.append(inner)


def _is_item(node: Node) -> bool:
    return node.type not in ("expression_statement", "let_declaration")
