"""Follows a router through the project to its application: over mounts, parameters, results and shared variables."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from store.code.contract.scopes import Handler
from store.code.extraction.parsing import ancestors, child, text
from store.code.languages.frameworks.reading import Call, call_of, last_name
from store.code.languages.frameworks.routers import FUNCTIONS, Dialect, Mount, Routers, function_of, parameters_of
from store.code.model.graph import CALLABLE, Symbol
from store.code.model.languages import language_family
from store.code.routing.naming import named_by, use_line
from store.code.routing.sources import MAX_DEPTH, UNKNOWN_PREFIX, Prefix, Sources, line_of, nearest

_VARIABLES = ("variable", "field")
_EXPORTS = "module.exports"
_Placed = tuple[str, Mount]
"""A mount with the path of its file."""


class Mounts:
    def __init__(self, sources: Sources, dialect: Dialect) -> None:
        self._sources, self._dialect = sources, dialect
        self._files: dict[str, Routers] = {}
        self._known: dict[tuple[str, int], list[Prefix]] = {}
        self._depth = 0

    def paths(self, route: Symbol, handler: Handler) -> list[Prefix]:
        return [each.then(handler.path) for each in self._prefixes(route.file_path, handler.router)]

    def _routers(self, path: str) -> Routers:
        if path not in self._files:
            self._files[path] = Routers(self._dialect, *self._sources.parsed(path)[1:])
        return self._files[path]

    def _prefixes(self, path: str, router: Node | None) -> list[Prefix]:
        if router is None:
            return [Prefix()]
        origin, added = self._routers(path).trace(router)
        key = (path, origin.id)
        if key not in self._known:
            self._known[key] = [UNKNOWN_PREFIX]  # What a router that is mounted on itself sees.
            if self._depth < MAX_DEPTH:
                self._depth += 1
                self._known[key] = list(dict.fromkeys(self._of_origin(path, origin))) or [UNKNOWN_PREFIX]
                self._depth -= 1
        return [each.then(added, (path, line_of(router))) for each in self._known[key]]

    def _of_origin(self, path: str, origin: Node) -> list[Prefix]:
        if function := function_of(origin):
            given = list(self._of_parameter(path, function, origin))
            return given or ([Prefix()] if self._is_application(text(origin.parent or origin)) else [])
        if defined := [each for place in self._values_elsewhere(path, origin) for each in self._prefixes(*place)]:
            return defined
        call, read = call_of(origin), self._dialect.own_prefix
        own = read(call, self._routers(path).source) if call and read else ""
        place = (path, line_of(origin))
        if mounts := self._mounts_of(path, origin):
            return [each.then("" if at[1].replaces else own, place) for at in mounts for each in self._below(*at)]
        maker = (child(origin, "function") or child(origin, "constructor")) if call else origin
        is_root = maker and self._is_application(text(maker)) and not (call and self._may_be_mounted(path, origin))
        return [(Prefix() if is_root else UNKNOWN_PREFIX).then(own, place)]

    def _is_application(self, written: str) -> bool:
        return bool(re.search(self._dialect.application, written))

    def _below(self, path: str, mount: Mount) -> list[Prefix]:
        return [each.then(mount.prefix, (path, line_of(mount.target))) for each in self._prefixes(path, mount.parent)]

    def _of_parameter(self, path: str, function: Node, parameter: Node) -> Iterator[Prefix]:
        """Yields the prefixes of the routers that a function is called with, or is handed to."""
        symbol, parameters = self._function_symbol(path, function), parameters_of(function)
        if symbol is None:
            return
        is_extension = text(parameters[0].parent or parameter).startswith("this ")
        for user, call in self._calls_of(symbol):
            has_receiver = is_extension and len(call.arguments) < len(parameters)
            arguments = [call.receiver, *call.arguments] if has_receiver else call.arguments
            for argument in arguments[parameters.index(parameter) :][:1]:
                yield from self._prefixes(user, argument)
        for user, mount in self._mounts_naming(symbol):
            if not call_of(self._routers(user).trace(mount.target).origin):
                yield from self._below(user, mount)

    def _calls_of(self, function: Symbol) -> Iterator[tuple[str, Call]]:
        """Yields a function's calls. A call on a library's type is unresolved, and means the nearest namesake."""
        sources, code = self._sources, self._sources.code
        homes = [each.file_path for each in code.symbols_named(function.name)]
        unresolved = code.loose_uses(function.name)
        loose = [each for each in unresolved if nearest(each.symbol.file_path, homes) == [function.file_path]]
        for edge in (each for each in sources.users(function) + loose if not each.symbol.is_test):
            user = edge.symbol.file_path
            if edge.kind == "calls" and language_family(user) == language_family(function.file_path):
                calls = [each for each in self._routers(user).calls if use_line(each.node) == edge.line]
                yield from ((user, each) for each in [c for c in calls if c.name == function.name] or calls[:1])

    def _values_elsewhere(self, path: str, origin: Node) -> Iterator[tuple[str, Node]]:
        """Yields what the project's function of this name returns, or what its variable or field is given."""
        sources, call = self._sources, call_of(origin)
        for symbol in sorted(named_by(sources, path, origin)):
            home, routers = symbol.file_path, self._routers(symbol.file_path)
            if symbol.kind == "module":
                yield from ((home, value) for left, value in routers.assignments if text(left) == _EXPORTS)
            elif call and symbol.kind in CALLABLE:
                yield from ((home, each) for each in routers.results if self._returner(home, each) == symbol)
            elif not call and symbol.kind in _VARIABLES:
                for file in sorted({home, *(edge.symbol.file_path for edge in sources.users(symbol))}):
                    given = (pair for pair in self._routers(file).assignments if last_name(pair[0]) == symbol.name)
                    yield from ((file, value) for left, value in given if symbol in self._assigned(file, left))

    def _assigned(self, path: str, left: Node) -> set[Symbol]:
        """Returns the symbols that the left side of an assignment defines or names."""
        if text(left) == _EXPORTS:
            return set(filter(None, [self._sources.code.symbol(path, "")]))
        if defined := self._sources.symbol_at(path, line_of(left), _VARIABLES, last_name(left)):
            return {defined}
        is_local = any(each.type == "short_var_declaration" for each in islice(ancestors(left), 2))
        return set() if is_local else named_by(self._sources, path, left)

    def _mounts_of(self, path: str, origin: Node) -> list[_Placed]:
        """Lists the mounts of a router in its own file, and those of the symbols that hold or return it."""
        routers = self._routers(path)
        found = [(path, each) for each in routers.mounts if routers.trace(each.target).origin == origin]
        found += (each for holder in self._holders(path, origin) for each in self._mounts_naming(holder))
        return list(dict.fromkeys(found))

    def _holders(self, path: str, origin: Node) -> list[Symbol]:
        routers = self._routers(path)
        lefts = (left for left, value in routers.assignments if routers.trace(value).origin == origin)
        returners = (self._returner(path, each) for each in routers.results if routers.trace(each).origin == origin)
        return sorted({*(each for left in lefts for each in self._assigned(path, left)), *filter(None, returners)})

    def _mounts_naming(self, symbol: Symbol) -> Iterator[_Placed]:
        places = {(edge.symbol.file_path, edge.line) for edge in self._sources.users(symbol)}
        for path in sorted({path for path, _ in places}):
            routers = self._routers(path)
            for mount in routers.mounts:
                origin = routers.trace(mount.target).origin
                if (path, use_line(origin)) in places and symbol in named_by(self._sources, path, origin):
                    yield path, mount

    def _may_be_mounted(self, path: str, origin: Node) -> bool:
        """Tells whether a router leaves its function, while the project mounts something that cannot be traced.

        Go makes its applications and their parts with the same calls.
        """
        names = {each.name for each in self._holders(path, origin)} if self._dialect.mounting_words else set()
        words = self._dialect.mounting_words if names else ()
        for file in sorted({each.path for word in words for each in self._sources.spelling(word, path)}):
            routers = self._routers(file)
            for mount in (each for each in routers.mounts if each.prefix and not each.is_wrapped):
                target = routers.trace(mount.target).origin
                call = call_of(target)
                is_function = not call and any(each.kind in CALLABLE for each in named_by(self._sources, file, target))
                may_hold = call.name in names if call else not is_function and target.type != "nil"
                if may_hold and not any(self._values_elsewhere(file, target)):
                    return True
        return False

    def _returner(self, path: str, result: Node) -> Symbol | None:
        function = next((each for each in ancestors(result) if each.type in FUNCTIONS), None)
        return self._function_symbol(path, function) if function else None

    def _function_symbol(self, path: str, function: Node) -> Symbol | None:
        """Returns a function's own symbol, and not that of the one around a closure."""
        symbol = self._sources.symbol_at(path, line_of(child(function, "name") or function), CALLABLE)
        return symbol if symbol and symbol.line >= line_of(function) else None
