"""Scans of the index's names, for when an exact lookup has failed."""

from store.code.model import Symbol
from store.code.reader import IndexReader

LENGTH_SLACK = 4
MAX_NAMES = 5000


def names_resembling(code: IndexReader, name: str) -> list[str]:
    """Names of about this length that start or end alike, whatever their case. A slip seldom spoils both ends."""
    rows = code.rows(
        "SELECT DISTINCT name FROM symbols WHERE length(name) BETWEEN ? AND ?"
        " AND (lower(substr(name, 1, 2)) = ? OR lower(substr(name, -2)) = ?) LIMIT ?",
        *(len(name) - LENGTH_SLACK, len(name) + LENGTH_SLACK, name[:2].lower(), name[-2:].lower(), MAX_NAMES),
    )
    return [found for (found,) in rows]


def routes(code: IndexReader) -> list[Symbol]:
    return code.select_symbols("s.kind = 'route' ORDER BY f.path, s.line")
