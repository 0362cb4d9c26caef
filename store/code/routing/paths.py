"""Gives the whole paths of routes. A route's own name has only the prefixes that its declaration shows."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from store.code.contract.scopes import Handler
from store.code.languages.frameworks import aspnet, express, flask, go_routers
from store.code.languages.frameworks.nextjs import may_be_routed
from store.code.languages.registry import load_language
from store.code.model.graph import UNKNOWN_PART, Symbol
from store.code.model.languages import language_of
from store.code.query.reader import IndexReader
from store.code.routing.controllers import aspnet_paths, nest_paths, spring_paths
from store.code.routing.django import django_paths
from store.code.routing.mounts import Mounts
from store.code.routing.route_files import laravel_paths, nextjs_paths, rails_paths
from store.code.routing.sources import UNKNOWN_PREFIX, Prefix, Sources

MAX_PATHS = 4
"""A route that is served in more places has the rest as one path with an unknown prefix."""


class WholePath(NamedTuple):
    name: str
    """The path after the route's HTTP methods, as in `GET /api/users`. `UNKNOWN_PART` marks what was not found."""
    places: tuple[tuple[str, int], ...]
    """The lines in other files that set its prefixes."""


class RoutePaths:
    """Answers for one state of the project, and remembers the files that it has parsed."""

    def __init__(self, code: IndexReader, read: Callable[[str], str | None]) -> None:
        sources = self._sources = Sources(code, read)
        self._handlers: dict[str, dict[tuple[str, int], Handler]] = {}
        self._by_framework: dict[str, Callable[[Symbol, Handler], list[Prefix]]] = {
            "django": partial(django_paths, sources),
            "spring": partial(spring_paths, sources),
            "aspnet": partial(aspnet_paths, sources),
            "nest": partial(nest_paths, sources),
            "rails": partial(rails_paths, sources),
            "laravel": partial(laravel_paths, sources),
            "flask": Mounts(sources, flask.DIALECT).paths,
            "express": Mounts(sources, express.DIALECT).paths,
            "go": Mounts(sources, go_routers.DIALECT).paths,
            "minimal API": Mounts(sources, aspnet.DIALECT).paths,
        }

    def of(self, route: Symbol) -> list[WholePath]:
        verbs, _, own = route.signature.partition("/")
        handler = self._handlers_in(route.file_path).get((route.name, route.line))
        complete = self._by_framework.get(handler.framework) if handler else None
        found = complete(route, handler) if complete and handler else []
        if not handler and may_be_routed(route.file_path):
            found = nextjs_paths(self._sources, route)
        distinct = list({each.path: each for each in reversed(found)}.values())[::-1]
        if not distinct or len(distinct) > MAX_PATHS:
            distinct[MAX_PATHS - 1 :] = [UNKNOWN_PREFIX.then(own or "/")]
        return [
            WholePath(
                verbs + _tidied(path), tuple(dict.fromkeys(each for each in places if each[0] != route.file_path))
            )
            for path, places in distinct
        ]

    def _handlers_in(self, path: str) -> dict[tuple[str, int], Handler]:
        if path not in self._handlers:
            _, source, root = self._sources.parsed(path)
            find = load_language(language_of(path, source)).handlers
            found = find(source, root) if find else ()
            self._handlers[path] = {(each.name, each.name_node.start_point[0] + 1): each for each in found}
        return self._handlers[path]


def _tidied(path: str) -> str:
    return re.sub(f"{UNKNOWN_PART}(?:/{UNKNOWN_PART})+", UNKNOWN_PART, "/" + path.lstrip("/"))
