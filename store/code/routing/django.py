"""Follows one of Django's URL patterns through the lists and modules that include it, to the root's."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child, text
from store.code.languages.frameworks.django import is_pattern, pattern_of
from store.code.languages.frameworks.reading import call_of, nodes_matching
from store.code.model.graph import UNKNOWN_PART, Symbol
from store.code.routing.sources import MAX_DEPTH, Prefix, Sources, line_of

_LIST = "urlpatterns"
_UNKNOWN = Prefix(f"{UNKNOWN_PART}/")


def django_paths(sources: Sources, route: Symbol, handler: Handler) -> list[Prefix]:
    prefixes = list(_around(sources, route.file_path, handler.node, MAX_DEPTH)) or [_UNKNOWN]
    return [each._replace(path=f"/{each.path}{handler.path}") for each in prefixes]


def _around(sources: Sources, path: str, node: Node, depth: int) -> Iterator[Prefix]:
    """Yields the prefixes under which the patterns at a node are served. Django joins them without a slash."""
    for outer in ancestors(node) if depth else ():
        call = call_of(outer)
        if call and (is_pattern(call) or call.name == "i18n_patterns"):
            part = pattern_of(call, sources.parsed(path).source) if is_pattern(call) else _UNKNOWN.path
            places = ((path, line_of(outer)),) if part else ()
            for each in list(_around(sources, path, outer, depth - 1)) or [_UNKNOWN]:
                yield Prefix(each.path + part, each.places + places)
            return
        is_added = call and call.name in ("append", "extend", "insert")
        name = call.receiver if call and is_added else child(outer, "left") if "assignment" in outer.type else None
        if name:
            yield from _of_list(sources, path, text(name), depth - 1) if name != node else ()
            return
        if outer.type == "function_definition":
            return


def _of_list(sources: Sources, path: str, name: str, depth: int) -> Iterator[Prefix]:
    """Yields the prefixes of the patterns in a module's variable."""
    module = sources.code.symbol(path, "")
    if name == _LIST and module and _is_root(sources, module):
        yield Prefix()
        return
    variable = sources.code.symbol(path, name)
    for symbol in (variable, module) if name == _LIST else (variable,):
        for edge in (edge for edge in sources.users(symbol) if edge.kind == "references"):
            user = sources.parsed(edge.symbol.file_path)
            pattern = rb"\b%b\b" % re.escape(name).encode() if symbol == variable else rb"\binclude\("
            nodes = nodes_matching(pattern, user.source, user.root, "identifier" if symbol == variable else "call")
            for node in (each for each in nodes if line_of(each) <= edge.line <= each.end_point[0] + 1):
                is_own = user.path == path and name == _LIST
                if not is_own and (symbol == variable or not _holds_patterns(node)):
                    yield from _around(sources, user.path, node, depth)


def _holds_patterns(include: Node) -> bool:
    """Tells whether an `include` lists patterns, whose views may be named through any module."""
    return "[" in text(include)


def _is_root(sources: Sources, module: Symbol) -> bool:
    settings = (each for each in sources.code.symbols_named("ROOT_URLCONF") if not each.is_test)
    names = (re.search(r"""["']([\w.]+)["']""", each.signature) for each in settings)
    stem = "." + module.file_path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return any(stem.endswith(f".{name[1]}") for name in names if name)
