"""Resolves indexed files into the rows that the index keeps of their uses. It only reads, so any process may."""

import gc
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple

from store.code.db.schema import DEFINING, KIND_CODES, pack_arguments
from store.code.index.lookups import hashes
from store.code.index.writer import FileWriter
from store.code.languages.registry import load_language
from store.code.model.facts import Facts, Use
from store.code.model.graph import Resolution
from store.code.resolution.resolver import Resolver
from store.code.resolution.workspace import ReadPrelude, parse_prelude

FILES_PER_RESOLVER = 2_000
"""A resolver's memos grow with what it has seen. Starting afresh this often bounds them."""

Rows = list[tuple[object, ...]]


class FileEdges(NamedTuple):
    """Holds what resolving one file found. Each list has rows of the table of its name."""

    file_id: int
    module: str
    edges: Rows
    loose: Rows
    links: Rows
    depends: bytes
    problem: str
    """Why there are none, if the file tripped the resolver."""


class EdgeFinder:
    """Resolves files into rows. It remembers what it has read, so make a new one when the files have changed."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        writer: FileWriter,
        read: Callable[[str], str | None],
        read_prelude: ReadPrelude = parse_prelude,
    ) -> None:
        self._connection = connection
        self._writer = writer
        self._read = read
        self._read_prelude = read_prelude
        self._ids: dict[str, dict[str, int]] = {}
        self._resolver: Resolver | None = None
        self._resolved = 0

    @property
    def paths(self) -> Collection[str]:
        """Lists the indexed paths.

        With `facts`, `text` and `defining`, this makes the codebase that the resolver sees.
        """
        return self._writer.paths

    def facts(self, path: str) -> Facts | None:
        return self._writer.facts(path)

    def text(self, path: str) -> str | None:
        return self._read(path) if path in self._writer.files else None

    def defining(self, name: str) -> list[str]:
        return [path for (path,) in self._connection.execute(DEFINING, (name,))]

    @property
    def resolver(self) -> Resolver:
        self._resolver = self._resolver or Resolver(self, load_language, self._read_prelude)
        return self._resolver

    def find(self, path: str, only: Collection[Use] | None = None) -> FileEdges:
        if self._resolved == FILES_PER_RESOLVER:
            self._resolver, self._ids, self._resolved = None, {}, 0
            gc.collect()  # Its parts refer to each other.
        self._resolved += 1
        try:
            resolution = self.resolver.resolve(path, only)
        except (RecursionError, LookupError, ValueError, TypeError, AttributeError) as error:
            self._resolver = None  # Source that trips it costs its own edges, and not the index.
            problem = f"The uses in {path} are missing: {error!r}."
            return FileEdges(self._writer.files[path].id, "", [], [], [], b"", problem)
        return self._rows(path, resolution)

    def _rows(self, path: str, resolution: Resolution) -> FileEdges:
        files, found, own = self._writer.files, self.facts(path), self._symbol_ids(path)
        file_id = files[path].id
        sources = [own[definition.key] for definition in found.definitions] if found else []
        edges: Rows = []
        used: set[tuple[str, int, int]] = set()
        ids = self._ids
        for source, kind, confidence, line, target_path, target_key, arguments in resolution.links:
            target = (ids.get(target_path) or self._symbol_ids(target_path))[target_key]
            resolved = 1 if confidence == "resolved" else 0
            packed = pack_arguments(arguments) if arguments else ""
            edges.append((file_id, line, len(edges), sources[source], target, KIND_CODES[kind], resolved, packed))
            if resolved and target_path != path:
                used.add((target_path, source, target))
        loose: Rows = []
        for position, (source, kind, name, line, arguments, missing_from) in enumerate(resolution.loose):
            packed = pack_arguments(arguments) if arguments else ""
            place = missing_from or ("", "")
            loose.append((file_id, line, position, sources[source], name, KIND_CODES[kind], packed, *place))
        links: Rows = [(file_id, files[target].id, n) for target, n in Counter([use[0] for use in used]).items()]
        return FileEdges(file_id, resolution.module, edges, loose, links, hashes(resolution.depends).tobytes(), "")

    def _symbol_ids(self, path: str) -> dict[str, int]:
        if path not in self._ids:
            query = "SELECT key, id FROM symbols WHERE file_id = ?"
            self._ids[path] = dict(self._connection.execute(query, (self._writer.files[path].id,)))
        return self._ids[path]
