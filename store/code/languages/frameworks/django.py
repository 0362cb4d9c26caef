"""Finds Django's URL patterns, and the modules that they include by name."""

from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.language import Builder, LibraryUse
from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, text
from store.code.languages.frameworks.reading import Call, calls_matching, is_string, literal, route


def routes(source: bytes, root: Node) -> Iterator[Handler]:
    for call in calls_matching(rb"(?:path|url)\(", source, root):
        if is_pattern(call) and is_string(call.arguments[0]):
            path = _plain(text(call.arguments[0]).lstrip("rRfF").strip("\"'"))
            yield route("", path, call.node, call.arguments[0])._replace(framework="django", path=path)


def included_modules(builder: Builder, source: bytes, root: Node) -> Iterator[LibraryUse]:
    for call in calls_matching(rb"include\(", source, root):
        first = next(iter(call.arguments), None)
        name = child(first, 0) if first and first.type == "tuple" else first
        if call.name == "include" and name and is_string(name) and literal(name).replace(".", "_").isidentifier():
            yield "references", name, builder.add("import", literal(name))


def is_pattern(call: Call) -> bool:
    has_view = len(call.arguments) + len(call.named) > 1
    return not call.receiver and call.name in ("path", "re_path", "url") and bool(call.arguments) and has_view


def pattern_of(call: Call, source: bytes) -> str:
    return _plain(literal(call.arguments[0], source))


def _plain(pattern: str) -> str:
    return pattern.removeprefix("^").removesuffix("$")
