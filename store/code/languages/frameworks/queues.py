"""Finds the calls that a job queue makes on request: those of Celery, Sidekiq, Active Job, mailers and Laravel."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, LibraryUse
from store.code.extraction.parsing import child, text
from store.code.extraction.readers import own_class
from store.code.languages.frameworks.reading import arguments_in, calls_matching, nodes_matching
from store.code.model.facts import ANY_COUNT, UNKNOWN

_PERFORM = r"perform_(?:async|in|at|bulk|inline|sync|later|now)"
_DISPATCH = r"dispatch(?:_?(?:[sS]ync|[nN]ow)|If|Unless|AfterResponse)?"
_CONSTANTS = ("constant", "scope_resolution")
_PHP_CALLS = ("scoped_call_expression", "member_call_expression", "function_call_expression")


def celery_calls(builder: Builder, source: bytes, root: Node) -> Iterator[LibraryUse]:
    for call in calls_matching(rb"\.(?:delay|apply_async)(?:_on_commit)?\(", source, root):
        task = builder.value(call.receiver)
        yield "calls", call.receiver or call.node, builder.wrap("dispatched", "", task)


def ruby_calls(builder: Builder, source: bytes, root: Node) -> Iterator[LibraryUse]:
    for node in nodes_matching(rf"\b{_PERFORM}\b".encode(), source, root, "call"):
        name, job = child(node, "method") or node, child(node, "receiver")
        while job and job.type == "call" and text(child(job, "method") or job) == "set":
            job = child(job, "receiver")
        if re.fullmatch(_PERFORM, text(name)):
            owner = builder.value(job) if job else own_class(builder, node)
            yield "calls", name, _instead(builder, builder.wrap("member", text(name), owner), owner, "perform")
    for node in nodes_matching(rb"(?<=Mailer\.)with\b", source, root, "call"):
        mailer, outer = child(node, "receiver"), node.parent
        if outer and child(outer, "receiver") == node and (message := child(outer, "method")):
            yield "calls", message, _instead(builder, UNKNOWN, builder.value(mailer), text(message))
    for node in nodes_matching(rb"(?<=Resque\.)enqueue", source, root, "call"):
        for job in [each for each in arguments_in(child(node, "arguments"))[0] if each.type in _CONSTANTS][:1]:
            yield "calls", job, _instead(builder, UNKNOWN, builder.value(job), "perform")


def laravel_calls(builder: Builder, source: bytes, root: Node) -> Iterator[LibraryUse]:
    for node in nodes_matching(rf"\b{_DISPATCH}\(".encode(), source, root, *_PHP_CALLS):
        name, scope = child(node, "name") or child(node, "function") or node, child(node, "scope")
        if not re.fullmatch(_DISPATCH, text(name)):
            continue
        written = builder.callee(node, builder.syntax.calls[node.type])
        if scope and text(scope) != "Bus":
            for method in ("handle", "__construct"):
                yield "calls", name, _instead(builder, written, builder.value(scope), method)
        elif jobs := arguments_in(child(node, "arguments"))[0]:
            job = builder.wrap("class_of", "", builder.value(jobs[0]))
            yield "calls", name, _instead(builder, written, job, "handle")


def _instead(builder: Builder, written: int, owner: int, name: str) -> int:
    """Reads a method of a class's instances that runs, unless the project itself defines the callee that is written."""
    method = builder.wrap("member", name, builder.instance(owner))
    if builder.language.separate_methods:
        method = builder.wrap("callee", ANY_COUNT, method)
    return method and builder.add("dispatched", "", method, written)
