"""Loads every symbol and every use in the index, with the guesses that the index does not store."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from store.code.db.schema import CONFIDENCES, EDGE_KINDS, KIND_CODES
from store.code.languages.registry import load_language
from store.code.model.graph import Confidence, EdgeKind, File, Symbol
from store.code.model.languages import row_of
from store.code.query.reader import IndexReader

MAX_NAMESAKES = 3
"""A name with more definitions than this says too little about which one an unresolved call means."""
MAX_OVERRIDES = 10
"""Of the overrides that a call through a base may reach, this many are listed, the most used first."""
CALLABLE = ("function", "method", "class")


class SymbolUse(NamedTuple):
    source: Symbol
    target: Symbol
    kind: EdgeKind
    confidence: Confidence
    line: int


class UseGraph:
    """Holds all symbols and yields their uses.

    The order depends on paths and lines alone, so equal projects give equal output.
    """

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self._files = {file.path: file for file in reader.files()}
        ordered = reader.select_symbols("1 ORDER BY f.path, s.key != '', s.line, s.key")
        self.symbols = {symbol.id: symbol for symbol in ordered if symbol.file_path in self._files}
        self._namesakes: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
        for symbol in self.symbols.values():
            if symbol.kind in CALLABLE:
                self._namesakes[_family(self._files[symbol.file_path]), symbol.name].append(symbol)
        self._overrides = self._overrides_by_base()

    def uses(self) -> Iterator[SymbolUse]:
        for file in self._files.values():
            stored = _without_initialisers(list(self._stored(file)), file)
            found: dict[tuple[int, int, int, EdgeKind], SymbolUse] = {}
            for use in (*stored, *self._by_dispatch(stored), *self._by_name(file)):
                found.setdefault((use.line, use.source.id, use.target.id, use.kind), use)
            yield from sorted(found.values(), key=lambda use: use.line)

    def _stored(self, file: File) -> Iterator[SymbolUse]:
        query = "SELECT source_id, target_id, kind, resolved, line FROM edges WHERE file_id = ?"
        for source, target, kind, resolved, line in self._reader.rows(f"{query} ORDER BY 4 DESC, 5, position", file.id):
            if source in self.symbols and target in self.symbols:
                yield SymbolUse(
                    self.symbols[source], self.symbols[target], EDGE_KINDS[kind], CONFIDENCES[resolved], line
                )

    def _by_dispatch(self, stored: Iterable[SymbolUse]) -> Iterator[SymbolUse]:
        for use in stored:
            # A namesake that calls the base is an override's `super` call, which is not dispatched.
            if use.kind == "calls" and use.source.name != use.target.name:
                for override in _reachable(use.source, self._overrides.get(use.target.id, ()))[:MAX_OVERRIDES]:
                    yield use._replace(target=override, confidence="possible")

    def _by_name(self, file: File) -> Iterator[SymbolUse]:
        query = "SELECT source_id, name, line FROM loose WHERE file_id = ? AND kind = ? ORDER BY line, position"
        for source_id, name, line in self._reader.rows(query, file.id, KIND_CODES["calls"]):
            if source := self.symbols.get(source_id):
                targets = _reachable(source, self._namesakes.get((_family(file), name), ()))
                if len(targets) <= MAX_NAMESAKES:
                    yield from (SymbolUse(source, target, "calls", "possible", line) for target in targets)

    def _overrides_by_base(self) -> dict[int, list[Symbol]]:
        direct: dict[int, list[int]] = defaultdict(list)
        query = "SELECT target_id, source_id FROM edges WHERE kind = ? AND resolved"
        for base, override in self._reader.rows(query, KIND_CODES["overrides"]):
            if override in self.symbols:
                direct[base].append(override)
        found = {}
        for base in direct:
            family, seen = [base], {base}
            for member in family:
                fresh = set(direct.get(member, ())) - seen
                seen |= fresh
                family += fresh
            found[base] = sorted((self.symbols[each] for each in family[1:]), key=most_used_first)
        return found


def unresolved_calls(reader: IndexReader, caller: Symbol) -> list[tuple[str, int]]:
    """Returns the name and line of each call in a symbol that leads to no definition."""
    query = (
        "SELECT name, min(line) FROM loose WHERE file_id = (SELECT file_id FROM symbols WHERE id = ?)"
        " AND line BETWEEN ? AND ? AND source_id = ? AND kind = ? GROUP BY 1 ORDER BY 2"
    )
    return reader.rows(query, caller.id, caller.start_line, caller.end_line, caller.id, KIND_CODES["calls"])


def most_used_first(symbol: Symbol) -> tuple[bool, float, str, str]:
    return symbol.is_test, -symbol.rank, symbol.file_path, symbol.key


def _without_initialisers(uses: list[SymbolUse], file: File) -> list[SymbolUse]:
    """Drops the calls of initialisers that a call of their class implies.

    The index links a construction to the class and to its initialiser. It is one call, of the class.
    """
    classes = {(use.line, use.target.name) for use in uses if use.kind == "calls" and use.target.kind == "class"}
    lines = {line for line, _ in classes}
    initialisers = load_language(file.language).constructors if classes else ()
    return [
        use
        for use in uses
        if not (use.kind == "calls" and use.target.kind == "method" and use.line in lines)
        or not (use.target.name in initialisers or (use.line, use.target.name) in classes)
    ]


def _family(file: File) -> str:
    return row_of(file.language).family or file.language


def _reachable(caller: Symbol, targets: Iterable[Symbol]) -> list[Symbol]:
    """Keeps the targets that a guess may lead to.

    A guess never leads into a test file from outside it: that is where stubs of every name live.
    """
    return [target for target in targets if not target.is_test or target.file_path == caller.file_path]
