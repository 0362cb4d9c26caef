"""Answers questions about the graph, each by an indexed look-up. Hooks use it, so it loads no graph and no parser."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Any

from store.code.db import schema
from store.code.db.connection import IndexConnection
from store.code.db.schema import CONFIDENCES, EDGE_KINDS, KIND_CODES, unpack_arguments
from store.code.model.graph import Definition, Edge, EdgeKind, File, Parameter, Symbol, folder_range
from store.code.query.associations import IndexAssociations
from store.project import Project

if TYPE_CHECKING:
    from store.code.db.cache import StoredFacts
    from store.code.model.facts import Facts

HOLDING = "SELECT f.path FROM file_search(?) hit CROSS JOIN files f ON f.id = hit.rowid"
LAST_LINE = 1 << 31

FILE = "f.id, f.path, f.language, f.is_test, f.lines, f.digest, f.module, f.rank, f.skipped"
SYMBOL = (
    "s.id, s.name, s.key, s.kind, f.path, f.module, s.line, s.start_line, s.end_line, s.signature, s.doc, s.parent_id,"
    " s.exported, f.is_test OR s.in_test, s.rank"
)
SYMBOLS = f"SELECT {SYMBOL} FROM symbols s JOIN files f ON f.id = s.file_id"
FILE_ID = "(SELECT id FROM files WHERE path = ?)"
EDGES = (
    f"SELECT {SYMBOL}, e.kind, e.resolved, e.line, e.arguments FROM edges e"
    " CROSS JOIN symbols s ON s.id = e.{} CROSS JOIN files f ON f.id = s.file_id"
)
LOOSE = (
    f"SELECT {SYMBOL}, e.kind, {{}}, e.line, e.arguments FROM loose e"
    " CROSS JOIN symbols s ON s.id = e.source_id CROSS JOIN files f ON f.id = s.file_id"
)


def open_index(project: Project, *, strict: bool = False, brief: bool = False) -> "IndexReader":
    """Opens a project's index for reading.

    A missing index reads as empty. So does a damaged one, unless `strict`: a hook goes on, a tool says so.

    `brief` is for a process that asks a few questions and ends.
    """
    return IndexReader(project, strict=strict, brief=brief)


class IndexReader(IndexConnection):
    """Answers the questions of `CodeView` with SQL, and says which versions of a file the index has held."""

    _kept: "StoredFacts | None" = None

    def close(self) -> None:
        super().close()
        if self._kept:
            self._kept.close()

    @property
    def associations(self) -> IndexAssociations:
        return IndexAssociations(self.rows)

    def file(self, path: str) -> File | None:
        return next(iter(self.select_files("f.path = ?", path)), None)

    def files(self, under: str = "") -> list[File]:
        return self.select_files("f.path > ? AND f.path < ?", *folder_range(under))

    def files_named(self, name: str) -> list[File]:
        return self.select_files("f.name = ?", name)

    def file_links(self, path: str) -> tuple[dict[str, int], dict[str, int]]:
        linked = f"SELECT f.path, l.weight FROM links l JOIN files f ON f.id = l.{{}} WHERE l.{{}} = {FILE_ID}"
        uses = self.rows(linked.format("target_id", "file_id"), path)
        used_by = self.rows(linked.format("file_id", "target_id"), path)
        return dict(sorted(uses)), dict(sorted(used_by))

    def possible_users(self, path: str) -> list[str]:
        return sorted(self.associations.using_files(path, -1))

    def symbol(self, path: str, key: str) -> Symbol | None:
        return next(iter(self.select_symbols("f.path = ? AND s.key = ? LIMIT 1", path, key)), None)

    def symbols_keyed(self, path: str, key: str) -> list[Symbol]:
        """Returns a symbol with its overloads, which share the part of their keys before the `#`."""
        condition = "f.path = ? AND (s.key = ? OR s.key > ? AND s.key < ?) ORDER BY s.start_line, s.key"
        return self.select_symbols(condition, path, key, f"{key}#", f"{key}$")

    def symbols_by_id(self, ids: Iterable[int]) -> list[Symbol]:
        wanted, listed = list(ids), "s.id IN (SELECT value FROM json_each(?))"
        found = {symbol.id: symbol for symbol in self.select_symbols(listed, f"[{_numbers(wanted)}]")}
        return [found[symbol_id] for symbol_id in wanted if symbol_id in found]

    def symbols_named(self, name: str, limit: int = 200) -> list[Symbol]:
        order = "f.is_test OR s.in_test, s.rank DESC, f.path, s.line"
        return self.select_named(name, f"1 ORDER BY {order} LIMIT ?", limit)

    def defining(self, name: str) -> list[str]:
        """Lists the files that have a symbol of this name."""
        return [path for (path,) in self.rows(schema.DEFINING, name)]

    def symbols_in(self, path: str, start: int = 1, end: int | None = None) -> list[Symbol]:
        return self.select_symbols(
            "f.path = ? AND s.end_line >= ? AND s.start_line <= ?"
            " ORDER BY s.key != '', s.start_line, s.end_line DESC, s.key",
            path,
            start,
            end or LAST_LINE,
        )

    def key_symbols(self, under: str = "", limit: int = 10) -> list[Symbol]:
        best = "AND NOT (f.is_test OR s.in_test) AND s.kind != 'module' ORDER BY s.rank DESC, f.path, s.line LIMIT ?"
        if self.file(under):
            return self.select_symbols(f"f.path = ? {best}", under, limit)
        low, high = folder_range(under)
        # A file's rank is the sum of its symbols'. So the best of the leading files set a bar that few files reach.
        leading = "SELECT id FROM files WHERE path > ? AND path < ? AND NOT is_test ORDER BY rank DESC LIMIT ?"
        some = self.select_symbols(f"f.id IN ({leading}) {best}", low, high, limit, limit)
        bar = some[-1].rank if some and len(some) == limit else 0
        return self.select_symbols(f"f.path > ? AND f.path < ? AND f.rank >= ? {best}", low, high, bar, limit)

    def is_unfinished(self) -> bool:
        """Says whether a first index has been begun, and has yet to take in all files."""
        return self.rows("SELECT sum(key = 'root'), sum(key = 'listed') FROM meta") == [(1, 0)]

    def has_words(self) -> bool:
        """Says whether the words of all files are in. A large first index has them long before its symbols."""
        return bool(self.rows("SELECT 1 FROM meta WHERE key IN ('worded', 'listed')"))

    def is_ranked(self) -> bool:
        return self.meta("key_rank") is not None

    def is_key(self, symbol: Symbol) -> bool:
        threshold = self.meta("key_rank")
        return threshold is not None and symbol.rank >= threshold and not symbol.is_test and symbol.kind != "module"

    def parameters(self, symbol: Symbol) -> tuple[Parameter, ...] | None:
        return schema.unpack_parameters(self.value("SELECT parameters FROM symbols WHERE id = ?", symbol.id))

    def decorators(self, symbol: Symbol) -> list[str]:
        return str(self.value("SELECT decorators FROM symbols WHERE id = ?", symbol.id) or "").splitlines()

    def incoming(self, symbol: Symbol, kinds: Collection[EdgeKind] = (), limit: int = -1) -> list[Edge]:
        query = f"{EDGES.format('source_id')} WHERE e.target_id = ? {_of_kinds(kinds)} LIMIT ?"
        return sorted(self._edges(query, symbol.id, limit), key=_by_location)

    def outgoing(self, symbol: Symbol, kinds: Collection[EdgeKind] = ()) -> list[Edge]:
        condition = f"AND e.source_id = ? {_of_kinds(kinds)}"
        return self._leaving(symbol.file_path, symbol.start_line, symbol.end_line, condition, symbol.id)

    def uses_in(self, path: str, start: int = 1, end: int | None = None) -> list[Edge]:
        return self._leaving(path, start, end or LAST_LINE)

    def loose_uses(self, name: str, limit: int = -1) -> list[Edge]:
        return sorted(self._edges(f"{LOOSE.format(0)} WHERE e.name = ? LIMIT ?", name, limit), key=_by_location)

    def loose_count(self, name: str) -> int:
        return self.value("SELECT count(*) FROM loose WHERE name = ? AND kind = ?", name, KIND_CODES["calls"]) or 0

    def dangling(self, path: str, key: str) -> list[Edge]:
        owner, _, name = key.partition("#")[0].rpartition(".")
        # A use records the class or module that it reached, which may have had the name from the owner.
        heirs = (
            "WITH RECURSIVE heirs(id) AS (SELECT id FROM symbols WHERE file_id = " + FILE_ID + " AND key = ?"
            " UNION SELECT source_id FROM heirs JOIN edges ON target_id = heirs.id AND kind = ? AND resolved)"
            " SELECT path, key FROM heirs JOIN symbols USING (id) JOIN files ON files.id = file_id"
        )
        reached = f"(e.missing_path = ? AND e.missing_key = ? OR (e.missing_path, e.missing_key) IN ({heirs}))"
        values = name, path, owner, path, owner, KIND_CODES["inherits" if owner else "imports"]
        return sorted(self._edges(f"{LOOSE.format(1)} WHERE e.name = ? AND {reached}", *values), key=_by_location)

    def search_files(self, terms: Sequence[str], limit: int = 50) -> list[tuple[str, float]]:
        rows = self._search("file_search", "3, 1", terms, limit, "f.path", "CROSS JOIN files f ON f.id = hit.id")
        return [(path, score) for path, score in rows]

    def search_symbols(self, terms: Sequence[str], limit: int = 50) -> list[tuple[Symbol, float]]:
        joins = "CROSS JOIN symbols s ON s.id = hit.id CROSS JOIN files f ON f.id = s.file_id"
        rows = self._search("symbol_search", "4, 1.5, 1", terms, limit, SYMBOL, joins)
        return [(_symbol(row), row[-1]) for row in rows]

    def holding(self, term: str) -> list[str]:
        """Lists all the files that hold a search term."""
        return [path for (path,) in self.rows(HOLDING, f'"{term}"')]

    def holding_both(self, rare: list[str], common: list[str], is_wanted: Callable[[str], bool]) -> set[str]:
        """Returns the wanted files that hold one of the `rare` terms and one of the `common` ones."""
        from store.code.model.words import any_of  # Few hooks search.

        return {path for (path,) in self.rows(HOLDING, f"({any_of(rare)}) AND ({any_of(common)})") if is_wanted(path)}

    def may_spell(self, name: str) -> set[str]:
        """Returns the files that hold each word of a name, whatever its case and underscores."""
        from store.code.model.words import whole_terms  # Few hooks search.

        holders = [set(self.holding(term)) for term in whole_terms(name)]
        return set.intersection(*holders) if holders else set()

    def history_head(self) -> str:
        """Returns the commit up to which the history has been read."""
        return "".join(revision for (revision,) in self.rows("SELECT revision FROM history_head"))

    def unlinked(self) -> list[str]:
        """Lists the files whose edges an indexer has yet to bring up to date."""
        return [path for (path,) in self.rows("SELECT path FROM unlinked JOIN files ON id = file_id")]

    def paths(self) -> list[str]:
        return [path for (path,) in self.rows("SELECT path FROM files")]

    def text_paths(self, under: str, limit: int) -> list[str]:
        """Lists some of the files below a folder whose contents are indexed."""
        query = "SELECT path FROM files WHERE path > ? AND path < ? AND skipped = '' LIMIT ?"
        return [path for (path,) in self.rows(query, *folder_range(under), limit)]

    def replaced(self, path: str, digest: str, by: float) -> bool:
        """Says whether the indexer had seen this version of a file give way to another by that time."""
        return bool(self.rows("SELECT 1 FROM superseded WHERE at <= ? AND path = ? AND digest = ?", by, path, digest))

    def stamps(self, paths: Iterable[str] | None = None) -> dict[str, str]:
        """Returns the `file_stamp` of each indexed file. It is empty for one that was read just after a write."""
        if paths is None:
            return dict(self.rows("SELECT path, stamp FROM files"))
        return dict(row for path in paths for row in self.rows("SELECT path, stamp FROM files WHERE path = ?", path))

    def digest_at(self, path: str, when: float) -> str:
        """Returns the content hash that the index held for a path at a past time; empty if it held none."""
        earlier = self.value("SELECT digest FROM superseded WHERE at > ? AND path = ? ORDER BY at LIMIT 1", when, path)
        return (self.value("SELECT digest FROM files WHERE path = ?", path) if earlier is None else earlier) or ""

    def changed_since(self, when: float) -> list[str]:
        """Lists the paths that the indexer saw added, changed or removed after a time."""
        return sorted({path for (path,) in self.rows("SELECT path FROM superseded WHERE at > ?", when)})

    def definitions_of(self, path: str, digest: str) -> list[Definition] | None:
        """Returns the definitions in any version of a file that was indexed in recent days."""
        with self._stored() as stored:
            return stored.definitions(path, digest)

    def facts_of(self, path: str, digest: str) -> "Facts | None":
        with self._stored() as stored:
            return stored.facts(path, digest)

    def select_symbols(self, condition: str, *values: object) -> list[Symbol]:
        """Selects symbols by an SQL condition on `s` (symbols) and `f` (files).

        Anything from outside goes in `values`.
        """
        return [_symbol(row) for row in self.rows(f"{SYMBOLS} WHERE {condition}", *values)]

    def select_named(self, name: str, condition: str, *values: object) -> list[Symbol]:
        """Selects among the symbols of one name, as `select_symbols` does."""
        return self.select_symbols(f"s.name = ? AND {condition}", name, *values)

    def for_part(self, part: str) -> AbstractContextManager[None]:
        """Names the part of an answer that the questions inside are for. An early answer says which parts it lacks."""
        return nullcontext()

    def _stored(self) -> AbstractContextManager["StoredFacts"]:
        """Opens the stored facts. Only a brief reader keeps them open, since another process may replace the file."""
        from store.code.db.cache import StoredFacts  # Only a hook that meets an edit loads it.

        if not self._brief:
            return closing(StoredFacts(self.project))
        self._kept = self._kept or StoredFacts(self.project)
        return nullcontext(self._kept)

    def select_files(self, condition: str, *values: object) -> list[File]:
        """Selects files by an SQL condition on `f`. Anything from outside goes in `values`."""
        rows = self.rows(f"SELECT {FILE} FROM files f WHERE {condition} ORDER BY f.path", *values)
        return [File._make((*row[:3], row[3] == 1, *row[4:])) for row in rows]

    def _leaving(self, path: str, start: int, end: int, condition: str = "", *values: object) -> list[Edge]:
        query = f"{EDGES.format('target_id')} WHERE e.file_id = {FILE_ID} AND e.line BETWEEN ? AND ? {condition}"
        return self._edges(f"{query} ORDER BY e.line, e.position", path, start, end, *values)

    def _edges(self, query: str, *values: object) -> list[Edge]:
        return [
            Edge(_symbol(row), EDGE_KINDS[row[15]], CONFIDENCES[row[16]], row[17], unpack_arguments(row[18]))
            for row in self.rows(query, *values)
        ]

    def _search(
        self, table: str, weights: str, terms: Sequence[str], limit: int, columns: str, joins: str
    ) -> list[Any]:
        from store.code.query.fulltext import best_rows  # Few hooks search.

        if not terms:
            return []
        hits, values = best_rows(self.rows, table, weights, terms, limit)
        query = f"SELECT {columns}, hit.score FROM ({hits}) hit {joins} ORDER BY hit.score DESC, f.path"
        return self.rows(query, *values)


def _symbol(row: Sequence[Any]) -> Symbol:
    return tuple.__new__(Symbol, (*row[:12], row[12] == 1, row[13] == 1, row[14]))


def _by_location(edge: Edge) -> tuple[bool, str, int]:
    return edge.symbol.is_test, edge.symbol.file_path, edge.line


def _numbers(numbers: Iterable[int]) -> str:
    return ",".join(f"{number:d}" for number in numbers)


def _of_kinds(kinds: Collection[EdgeKind]) -> str:
    return f"AND e.kind IN ({_numbers(KIND_CODES[kind] for kind in kinds)})" if kinds else ""
