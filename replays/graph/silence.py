"""Scores what is said where the graph has no link: the called symbols that seem dead, and the places that are idle."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from hints.impact.users import users
from replays.graph.references.contract import CallSite
from sidecar.tools.lookup.unlinked_uses import unlinked_uses
from store.code.model.graph import CALLABLE, Symbol
from store.code.query.reader import IndexReader

Told = Literal["linked", "placed", "doubted", "silent"]
"""For a called symbol we give a user, or else a true call as a possible place, or else only a doubt, or nothing."""
Verdict = Literal["real", "false", "unjudged"]


class Place(NamedTuple):
    symbol: Symbol
    path: str
    line: int
    verdict: Verdict


class Outcome(NamedTuple):
    symbol: Symbol
    told: Told | None
    """It is None if the reference knows of no call."""
    places: list[Place]
    """These are the possible places that an answer shows."""


def outcomes(reader: IndexReader, sites: Sequence[CallSite], paths: Sequence[str]) -> Iterator[Outcome]:
    """Judges the answer for each production function, method and class.

    A reference gives a target as a file and a name, so namesakes in one file are left out.
    """
    calls: dict[tuple[str, str], set[tuple[str, int]]] = defaultdict(set)
    settled: dict[tuple[str, int, str], bool] = {}
    for site in sites:
        place = (site.path, site.line, site.name)
        settled[place] = site.resolved and settled.get(place, True)
        for target in (*site.targets, *site.also_right):
            calls[target].add((site.path, site.line))
    for path in paths:
        symbols = reader.symbols_in(path)
        names = [each.name for each in symbols if each.key]
        for symbol in symbols:
            if symbol.kind in (*CALLABLE, "class") and not symbol.is_test and names.count(symbol.name) == 1:
                yield _outcome(reader, symbol, calls[path, symbol.name], settled)


def _outcome(
    reader: IndexReader, symbol: Symbol, calls: set[tuple[str, int]], settled: dict[tuple[str, int, str], bool]
) -> Outcome:
    known = users(reader, symbol)
    unlinked = unlinked_uses(reader, symbol, known)
    places = []
    for each in unlinked.places:
        is_refuted = settled.get((each.path, each.line, symbol.name))
        verdict: Verdict = "real" if (each.path, each.line) in calls else "false" if is_refuted else "unjudged"
        places.append(Place(symbol, each.path, each.line, verdict))
    if all(path == symbol.file_path and symbol.start_line <= line <= symbol.end_line for path, line in calls):
        return Outcome(symbol, None, places)
    if not unlinked.is_only_evidence:
        return Outcome(symbol, "linked", places)
    is_placed = any(each.verdict == "real" for each in places)
    return Outcome(symbol, "placed" if is_placed else "silent" if unlinked.is_empty else "doubted", places)
