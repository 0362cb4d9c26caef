"""Finds the routes that take a URL, and words their whole paths."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.listing import one_line
from store.code.model.graph import UNKNOWN_PART, Symbol
from store.code.query.names import routes
from store.code.routing.paths import RoutePaths, WholePath

MAX_COMPLETED = 60
"""One answer works out the whole paths of this many routes, since each may parse several files."""
ROUTE = re.compile(r"((?:[A-Z]+ +)*)(?:https?://[^/]+)?(.*)", re.DOTALL)
PLACEHOLDER = re.compile(r"[:<{*(\[]")
WILDCARD = re.compile(rf"{UNKNOWN_PART}|^\*|^\{{\*|\.\.\.|^<path:|:path\}}|\?\}}$")
"""A segment that stands for any number of them, or may be left out."""
MAX_SEGMENTS = 30


def by_route(context: ToolContext, text: str) -> list[Symbol]:
    """Finds the routes that take a URL such as `/users/:id` or `GET /users/42` with most segments spelled out.

    A route whose whole path takes the URL comes before one whose own name takes it, or just its end.
    """
    if "/" not in text:
        return []
    verbs, segments = _parts(text.partition("?")[0] if "(?" not in text else text)
    is_url = bool(verbs) or text.startswith(("/", "http"))
    scores: dict[Symbol, tuple[int, bool, int]] = {}
    for route in routes(context.code) if len(segments) <= MAX_SEGMENTS else ():
        own_verbs, pattern = _parts(route.signature)
        spelled = _spelled([UNKNOWN_PART, *pattern] if is_url else pattern, segments)
        if spelled is not None and (not verbs or not own_verbs or verbs[0] in own_verbs):
            scores[route] = (spelled, False, -abs(len(segments) - len(pattern)))
    paths = RoutePaths(context.code, context.read)
    for route in sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_COMPLETED]:
        for _, pattern in (_parts(each.name) for each in paths.of(route)):
            if (spelled := _spelled(pattern, segments)) is not None:
                score = (spelled, UNKNOWN_PART not in pattern, -abs(len(segments) - len(pattern)))
                scores[route] = max(scores[route], score)
    fitting = {route: score for route, score in scores.items() if score[0] or (is_url and not score[2])}
    best = max(fitting.values(), default=None)
    return [route for route, score in fitting.items() if score == best]


def whole_paths(context: ToolContext, symbols: Iterable[Symbol]) -> dict[int, list[WholePath]]:
    """Returns the whole paths of the routes among some symbols, by id. Beyond the limit, their prefixes are unknown."""
    found = list(dict.fromkeys(each for each in symbols if each.kind == "route"))
    paths = RoutePaths(context.code, context.read) if found else None
    return {
        route.id: paths.of(route)
        if paths and position < MAX_COMPLETED
        else [WholePath(route.signature.replace("/", f"/{UNKNOWN_PART}/", 1), ())]
        for position, route in enumerate(found)
    }


def shown_name(symbol: Symbol, paths: Mapping[int, Sequence[WholePath]]) -> str:
    """Returns a route's whole paths, and any other symbol's name in its file."""
    return one_line(" or ".join(each.name for each in paths.get(symbol.id, ()))) or symbol.local_name


def path_lines(route: Symbol, paths: Sequence[WholePath]) -> list[str]:
    """Words a route's whole paths and where their prefixes are set, unless its own name says it all."""
    if [each.name for each in paths] == [route.signature] and UNKNOWN_PART not in route.signature:
        return []
    lines = []
    for name, places in paths:
        remarks = [f"prefix set at {', '.join(f'{path}:{line}' for path, line in places)}"] * bool(places)
        remarks += [f"{UNKNOWN_PART} is a part that was not found"] * (UNKNOWN_PART in name)
        lines.append(one_line(f"whole path: {name}" + f" ({'; '.join(remarks)})" * bool(remarks)))
    return lines


def _spelled(pattern: Sequence[str], segments: Sequence[str]) -> int | None:
    """Counts the segments of a URL that a pattern spells out, or returns None if it does not take the URL."""
    reached = {0: 0}  # The best count, by how many segments have been taken.
    for part in pattern:
        following: dict[int, int] = {}
        for taken, count in reached.items():
            steps = [(each, 0) for each in range(taken, len(segments) + 1)] if WILDCARD.search(part) else []
            if taken < len(segments) and (part.lower() == segments[taken].lower() or PLACEHOLDER.search(part)):
                steps.append((taken + 1, part.lower() == segments[taken].lower()))
            for end, gain in steps:
                following[end] = max(following.get(end, 0), count + gain)
        reached = following
    return reached.get(len(segments))


def _parts(text: str) -> tuple[list[str], list[str]]:
    """Splits a route or a request into its HTTP methods and its segments."""
    match = ROUTE.fullmatch(text)
    assert match
    path = re.sub(r"\(/:.*\)$", "/*", match[2].strip("^$"))  # Rails's optional ending.
    segments = re.split(r"/(?![^(]*\))", path)
    return match[1].split(), [each for each in segments if each not in ("", "?")]
