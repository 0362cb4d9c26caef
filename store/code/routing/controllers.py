"""Completes the routes of annotated controllers with inherited prefixes and the application's own."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import child, descendants, text
from store.code.languages.frameworks import aspnet, spring
from store.code.languages.frameworks.reading import calls_matching, literal, trimmed
from store.code.model.graph import UNKNOWN_PART, EdgeKind, Symbol
from store.code.routing.sources import MAX_DEPTH, UNKNOWN_PREFIX, Prefix, Sources, line_of, nearest

_TYPES = ("class", "interface")
_SPRING_SETTINGS = ("application.properties", "application.yml", "application.yaml")
_SPRING_PREFIX = (
    r"(?m)^(?:[ \t]*|server\.)(?:servlet\.)?(?:context-path|contextPath)[ \t]*[:=][ \t]*(\S+)"
    r"|^spring\.(?:webflux\.base-path|mvc\.servlet\.path)[ \t]*[:=][ \t]*(\S+)"
    r"|^[ \t]*webflux:\s+base-path:[ \t]*(\S+)"
)


def spring_paths(sources: Sources, route: Symbol, handler: Handler) -> list[Prefix]:
    start = _spring_context(sources, route.file_path)
    if any(sources.spelling("addPathPrefix", route.file_path)):
        start = start.then(UNKNOWN_PART)
    return [
        start.then(prefix, (home.file_path, home.line)).then(handler.path)
        for _, home, prefix in _controllers(sources, route, spring.class_prefixes)
    ]


def aspnet_paths(sources: Sources, route: Symbol, handler: Handler) -> list[Prefix]:
    has_convention = any(sources.spelling("CombineAttributeRouteModel", route.file_path))
    start = UNKNOWN_PREFIX if has_convention and not aspnet.is_absolute(handler.path) else Prefix()
    action = text(child(handler.runs, "name") or handler.node) if handler.runs else ""
    found = []
    for controller, home, prefix in _controllers(sources, route, aspnet.class_prefixes):
        # Without any template, the application's conventional routes decide.
        path = aspnet.action_path(prefix, handler.path, action, controller.name) if prefix or handler.path else ""
        found.append(start.then(path or UNKNOWN_PART, (home.file_path, home.line) if prefix else None))
    return found


def nest_paths(sources: Sources, route: Symbol, _: Handler) -> list[Prefix]:
    path = "/" + route.name.partition("/")[2]
    start = next(_nest_prefixes(sources, route.file_path, path), Prefix())
    versioned = (each.source for each in sources.spelling("enableVersioning", route.file_path))
    in_url = any(not re.search(rb"VersioningType\.(?:HEADER|MEDIA_TYPE|CUSTOM)", each) for each in versioned)
    if in_url or any(b"@nestjs/core" in each.source for each in sources.spelling("RouterModule", route.file_path)):
        start = start.then(UNKNOWN_PART)
    return [start._replace(path=trimmed(start.path, path))]


def _nest_prefixes(sources: Sources, home: str, path: str) -> Iterator[Prefix]:
    for file in map(sources.parsed, nearest(home, (each.path for each in sources.spelling("setGlobalPrefix", home)))):
        for call in calls_matching(rb"\.setGlobalPrefix\(", file.source, file.root):
            first, options = next(iter(call.arguments), None), call.arguments[1:]
            written = " ".join(map(text, options))
            excluded = [trimmed(each) for each in re.findall(r"""["'`](.*?)["'`]""", written)]
            is_unclear = options and (not excluded or any(re.search(r"[*:(]", each) for each in excluded))
            prefix = "" if path in excluded else UNKNOWN_PART if is_unclear else literal(first, file.source)
            yield Prefix().then(prefix, (file.path, line_of(call.node)))


def _spring_context(sources: Sources, path: str) -> Prefix:
    settings = (file.path for name in _SPRING_SETTINGS for file in sources.code.files_named(name) if not file.is_test)
    for file in nearest(path, settings):
        written = sources.read(file) or ""
        if found := re.search(_SPRING_PREFIX, written):
            value = found[found.lastindex or 0].strip("\"'")
            return Prefix().then(
                UNKNOWN_PART if "$" in value else value, (file, written.count("\n", 0, found.end()) + 1)
            )
    return Prefix()


def _controllers(
    sources: Sources, route: Symbol, declared: Callable[[Node, bytes], list[str]]
) -> Iterator[tuple[Symbol, Symbol, str]]:
    """Yields each class that serves a route, with the nearest of itself and its bases that has a prefix, and that."""

    def prefixes(owner: Symbol) -> list[str]:
        file = sources.parsed(owner.file_path)
        classes = (each for each in descendants(file.root) if each.type in spring.CLASSES)
        named = (each for each in classes if line_of(_name_of(each)) == owner.line)
        return [prefix for each in named for prefix in declared(each, file.source)]

    owner = sources.symbol_at(route.file_path, route.line, _TYPES)
    family = _relatives(sources, owner, "down") if owner else []
    concrete = [each for each in family if each.kind == "class" and "abstract" not in each.signature.split()]
    for controller in concrete or family[:1]:
        homes = ((each, found) for each in _relatives(sources, controller, "up") if (found := prefixes(each)))
        home, found = next(homes, (controller, [""]))
        own = route.name.partition("/")[2].lower()
        # Each of a class's own prefixes has its own symbol.
        mine = [each for each in found if home == owner and own.startswith(each.strip("/~").lower())]
        yield from ((controller, home, each) for each in (mine if len(found) > 1 and mine else found))


def _name_of(owner: Node) -> Node:
    return child(owner, "name") or next((each for each in owner.children if each.type == "type_identifier"), owner)


def _relatives(sources: Sources, owner: Symbol, direction: str) -> list[Symbol]:
    """Lists a type and then its bases or its subclasses, nearest first."""
    kinds: list[EdgeKind] = ["inherits"]
    neighbours = sources.code.outgoing if direction == "up" else sources.code.incoming
    found = [owner]
    for each in found:
        if len(found) <= MAX_DEPTH:
            found += [
                edge.symbol for edge in neighbours(each, kinds) if edge.symbol not in found and not edge.symbol.is_test
            ]
    return found
