"""Lays the graph out for the page's script, as tables of rows that refer to one another by position."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sidecar.report.callers import USE_KINDS, Touched, caller_tables
from sidecar.report.routes import route_table
from sidecar.tools.understand.result import CALLED
from store.code.analysis.communities import Community, Links
from store.code.analysis.use_graph import most_used_first
from store.code.model.graph import File, Symbol
from store.code.query.names import all_symbols, modules
from store.code.query.reader import IndexReader
from store.redaction import redact

MAX_SYMBOLS = 80_000
"""Keeps the file below about 15 MB. Tests and the least used symbols give way first."""
MAX_SIGNATURE = 160
WITH_SIGNATURE = ("function", "method", "class", "interface")
"""Only these kinds show a signature.

A variable's signature holds its value, which a report that is passed on should not.
"""
RANK_DIGITS = 2
NO_COMMUNITY = "other files"


class FileRow(NamedTuple):
    path: str
    community: int
    """This is a position in the list of communities, whose last holds the files that are in none."""
    rank: float
    lines: int
    is_test: int
    module: str
    unparsed: str
    """Why the file was not parsed. It is empty if it was."""
    symbols_left_out: int


class SymbolRow(NamedTuple):
    key: str
    """This is empty for a file's top-level code."""
    kind: str
    file: int
    line: int
    end_line: int
    rank: float
    signature: str


def graph_tables(reader: IndexReader, parts: Sequence[Community], links: Links, touched: Touched) -> dict[str, object]:
    """Builds the tables that `assets/scripts/model.js` reads. The symbols of the `touched` files are the last to go."""
    home = {file.path: position for position, part in enumerate(parts) for file in (*part.files, *part.tests)}
    files = reader.files()
    file_at = {file.path: position for position, file in enumerate(files)}
    every = sorted(all_symbols(reader), key=lambda each: (each.file_path not in touched, most_used_first(each)))
    symbols = sorted([*every[:MAX_SYMBOLS], *modules(reader)], key=lambda each: (each.file_path, each.line, each.key))
    left_out = Counter(symbol.file_path for symbol in every[MAX_SYMBOLS:])
    return {
        "communities": [*(part.title.name for part in parts), NO_COMMUNITY],
        "files": [_file_row(file, home.get(file.path, len(parts)), left_out[file.path]) for file in files],
        "symbols": [_symbol_row(symbol, file_at[symbol.file_path]) for symbol in symbols],
        "links": [(file_at[a], file_at[b], uses) for (a, b), uses in links.items()],
        "routes": route_table(reader, symbols),
        "use_kinds": USE_KINDS,
        "called_kinds": CALLED,
        **caller_tables(reader, symbols, touched)._asdict(),
    }


def _file_row(file: File, community: int, left_out: int) -> FileRow:
    unparsed = file.skipped or ("" if file.language else "not in a supported language")
    module = "" if "/" in file.module else file.module
    rank = round(file.rank, RANK_DIGITS)
    return FileRow(file.path, community, rank, file.lines, int(file.is_test), module, unparsed, left_out)


def _symbol_row(symbol: Symbol, file: int) -> SymbolRow:
    signature = redact(symbol.signature) if symbol.kind in WITH_SIGNATURE and not symbol.is_test else ""
    signature = signature[:MAX_SIGNATURE] + "…" * (len(signature) > MAX_SIGNATURE)
    rank = round(symbol.rank, RANK_DIGITS)
    return SymbolRow(symbol.key, symbol.kind, file, symbol.line, symbol.end_line, rank, signature)
