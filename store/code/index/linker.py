"""Keeps the edges true: finds the files that a change can affect, and resolves those again."""

import sqlite3
import zlib
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from store.code.facts import Facts
from store.code.index.database import write_meta
from store.code.index.schema import KIND_CODES, pack_arguments
from store.code.index.sources import Source, UnreadableError
from store.code.index.writer import FileWriter
from store.code.model import Resolution
from store.code.reader import DEFINING
from store.code.resolution.resolver import Resolver
from store.code.text import decode_source

FEW_KEYS = 24
"""Up to this many, searching each file's bytes for each key beats unpacking them."""
FILES_PER_RESOLVER = 4_000
"""A resolver's memos grow with what it has seen. Starting afresh this often bounds them."""


class Linker:
    def __init__(self, connection: sqlite3.Connection, writer: FileWriter, source: Source) -> None:
        self._connection = connection
        self._writer = writer
        self._source = source
        self._ids: dict[str, dict[str, int]] = {}

    @property
    def paths(self) -> Collection[str]:
        """With `facts` and `text`, the codebase that the resolver sees."""
        return self._writer.files.keys()

    def facts(self, path: str) -> Facts | None:
        return self._writer.facts(path)

    def text(self, path: str) -> str | None:
        try:
            return decode_source(self._source.read(path)) if path in self._writer.files else None
        except UnreadableError:
            return None

    def defining(self, name: str) -> list[str]:
        return [path for (path,) in self._connection.execute(DEFINING, (name,))]

    def outdate(self, file_id: int, *, has_facts: bool) -> None:
        if has_facts:
            self._connection.execute("INSERT OR IGNORE INTO unlinked VALUES (?)", (file_id,))
        else:
            self._unlink(file_id)
            self._connection.execute("UPDATE files SET module = '' WHERE id = ?", (file_id,))

    def outdate_all(self) -> None:
        self._connection.execute("INSERT OR IGNORE INTO unlinked SELECT file_id FROM depends")

    def outdate_dependents(self, keys: Collection[str]) -> None:
        if not keys:
            return
        rows = self._connection.execute("SELECT file_id, keys FROM depends WHERE file_id NOT IN unlinked")
        if len(keys) <= FEW_KEYS:
            needles = [_hashes([key]).tobytes() for key in keys]
            affected = [(file_id,) for file_id, packed in rows if any(map(packed.__contains__, needles))]
        else:
            wanted = set(_hashes(keys))
            affected = [(file_id,) for file_id, packed in rows if not wanted.isdisjoint(array("I", packed))]
        self._connection.executemany("INSERT INTO unlinked VALUES (?)", affected)

    def any_linked(self) -> bool:
        return self._connection.execute("SELECT 1 FROM depends LIMIT 1").fetchone() is not None

    def outdated(self) -> list[str]:
        query = "SELECT path FROM unlinked CROSS JOIN files ON id = file_id"
        return sorted(path for (path,) in self._connection.execute(query))

    def link(self, paths: list[str]) -> Iterator[str]:
        """Yields each path when its edges are written; the caller may commit there."""
        for start in range(0, len(paths), FILES_PER_RESOLVER):
            resolver = Resolver(self)
            for path in paths[start : start + FILES_PER_RESOLVER]:
                try:
                    resolution = resolver.resolve(path)
                except (RecursionError, LookupError, ValueError, TypeError, AttributeError) as error:
                    # Source that trips the resolver costs its own edges, and not the index.
                    write_meta(self._connection, "unresolvable", f"The uses in {path} are missing: {error!r}.")
                    resolution, resolver = Resolution("", [], [], set()), Resolver(self)
                self._write(path, resolution)
                yield path
            self._ids.clear()

    def _write(self, path: str, resolution: Resolution) -> None:
        files, found, own = self._writer.files, self.facts(path), self._symbol_ids(path)
        file_id = files[path].id
        sources = [own[definition.key] for definition in found.definitions] if found else []
        edges: list[tuple[object, ...]] = []
        used: set[tuple[str, int, int]] = set()
        for source, kind, confidence, line, target_path, target_key, arguments in resolution.links:
            target = (self._ids.get(target_path) or self._symbol_ids(target_path))[target_key]
            resolved = 1 if confidence == "resolved" else 0
            packed = pack_arguments(arguments) if arguments else ""
            edges.append((file_id, line, len(edges), sources[source], target, KIND_CODES[kind], resolved, packed))
            if resolved and target_path != path:
                used.add((target_path, source, target))
        loose = []
        for position, (source, kind, name, line, arguments, missing_from) in enumerate(resolution.loose):
            packed = pack_arguments(arguments) if arguments else ""
            place = missing_from or ("", "")
            loose.append((file_id, line, position, sources[source], name, KIND_CODES[kind], packed, *place))
        links = [(file_id, files[target].id, n) for target, n in Counter(use[0] for use in used).items()]
        self._unlink(file_id)
        connection = self._connection
        connection.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?)", edges)
        connection.executemany("INSERT INTO loose VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", loose)
        connection.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
        connection.execute("INSERT INTO depends VALUES (?, ?)", (file_id, _hashes(resolution.depends).tobytes()))
        connection.execute("UPDATE files SET module = ? WHERE id = ?", (resolution.module, file_id))

    def _unlink(self, file_id: int) -> None:
        for table in ("edges", "loose", "links", "depends", "unlinked"):
            self._connection.execute(f"DELETE FROM {table} WHERE file_id = ?", (file_id,))

    def _symbol_ids(self, path: str) -> dict[str, int]:
        if path not in self._ids:
            query = "SELECT key, id FROM symbols WHERE file_id = ?"
            self._ids[path] = dict(self._connection.execute(query, (self._writer.files[path].id,)))
        return self._ids[path]


def _hashes(keys: Iterable[str]) -> "array[int]":
    """A collision only resolves a file that did not need it."""
    return array("I", map(zlib.crc32, map(str.encode, keys)))
