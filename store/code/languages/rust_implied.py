"""Says which methods of the standard traits Rust's loops, operators, `?`, formatting and scopes call."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.extraction.parsing import child, children, text
from store.code.extraction.readers import implied_call, implies, may_be_ours
from store.code.model.facts import ANY_COUNT, OPAQUE

OPERATORS = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem",
    "&": "bitand", "|": "bitor", "^": "bitxor", "<<": "shl", ">>": "shr",
}  # fmt: skip
CONVERSIONS = frozenset({"from", "try_from"})
IMPLYING_FUNCTIONS: dict[bytes, tuple[str, ...]] = {b"drop": ("drop",)}
_BINARY = {
    **OPERATORS,
    **{f"{sign}=": f"{name}_assign" for sign, name in OPERATORS.items()},
    **dict.fromkeys(("==", "!="), "eq"),
    **dict.fromkeys(("<", "<=", ">", ">="), "partial_cmp"),
}
_UNARY = {"-": "neg", "!": "not"}
_FORMATTING = tuple(
    name + b"!(" for name in b"print println eprint eprintln format write writeln panic bail anyhow".split()
)
_PLACEHOLDER = r"\{\{|\{(\w*)(?::([^{}]*))?\}"
_TRAITS = {"?": "Debug", "x": "LowerHex", "X": "UpperHex", "b": "Binary", "o": "Octal", "p": "Pointer", "e": "LowerExp"}


def _binary(builder: Builder, node: Node) -> Iterator[int]:
    left, operator = node.children[:2]
    if name := _BINARY.get(operator.type):
        yield implied_call(builder, builder.value(left), name)


def _unary(builder: Builder, node: Node) -> Iterator[int]:
    """Reads a prefix operator. References are not told from values, so a `*` may just follow one."""
    if name := _UNARY.get(node.children[0].type):
        yield implied_call(builder, builder.value(node.children[-1]), name)


def _subscript(builder: Builder, node: Node) -> Iterator[int]:
    owner = builder.value(node.children[0])
    if may_be_ours(builder, owner):
        source = builder.outline.source
        is_written = re.compile(rb"\s*[-+*/|&^]?=(?![=>])").match(source, node.end_byte)
        is_changed = is_written or source.endswith(b"&mut ", 0, node.start_byte)
        yield implied_call(builder, owner, "index_mut" if is_changed else "index")


def _try(builder: Builder, node: Node) -> Iterator[int]:
    """Reads `?`, which converts an error into that of the function around it."""
    result = builder.names.scopes.at(node.start_byte).declaration.site.part("type")
    if result and b"Result" in (result.text or b""):
        given = builder.wrap("step", "error", builder.value(node.children[0]))
        yield _conversion(builder, builder.wrap("step", "error", builder.type(result)), given)


def _conversion(builder: Builder, wanted: int, given: int) -> int:
    if given <= OPAQUE or not may_be_ours(builder, wanted):
        return OPAQUE
    return builder.add("implied", "", wanted, builder.add("callee", ANY_COUNT, builder.member(wanted, "from"), given))


def _call(builder: Builder, node: Node) -> Iterator[int]:
    source, (start, end) = builder.outline.source, node.byte_range
    if source.endswith(b".into()", 0, end):
        yield _conversion(builder, _wanted(builder, node), builder.value(child(node.children[0], "value")))
    elif source.endswith(b".to_string()", 0, end):
        yield implied_call(builder, builder.value(child(node.children[0], "value")), "Display.fmt")
    elif source.startswith(_FORMATTING, start) and node.children[0].type == "identifier":
        yield from _formatted(builder, children(node.children[-1]))


def _wanted(builder: Builder, node: Node) -> int:
    """Returns the type that is asked for where a value stands."""
    around = node.parent or node
    if around.type == "let_declaration":
        return builder.type(child(around, "type"))
    if around.type == "field_initializer":
        return builder.value(around)
    if around.type == "arguments" and (call := around.parent):
        if wrapper := {b"Err": "error", b"Ok": "index", b"Some": "index"}.get(call.children[0].text or b""):
            return builder.wrap("step", wrapper, _wanted(builder, call))
        return builder.wrap("expected", children(around).index(node), builder.plain_call(call))
    function = builder.names.scopes.at(node.start_byte).declaration.site
    is_result = around.type == "return_expression" or around == function.part("body")
    return builder.type(function.part("type")) if is_result else OPAQUE


def _formatted(builder: Builder, arguments: list[Node]) -> Iterator[int]:
    """Pairs each placeholder of a format string with its value."""
    start = next((place for place, each in enumerate(arguments[:2]) if each.type == "string_literal"), None)
    if start is None:
        return
    template, *values = arguments[start:]
    named = {text(each.children[0]): each.children[-1] for each in values if each.type == "assignment_expression"}
    following = iter(values)
    for found in (each for each in re.finditer(_PLACEHOLDER, text(template)) if each[1] is not None):
        if found[1].isidentifier() and found[1] not in named:
            value = builder.names.look_up(found[1], template.start_byte)
        elif found[1].isdecimal():
            value = builder.value(dict(enumerate(values)).get(int(found[1][:9])))
        else:
            value = builder.value(named.get(found[1]) or next(following, None))
        yield implied_call(builder, value, f"{_TRAITS.get((found[2] or '')[-1:], 'Display')}.fmt")


def _local(builder: Builder, node: Node) -> Iterator[int]:
    """Reads a `let` that makes a value and never gives it away, so that the end of the block drops it."""
    source = builder.outline.source
    made = re.compile(rb"let (?:mut )?(?:(_\w+)|(\w+)(?=[^=;]*= *(?:\w+::)*[A-Z]\w*(?:::\w+\(|\(| \{)))")
    if (found := made.match(source, node.start_byte)) and (block := node.parent):
        rest = source[node.end_byte : block.end_byte]
        if found[1] or not re.search(rb"(?<![&.\w])(?<!&mut )%b(?![.\w\[])" % found[2], rest):
            yield implied_call(builder, builder.value(child(node, "value")), "drop")


def _loop(builder: Builder, node: Node) -> Iterator[int]:
    items = builder.value(child(node, "value"))
    yield from (implied_call(builder, items, name) for name in ("into_iter", "next"))


IMPLIED: dict[str, ImpliedReader] = {
    **dict.fromkeys(("binary_expression", "compound_assignment_expr"), _binary),
    "unary_expression": _unary,
    "index_expression": _subscript,
    "try_expression": _try,
    "call_expression": _call,
    "let_declaration": _local,
    "for_expression": _loop,
    "await_expression": implies(0, "poll"),
}
