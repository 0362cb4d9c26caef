"""Finds the routes of NestJS's controllers."""

from collections.abc import Iterator
from itertools import product

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child, children
from store.code.languages.frameworks.reading import (
    VERBS,
    Call,
    arguments_in,
    call_of,
    calls_matching,
    literals,
    route,
    trimmed,
)

_DECORATORS = {**{verb.title(): verb for verb in VERBS}, "All": "", "Sse": "GET"}


def routes(source: bytes, root: Node) -> Iterator[Handler]:
    for controller in calls_matching(rb"@Controller\(", source, root):
        holder = next((each for each in ancestors(controller.node) if each.type != "decorator"), root)
        body = child(child(holder, "declaration") or holder, "body")
        for call, method in _decorated_methods(body) if body else ():
            for prefix, path in product(_paths(controller, source), _paths(call, source)):
                found = route(_DECORATORS[call.name], trimmed(prefix, path), call.node, call.node)
                yield found._replace(runs=method, framework="nest")


def _decorated_methods(body: Node) -> Iterator[tuple[Call, Node]]:
    waiting: list[Call] = []
    for member in children(body):
        if member.type != "decorator":
            yield from ((call, member) for call in waiting if member.type == "method_definition")
            waiting = []
        elif (call := call_of(child(member, 0))) and call.name in _DECORATORS:
            waiting.append(call)


def _paths(decorator: Call, source: bytes) -> list[str]:
    first = next(iter(decorator.arguments), None)
    return literals(arguments_in(first)[1].get("path") if first and first.type == "object" else first, source)
