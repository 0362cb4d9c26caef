"""Reads the lambdas of Java, Kotlin and C#, whose parameters take their types from the place where they stand."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, Reader
from store.code.contract.scopes import Declaration
from store.code.extraction.parsing import child, children
from store.code.extraction.readers import SAMPLED_ITEMS
from store.code.model.facts import UNKNOWN

_FUNCTIONS = ("lambda_expression", "anonymous_method_expression", "local_function_statement", "class_body")


def inputs_from(expected: Reader) -> Callable[[Builder, Declaration, int], int]:
    """Makes `Syntax.untyped` of a reader for the type that is asked for in a node's place."""
    return lambda builder, function, position: builder.wrap("input", position, expected(builder, function.site.node))


def expected_argument(builder: Builder, call: Node | None, argument: Node) -> int:
    """Returns the type that a call asks for in the place of one of its arguments."""
    syntax = builder.syntax.calls.get(call.type) if call else None
    if call is None or syntax is None:
        return UNKNOWN
    spans = [each.byte_range for each in builder.arguments(call, syntax)]
    position = next((at for at, (start, end) in enumerate(spans) if start <= argument.start_byte < end), None)
    return UNKNOWN if position is None else builder.wrap("expected", position, builder.plain_call(call))


def expected_result(builder: Builder, node: Node, expected: Reader) -> int:
    """Returns the type that the function around a node has to return."""
    function = builder.names.scopes.at(node.start_byte - 1).declaration.site
    if declared := function.part("type"):
        return builder.type(declared)
    is_lambda = function.role == "function"
    return builder.wrap("output", "", expected(builder, function.node)) if is_lambda else UNKNOWN


def block_result(nothing: str) -> Reader:
    """Makes a reader for what a lambda's block returns. `nothing` is the prelude's type for no result."""

    def read(builder: Builder, block: Node) -> int:
        values = [value for each in _returns(block) if (value := child(each, 0))]
        if values:
            return builder.union(map(builder.value, values[:SAMPLED_ITEMS]))
        last = child(block, -1)
        return UNKNOWN if last and last.type == "throw_statement" else builder.builtin(nothing)

    return read


def _returns(block: Node) -> Iterator[Node]:
    waiting = [block] if b"return" in (block.text or b"") else []
    while waiting:
        node = waiting.pop()
        if node.type == "return_statement":
            yield node
        elif node.type not in _FUNCTIONS and not node.type.endswith("_expression"):
            waiting += children(node)
