"""Lists every symbol's users for the page, with the code that `understand` lists them with."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from hints.impact.implementers import implicit_implementers
from hints.impact.users import family
from sidecar.tools.lookup.unlinked_uses import unlinked_uses
from sidecar.tools.understand.result import CALLED
from sidecar.tools.understand.tool import incoming_uses
from store.code.analysis.use_graph import most_used_first
from store.code.model.graph import Edge, EdgeKind, Symbol
from store.code.query.reader import IndexReader

USE_KINDS: tuple[EdgeKind, ...] = ("calls", "references", "inherits", "overrides", "imports")
MAX_USES = 1_000_000
"""Keeps the table below about 12 MB. The longest lists give way first."""
SEARCH_SECONDS = 12.0
"""The processor time for the searches by name, which read files. The page says where one was not made."""
Touched = Mapping[str, Collection[str]]
"""The files that the sessions marked, each with the keys of its marked symbols."""


class NameUses(NamedTuple):
    """Holds what may use a symbol beyond the graph's edges."""

    hidden_caller: str
    total: int
    unsearched: int
    places: list[tuple[str, int, int, str]]
    """The path, the line, the symbol around it or -1, and the form."""


class CallerTables(NamedTuple):
    users: list[list[int]]
    """For each symbol, three numbers for each use: the using symbol, the line, and a code for its kind.

    The code is twice the position in `USE_KINDS`, and one more if the use is only possible.
    """
    users_left_out: dict[int, int]
    name_uses: dict[int, NameUses]
    """This has the symbols that there was time to search for."""
    unresolved_calls: dict[int, int]
    """For the other symbols, how many calls spell their name and lead nowhere in the graph."""


def caller_tables(code: IndexReader, symbols: Sequence[Symbol], touched: Touched) -> CallerTables:
    """Builds the tables, in which a symbol is its position in `symbols`. A user that is not among them is counted."""
    symbol_at = {symbol.id: position for position, symbol in enumerate(symbols)}
    lists, totals, is_used = [], [], []
    for symbol in symbols:
        uses = list(_uses(code, symbol))
        lists.append(_numbers(uses, symbol_at))
        totals.append(len(uses))
        is_used.append(any(not use.symbol.is_test for use in uses))
    longest = max(totals, default=0)
    while sum(min(len(each), 3 * longest) for each in lists) > 3 * MAX_USES:
        longest //= 2
    lists = [each[: 3 * longest] for each in lists]
    left_out = {at: rest for at, total in enumerate(totals) if (rest := total - len(lists[at]) // 3)}

    def urgency(symbol: Symbol) -> tuple[object, ...]:
        distance = symbol.key not in touched.get(symbol.file_path, ()), symbol.file_path not in touched
        return symbol.is_test, distance, is_used[symbol_at[symbol.id]], most_used_first(symbol)

    name_uses = dict(_name_uses(code, sorted(symbols, key=urgency), symbol_at))
    others = (symbol for at, symbol in enumerate(symbols) if at not in name_uses and symbol.kind in CALLED)
    unresolved = {symbol_at[symbol.id]: count for symbol in others if (count := code.loose_count(symbol.name))}
    return CallerTables(lists, left_out, name_uses, unresolved)


def _uses(code: IndexReader, symbol: Symbol) -> Iterator[Edge]:
    edges = incoming_uses(code, symbol)
    yield from (edge for edge in edges if edge.kind != "overrides")
    if any(edge.kind == "overrides" for edge in edges):
        for override in family(code, symbol, "overrides", upward=False):
            yield Edge(override, "overrides", "resolved", override.line)
    for heir in implicit_implementers(code, symbol):
        if not any(edge.kind == "inherits" and edge.symbol.id == heir.id for edge in edges):
            yield Edge(heir, "inherits", "resolved", heir.line)


def _numbers(uses: Sequence[Edge], symbol_at: Mapping[int, int]) -> list[int]:
    """Lays uses out with production before tests, and sure before possible."""
    rows = sorted(
        (user.is_test, confidence == "possible", user.file_path, line, symbol_at[user.id], USE_KINDS.index(kind))
        for user, kind, confidence, line, *_ in uses
        if user.id in symbol_at
    )
    return [number for _, is_possible, _, line, user, kind in rows for number in (user, line, 2 * kind + is_possible)]


def _name_uses(
    code: IndexReader, symbols: Sequence[Symbol], symbol_at: Mapping[int, int]
) -> Iterator[tuple[int, NameUses]]:
    deadline = time.process_time() + SEARCH_SECONDS
    for symbol in symbols:
        if time.process_time() >= deadline:
            return
        unlinked = unlinked_uses(code, symbol, incoming_uses(code, symbol))
        places = [
            (place.path, place.line, symbol_at.get(place.user.id, -1) if place.user else -1, str(place.form))
            for place in unlinked.places
        ]
        yield symbol_at[symbol.id], NameUses(unlinked.caller, unlinked.found.total, unlinked.found.unsearched, places)
