"""Says which methods JavaScript's loops, spreads, `await` and `using` call."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, ImpliedReader
from store.code.extraction.parsing import child, child_of_type
from store.code.extraction.readers import implied_call, implies

_ITERATOR = "[Symbol.iterator]"


def _loop(builder: Builder, node: Node) -> Iterator[int]:
    if child_of_type(node, "of"):
        preferred = ["[Symbol.asyncIterator]"] if child_of_type(node, "await") else []
        yield implied_call(builder, builder.value(child(node, "right")), *preferred, _ITERATOR)


def _spread(builder: Builder, node: Node) -> Iterator[int]:
    if (around := node.parent) and around.type != "object":  # That one copies properties.
        yield implied_call(builder, builder.value(child(node, 0)), _ITERATOR)


def _using(builder: Builder, keyword: Node) -> Iterator[int]:
    if (assignment := keyword.parent) and (around := assignment.parent):
        preferred = ["[Symbol.asyncDispose]"] if around.type == "await_expression" else []
        yield implied_call(builder, builder.value(child(assignment, "right")), *preferred, "[Symbol.dispose]")


IMPLIED: dict[str, ImpliedReader] = {
    "for_in_statement": _loop,
    "spread_element": _spread,
    "await_expression": implies(0, "then"),
    "using": _using,
}
