"""Reads Rust's macros. The grammar leaves their arguments as tokens, so most are rewritten, each byte in its place."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node, Parser

from store.code.contract.language import Builder
from store.code.contract.scopes import Site
from store.code.extraction.parsing import ancestors, blanked, load_grammar, parse_text, text
from store.code.languages.rust_paths import follow, path_of
from store.code.model.facts import ANY_COUNT, UNKNOWN

_TOKEN_MACROS = tuple(b"cfg concat matches quote quote_spanned stringify json".split())
"""What these take only looks like code of the project, if that."""
_STANDARD_MACROS = tuple(b"assert assert_eq assert_ne print println format write writeln panic unreachable".split())
_HEAD_OR_MACRO = rb"\n([ \t]*+)(?:(?:(?:pub\S*|unsafe|async|const|extern \S+) )*+(fn|mod|impl|trait)\b|[\w:]++!\()"
_UNWRAPPING = r"=>\s*[({\s]*(?:match \$\w+ \{\s*(?:\S*::)?(?:Ok|Some)\((\w+)\) => \1\b|\$\w+\?)"
_BRACED_MACRO = rb"(?m)^[ \t]*[\w:]+! *\{"
_NO_CALLS = ("fn", "$", "struct")
_MAX_NESTING = 3
_MAX_CHAIN = 12
_AROUND_CALL = 3  # Nodes above a callee's name: its path, the call, and what holds that.


def expand_macros(source: bytes) -> bytes:
    """Rewrites `name!(a, b)` as the call `name_(a, b)` where that parses, and `vec![a]` as an array.

    A macro that wraps whole items gives way to them.
    """
    for _ in range(_MAX_NESTING):
        unwrapped = _unwrapped(source) if re.search(_BRACED_MACRO, source) else source
        if unwrapped == source:
            break
        source = unwrapped
    source = source.replace(b"vec![", b"    [")
    marks = _marks(source)
    rewritten = _as_calls(source, marks)
    if marks and (root := parse_text("rust", rewritten).root_node).has_error:
        rewritten = _as_calls(source, [each for each in marks if _is_sound_call(root, each)])
        if parse_text("rust", rewritten).root_node.has_error:
            return _as_calls(source, [each for each in marks if source.endswith(_STANDARD_MACROS, 0, each)])
    return rewritten


def _marks(source: bytes) -> list[int]:
    """Finds the `!` of each macro that may be a call. One indented directly below an `impl` or a `mod` is not."""
    marks = {found.start() for found in re.finditer(rb"!\((?<=\w!\()", source)}
    heads: list[tuple[int, bool]] = []
    for line in re.finditer(_HEAD_OR_MACRO, b"\n" + source) if marks else ():
        while heads and heads[-1][0] >= len(line[1]):
            heads.pop()
        if line[2]:
            heads.append((len(line[1]), line[2] != b"fn"))
        elif heads and heads[-1][1]:
            marks.discard(line.end() - len(b"\n!("))
    return [mark for mark in marks if not source.endswith(_TOKEN_MACROS, 0, mark)]


def _as_calls(source: bytes, marks: list[int]) -> bytes:
    result = bytearray(source)
    for mark in marks:
        result[mark] = ord("_")
    return bytes(result)


def is_macro(source: bytes, callee: Node) -> bool:
    """Says whether a call is a rewritten macro. `source` is the file as it is written."""
    return source.endswith(b"!", 0, callee.end_byte)


def named_macro(builder: Builder, name: Node) -> int:
    """Looks a macro up. Outside its crate it is a member of that crate."""
    *path, last = path_of(name)
    last = last[:-1] if is_macro(builder.outline.source, name) else last
    if path and path[0] not in ("crate", "$crate", "self", "super"):
        return follow(builder, [*path, last], name)
    return builder.names.look_up(f"{last}!", name.start_byte)


def invoked(builder: Builder, node: Node) -> int:
    return named_macro(builder, node.children[0])


def result(builder: Builder, name: Node, argument: int) -> int:
    """Returns a macro's value. It is known for `format!`, and for the project's own forms of `?`."""
    if name.text == b"format_":
        return builder.builtin("String")
    return builder.add("call", "", builder.wrap("call", "", named_macro(builder, name)), argument)


def documented(builder: Builder, site: Site, _: str) -> int:
    """Takes a macro that unwraps its argument, as `?` does, for a function that returns the prelude's `unwrap_`."""
    unwraps = site.role == "definition.function" and site.node.type == "macro_definition"
    return builder.add("builtin", "unwrap_") if unwraps and re.search(_UNWRAPPING, text(site.node)) else UNKNOWN


def token_callee(builder: Builder, node: Node) -> int:
    """Reads a name before parentheses among a macro's tokens, with the path or the chain that leads to it."""
    before = node.prev_sibling
    if not builder.outline.source.startswith((b"(", b"::<"), node.end_byte) or (before and before.type in _NO_CALLS):
        return UNKNOWN
    if any(each.type == "attribute" for each in ancestors(node)):
        return UNKNOWN
    return named_macro(builder, node) if is_macro(builder.outline.source, node) else _chain(builder, node, _MAX_CHAIN)


def _chain(builder: Builder, token: Node | None, room: int) -> int:
    """Reads the expression that ends with a token, if it is made of names, calls and `?`."""
    if token is None or not room:
        return UNKNOWN
    before = token.prev_sibling
    if token.type == "?":
        return builder.wrap("step", "index", _chain(builder, before, room - 1))
    if token.type == "token_tree" and token.children[0].type == "(" and before and before.type == "identifier":
        return builder.wrap("call", "", builder.wrap("callee", ANY_COUNT, _chain(builder, before, room - 1)))
    if token.type not in ("identifier", "self"):
        return UNKNOWN
    if before and before.type == ".":
        return builder.member(_chain(builder, before.prev_sibling, room - 1), text(token))
    first, parts = token, [text(token)]
    while (mark := first.prev_sibling) and mark.type == "::" and mark.prev_sibling:
        first = mark.prev_sibling
        parts.insert(0, text(first).removeprefix("$") if first.text == b"$crate" else text(first))
    return follow(builder, parts, token) if len(parts) > 1 else builder.value(token)


def _is_sound_call(root: Node, mark: int) -> bool:
    name = root.descendant_for_byte_range(mark, mark + 1) or root
    around = list(islice(ancestors(name), _AROUND_CALL))
    call = next((each for each in around if each.type in ("call_expression", "token_tree")), None)
    if name.type != "identifier" or call is None:
        return name.type.endswith(("comment", "content"))
    return not (call.has_error or any(each.is_error for each in around))


def _unwrapped(source: bytes) -> bytes:
    parser, result = Parser(load_grammar("rust")), bytearray(source)
    for macro in _in_item_position(parse_text("rust", source).root_node):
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
