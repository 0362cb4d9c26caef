"""Completes the routes of Rails, Laravel and Next.js with the prefix under which their file is loaded."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child, descendants, text
from store.code.languages.frameworks.laravel import group_around
from store.code.languages.frameworks.nextjs import CONFIGURATIONS
from store.code.languages.frameworks.rails import RoutesFile
from store.code.languages.frameworks.reading import arguments_in, literal, nodes_matching, trimmed
from store.code.model.graph import Symbol
from store.code.routing.sources import MAX_DEPTH, UNKNOWN_PREFIX, Parsed, Prefix, Sources, line_of, nearest

_LARAVEL_LOADERS = r"(?:^|/)(?:bootstrap/app|\w*Provider)\.php$"


def rails_paths(sources: Sources, route: Symbol, handler: Handler) -> list[Prefix]:
    drawer = text(handler.router).removesuffix(".routes").lstrip(":") if handler.router else ""
    if drawer and not drawer.endswith("Engine"):
        return _completed([Prefix()], route)
    name = drawer or route.file_path.rpartition("routes/")[2].removesuffix(".rb")
    drawers = [file.path for file in sources.code.files_named("routes.rb") if not file.is_test]
    prefixes = [
        Prefix().then(path, (file, line_of(node)))
        for file in (drawers if drawer else nearest(route.file_path, drawers))
        for target, path, node in RoutesFile(sources.parsed(file).root).mounts
        if target.lstrip(":") == name
    ]
    return _completed(prefixes, route)


def laravel_paths(sources: Sources, route: Symbol, _: Handler) -> list[Prefix]:
    return _completed(list(_laravel_prefixes(sources, route.file_path, MAX_DEPTH)), route)


def nextjs_paths(sources: Sources, route: Symbol) -> list[Prefix]:
    files = [file.path for name in CONFIGURATIONS for file in sources.code.files_named(name)]
    around = (each for each in files if route.file_path.startswith(each.removesuffix(basename(each))))
    for file in map(sources.parsed, nearest(route.file_path, around)):
        for node in nodes_matching(rb"\bbasePath\b", file.source, file.root, "pair", "shorthand_property_identifier"):
            if text(child(node, "key") or node) == "basePath" and text(child(node, "value") or node) != "false":
                prefix = literal(child(node, "value") or node, file.source)
                return _completed([Prefix().then(prefix, (file.path, line_of(node)))], route)
    return _completed([Prefix()], route)


def _completed(prefixes: list[Prefix], route: Symbol) -> list[Prefix]:
    own = route.name.partition("/")[2]
    return [each._replace(path=trimmed(each.path, own)) for each in prefixes or [UNKNOWN_PREFIX]]


def _laravel_prefixes(sources: Sources, path: str, depth: int) -> Iterator[Prefix]:
    if re.search(_LARAVEL_LOADERS, path):
        yield Prefix()
        return
    loads = [(file, node) for file in _laravel_loaders(sources, path) for node in _mentions(file, path)]
    if not loads and f"/{path}".endswith("/routes/web.php"):
        yield Prefix()
    for file, node in loads if depth else ():
        for outer in list(_laravel_prefixes(sources, file.path, depth - 1)) or [UNKNOWN_PREFIX]:
            yield outer.then(_api_prefix(node) or group_around(node).prefix, (file.path, line_of(node)))


def _laravel_loaders(sources: Sources, path: str) -> list[Parsed]:
    """Lists the providers, start-up files and other routes files of the application that may load a file."""
    application = path.rpartition("routes/")[0]
    words = re.findall(r"[A-Za-z]\w+", basename(path))
    named = (each for each in sources.code.may_spell(words[0]) if each.startswith(application))
    loaders = (each for each in named if re.search(rf"{_LARAVEL_LOADERS}|(?:^|/)routes/.*\.php$", each))
    return [sources.parsed(each) for each in sorted(loaders) if each != path]


def _mentions(file: Parsed, path: str) -> Iterator[Node]:
    """Yields the strings that name a file, from the application's folder or from their own."""
    for node in descendants(file.root) if basename(path).encode() in file.source else ():
        written = literal(node).lstrip("/") if node.type in ("string", "encapsed_string") else ""
        is_beside = normpath(join(dirname(file.path), written)) == path
        if is_beside or ("/" in written and f"/{path}".endswith(f"/{written}")):
            yield node


def _api_prefix(mention: Node) -> str:
    """Returns the prefix that `withRouting` gives to a file in its argument `api`."""
    argument = next((each for each in ancestors(mention) if each.type == "argument"), mention)
    name = child(argument, "name")
    if not name or text(name) != "api":
        return ""
    given = arguments_in(argument.parent)[1].get("apiPrefix")
    return literal(given) if given else "api"
