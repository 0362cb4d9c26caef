"""Answers questions about names that go beyond one exact name."""

from store.code.model.graph import Symbol
from store.code.query.reader import IndexReader

LENGTH_SLACK = 4
MAX_NAMES = 5000


def qualified_as(code: IndexReader, dotted: str) -> list[Symbol]:
    """Finds the symbols with this module and key, overloads included, without loading every namesake."""
    condition = "instr(f.module || '.' || s.key || '#', ?) = 1 ORDER BY f.path, s.line"
    return code.select_named(dotted.rpartition(".")[2], condition, f"{dotted}#")


def names_resembling(code: IndexReader, name: str) -> list[str]:
    """Lists names of about this length that start or end alike, in any case. A slip seldom spoils both ends."""
    rows = code.rows(
        "SELECT DISTINCT name FROM symbols WHERE length(name) BETWEEN ? AND ?"
        " AND (lower(substr(name, 1, 2)) = ? OR lower(substr(name, -2)) = ?) LIMIT ?",
        *(len(name) - LENGTH_SLACK, len(name) + LENGTH_SLACK, name[:2].lower(), name[-2:].lower(), MAX_NAMES),
    )
    return [found for (found,) in rows]


def routes(code: IndexReader) -> list[Symbol]:
    return code.select_symbols("s.kind = 'route' ORDER BY f.path, s.line")


def all_symbols(code: IndexReader) -> list[Symbol]:
    """Lists every symbol but the modules themselves."""
    return code.select_symbols("s.key != ''")


def modules(code: IndexReader) -> list[Symbol]:
    """Lists the symbols that stand for whole files, and for their top-level code."""
    return code.select_symbols("s.key = ''")


def production_functions(code: IndexReader) -> list[Symbol]:
    """Lists the functions and methods outside test files, by path and line."""
    return code.select_symbols("NOT f.is_test AND s.kind IN ('function', 'method') ORDER BY f.path, s.line")
