"""Finds the best rows of a full-text table for some terms, at a cost that does not grow with the project."""

from collections.abc import Callable, Sequence
from typing import Any

from store.code.model.words import any_of

MAX_SCORED = 5_000
"""Rows. BM25 takes 2 microseconds for each, and in a monorepo a word such as `get` is in a hundred thousand."""


def best_rows(
    rows: Callable[..., list[Any]], table: str, weights: str, terms: Sequence[str], limit: int
) -> tuple[str, list[object]]:
    """Builds a query for the `id` and `score` of the best rows, and returns it with its values.

    Where the terms are in too many rows, those with only the commonest are passed over. The rest score as ever.
    """
    scored = f"SELECT rowid id, -bm25({table}, {weights}) score FROM {table}(?)"
    rare, common = _by_rarity(rows, table, list(dict.fromkeys(terms)), max(1, limit))
    if not common:
        return f"{scored} ORDER BY score DESC LIMIT ?", [any_of(list(terms)), limit]
    halves = [f"({any_of(rare)}) {operator} ({any_of(common)})" for operator in ("AND", "NOT")]
    return f"{scored} UNION ALL {scored} ORDER BY score DESC LIMIT ?", [*halves, limit]


def _by_rarity(rows: Callable[..., list[Any]], table: str, terms: list[str], least: int) -> tuple[list[str], list[str]]:
    """Splits the terms into the rare and the common.

    The rare are as many as can be scored, or as it takes to reach `least` rows.
    """

    def count(wanted: list[str]) -> int:
        found = rows(f"SELECT count(*) FROM (SELECT 1 FROM {table}(?) LIMIT {MAX_SCORED + 1})", any_of(wanted))
        return found[0][0] if found else 0

    if len(terms) < 2 or count(terms) <= MAX_SCORED:
        return terms, []
    counts = {term: count([term]) for term in terms}
    ordered, total = sorted(terms, key=counts.__getitem__), 0
    for position, term in enumerate(ordered):
        if total >= least and total + counts[term] > MAX_SCORED:
            return ordered[:position], ordered[position:]
        total += counts[term]
    return terms, []
