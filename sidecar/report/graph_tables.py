"""Lays the graph out for the page's script, as tables of rows that refer to one another by position."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from store.code.analysis.communities import Community, Links
from store.code.analysis.use_graph import most_used_first
from store.code.model.graph import Symbol
from store.code.query.digraph import load_graph
from store.code.query.names import all_symbols
from store.code.query.reader import IndexReader
from store.redaction import redact

MAX_SYMBOLS = 80_000
"""Keeps the file below about 10 MB. Tests and the least used symbols give way first."""
MAX_SIGNATURE = 160
WITH_SIGNATURE = ("function", "method", "class", "interface")
"""Only these kinds show a signature.

A variable's signature holds its value, which a report that is passed on should not.
"""
RANK_DIGITS = 2


class FileNode(NamedTuple):
    path: str
    community: int
    """This is a position in the list of communities, or one past the last for a file that is in none."""
    rank: float
    lines: int
    is_test: int


class SymbolRow(NamedTuple):
    key: str
    kind: str
    file: int
    line: int
    end_line: int
    rank: float
    signature: str


class GraphTables(NamedTuple):
    communities: list[str]
    files: list[FileNode]
    symbols: list[SymbolRow]
    links: list[tuple[int, int, int]]
    """Each row holds the using file, the used file and the number of uses."""
    edges: list[tuple[int, int]]
    """Each row holds the using symbol and the used symbol."""
    symbols_left_out: int


def graph_tables(
    reader: IndexReader, parts: Sequence[Community], links: Links, touched: Collection[str]
) -> GraphTables:
    """Builds the tables for all code, and for those other files that the session touched."""
    home = {file.path: position for position, part in enumerate(parts) for file in (*part.files, *part.tests)}
    kept = [file for file in reader.files() if file.path in touched or (file.language and file.lines)]
    files = [
        FileNode(
            file.path, home.get(file.path, len(parts)), round(file.rank, RANK_DIGITS), file.lines, int(file.is_test)
        )
        for file in kept
    ]
    file_at = {file.path: position for position, file in enumerate(files)}
    every = [symbol for symbol in all_symbols(reader) if symbol.file_path in file_at]
    symbols = sorted(every, key=lambda each: (each.file_path not in touched, most_used_first(each)))[:MAX_SYMBOLS]
    symbols.sort(key=lambda symbol: (symbol.file_path, symbol.line, symbol.key))
    symbol_at = {symbol.id: position for position, symbol in enumerate(symbols)}
    graph = load_graph(reader).graph
    ends = ((symbol_at.get(graph[source]), symbol_at.get(graph[target])) for source, target in graph.edge_list())
    return GraphTables(
        [part.title.name for part in parts],
        files,
        [_row(symbol, file_at[symbol.file_path]) for symbol in symbols],
        [(file_at[a], file_at[b], uses) for (a, b), uses in links.items() if a in file_at and b in file_at],
        [(source, target) for source, target in ends if source is not None and target is not None and source != target],
        len(every) - len(symbols),
    )


def _row(symbol: Symbol, file: int) -> SymbolRow:
    signature = symbol.signature[:MAX_SIGNATURE] if symbol.kind in WITH_SIGNATURE and not symbol.is_test else ""
    rank = round(symbol.rank, RANK_DIGITS)
    return SymbolRow(symbol.key, symbol.kind, file, symbol.line, symbol.end_line, rank, redact(signature))
