"""Answers questions about names that go beyond one exact name."""

import json
import string

from store.code.model.graph import Symbol
from store.code.query.reader import IndexReader

LENGTH_SLACK = 4
MAX_NAMES = 5000
MOST_SCANNED = 100_000
"""With more symbols than this, names are looked up and not scanned. That misses some which are two slips away."""
NEIGHBOURS = 400
_NAMES = "SELECT DISTINCT name FROM symbols WHERE"
_KEYS = f"{string.ascii_letters}{string.digits}_"
_LAST = "\U0010ffff"


def qualified_as(code: IndexReader, dotted: str) -> list[Symbol]:
    """Finds the symbols with this module and key, overloads included, without loading every namesake."""
    condition = "instr(f.module || '.' || s.key || '#', ?) = 1 ORDER BY f.path, s.line"
    return code.select_named(dotted.rpartition(".")[2], condition, f"{dotted}#")


def names_resembling(code: IndexReader, name: str) -> list[str]:
    """Lists names of about this length that may be meant. A slip seldom spoils both ends of a name."""
    if code.rows("SELECT 1 FROM symbols LIMIT 1 OFFSET ?", MOST_SCANNED):
        return _looked_up(code, name)
    rows = code.rows(
        f"{_NAMES} length(name) BETWEEN ? AND ? AND (lower(substr(name, 1, 2)) = ? OR lower(substr(name, -2)) = ?)"
        " LIMIT ?",
        *(len(name) - LENGTH_SLACK, len(name) + LENGTH_SLACK, name[:2].lower(), name[-2:].lower(), MAX_NAMES),
    )
    return [found for (found,) in rows]


def _looked_up(code: IndexReader, name: str) -> list[str]:
    """Lists the names that differ by one slip, or that sort beside this one with its first letters in any case."""
    found = code.rows(f"{_NAMES} name IN (SELECT value FROM json_each(?))", json.dumps(_slips(name)))
    starts = {name[:2], name[:2].lower(), name[:2].capitalize()}
    for spelling in {name, name.lower(), name.upper(), *(start + name[2:] for start in starts)}:
        start = spelling[:2]
        found += code.rows(f"{_NAMES} name >= ? AND name < ? ORDER BY name DESC LIMIT ?", start, spelling, NEIGHBOURS)
        found += code.rows(
            f"{_NAMES} name >= ? AND name < ? ORDER BY name LIMIT ?", spelling, start + _LAST, NEIGHBOURS
        )
    return sorted({other for (other,) in found if abs(len(other) - len(name)) <= LENGTH_SLACK})


def _slips(name: str) -> list[str]:
    """Spells a name with one character left out, added, replaced, or swapped with the next."""
    cuts = [(name[:position], name[position:]) for position in range(len(name) + 1)]
    slips = [head + rest for head, tail in cuts for rest in (tail[1:], tail[1:2] + tail[:1] + tail[2:])]
    return slips + [head + key + rest for head, tail in cuts for rest in (tail, tail[1:]) for key in _KEYS]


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
