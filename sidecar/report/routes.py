"""Works out the routes' whole paths for the page, in the words of `understand`."""

import time
from collections.abc import Sequence
from functools import partial

from sidecar.tools.lookup.routes import path_lines, shown_name
from store.code.model.graph import Symbol
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_text
from store.code.routing.paths import RoutePaths

ROUTE_SECONDS = 3.0
"""The processor time for all routes, each of which may parse several files. The page says where it ran out."""


def route_table(code: IndexReader, symbols: Sequence[Symbol]) -> dict[int, tuple[str, list[str]]]:
    """Returns each route's name and the lines on its prefixes, by its position in `symbols`. Tests come last."""
    routes = sorted((symbol.is_test, position) for position, symbol in enumerate(symbols) if symbol.kind == "route")
    paths, deadline = RoutePaths(code, partial(read_text, code.project)), time.process_time() + ROUTE_SECONDS
    table = {}
    for _, position in routes:
        if time.process_time() >= deadline:
            break
        route = symbols[position]
        whole = paths.of(route)
        table[position] = shown_name(route, {route.id: whole}), path_lines(route, whole)
    return table
