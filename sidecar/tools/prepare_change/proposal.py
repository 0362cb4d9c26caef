"""Reads a proposed signature by putting its parameter list into the real file and parsing that.

So every language's rules for receivers, defaults and rest parameters are the index's own.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from hints.impact.contracts import changed_result_counts, contract_of, is_made_async
from hints.quoting import plain
from store.code.languages.registry import definitions, parse
from store.code.model.graph import Definition, Parameter, Symbol
from store.code.model.languages import row_of
from store.errors import SidecarError

KEYWORDS = frozenset({"async", "def", "fn", "fun", "func", "function", "lambda"})
GENERICS = r"(?:\s*(?:<[^()]*>|\[[^()]*\]))?"
BEFORE_PARAMETERS = rf"\??{GENERICS}\s*(?:(?:(?::[^=()]+)?=|:)\s*(?:async\s*)?(?:function\s*)?{GENERICS})?\("
"""Matches what may stand between a name and its list: `f<T>(`, `f = async (`, `f: (`."""
NAMED = re.compile(rf"([^\W\d][\w$]*[?!]?){GENERICS}\s*(?:=\s*(?:async\s*)?(?:function\s*)?)?\(")
TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'(?!\w)|[()]""")
RECEIVER = re.compile(r"\(\s*((?:&\s*(?:'\w+\s+)?)?(?:mut\s+)?(?:self|cls|mcs))\b")
MAX_LENGTH = 4000


class Proposal(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    counts: tuple[int, int] | None = None
    """The number of results before and after, if the proposal writes another."""
    is_made_async: bool = False


def read_proposal(signature: str, symbol: Symbol, language: str, source: str) -> Proposal:
    """Parses a proposed signature into a name and parameters.

    `signature` is a whole header, `name(a, b)`, `(a, b)` or just `a, b`.
    """
    if len(signature) > MAX_LENGTH:
        raise SidecarError(f"`new_signature` has over {MAX_LENGTH:,} characters. Give the header without the body.")
    name, written = _split(signature, symbol.name)
    wanted = written
    before = source.encode()
    tree = parse(language, before)
    start, end = _parameter_span(tree.root_node, before, symbol)
    if (receiver := RECEIVER.match(before[start:end].decode())) and not RECEIVER.match(wanted):
        wanted = f"({receiver[1]}, {wanted[1:]}"
    after = before[:start] + wanted.encode() + before[end:]
    changed = next((each for each in definitions(language, after) if each.key == symbol.key), None)
    broke = not tree.root_node.has_error and parse(language, after).root_node.has_error
    if broke or changed is None or changed.parameters is None:
        raise _unreadable(signature, symbol)
    head, _, tail = signature.partition(written)
    old, new = ([contract_of(each, language)] for each in (changed, _as_written(changed, head, tail, language)))
    counts = changed_result_counts(old, new, language)
    return Proposal(name, changed.parameters, counts, is_made_async(old, new, language))


def _as_written(function: Definition, head: str, tail: str, language: str) -> Definition:
    """Gives a function the result and the `async` that stand around a proposed list. What is left out stays."""
    joint = "" if row_of(language).types.result_lists else "(?:->|:)"
    result = re.fullmatch(rf"\s*{joint}\s*(\S.*?)\s*(?:=>|[:;])?", tail.rstrip("{ \n"), re.DOTALL)
    traits = ["async"] * bool(re.search(r"\b(?:async|suspend)\b", head))
    output = " ".join(result[1].split()) if result else function.output
    return function._replace(output=output, traits=(*function.traits, *traits))


def _split(signature: str, old_name: str) -> tuple[str, str]:
    """Splits a signature into the name, and the parameter list with its brackets."""
    same = re.search(rf"(?<![\w$]){re.escape(old_name)}{BEFORE_PARAMETERS}", signature)
    if same and not _is_inside_list(signature[: same.start()]):
        return old_name, _bracketed(signature, same.end() - 1)
    for head in NAMED.finditer(signature):
        if head[1] not in KEYWORDS and not _is_inside_list(signature[: head.start()]):
            return head[1], _bracketed(signature, head.end() - 1)
    if opening := re.match(rf"(?:(?:{'|'.join(KEYWORDS)})\s*)*{GENERICS}\(", signature):
        return old_name, _bracketed(signature, opening.end() - 1)
    return old_name, f"({signature})"


def _is_inside_list(before: str) -> bool:
    """Tells whether a call that follows this text is a parameter's default or type, or a result, and not the header."""
    return before.count("(") > before.count(")") or bool(re.search(r"(?:[=,@]|\w:|->)\s*[\w.]*$", before))


def _bracketed(text: str, start: int) -> str:
    depth = 0
    for token in TOKEN.finditer(text, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            return text[start : token.end()]
    return text[start:]


def _parameter_span(root: Node, source: bytes, symbol: Symbol) -> tuple[int, int]:
    """Returns the byte span of the present parameter list.

    The span is empty, and after the name, where the language lets the list be left out.
    """
    line_start = sum(len(line) + 1 for line in source.split(b"\n", symbol.line)[: symbol.line - 1])
    name = re.compile(rb"(?<![\w$])" + re.escape(symbol.name.encode()) + rb"(?![\w$])").search(source, line_start)
    after_name = name.end() if name else line_start
    for node in _nodes_after(root, after_name):
        if node.start_point.row >= symbol.end_line or b"\n" in source[after_name : node.start_byte].split(b"<")[0]:
            break
        if node.type.endswith(("parameters", "parameter_list")) and not node.type.startswith(("type_", "template_")):
            return node.start_byte, node.end_byte
        if node.type == "arrow_function" and (only := node.child_by_field_name("parameter")):
            return only.start_byte, only.end_byte
    return after_name, after_name


def _nodes_after(root: Node, position: int) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.start_byte >= position:
            yield node
        waiting += [child for child in reversed(node.named_children) if child.end_byte > position]


def _unreadable(signature: str, symbol: Symbol) -> SidecarError:
    return SidecarError(
        f"Cannot read {plain(signature)!r} as a signature. Write it like the present one: {plain(symbol.signature)}"
    )
