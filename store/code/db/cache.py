"""Opens the two cache databases. One is created when absent, replaced when outdated, and left alone when newer."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from store.code.db.connection import READER_BUSY_SECONDS
from store.code.db.schema import FACTS_TABLES, FORMAT
from store.code.model import facts
from store.code.model.facts import UNDECODABLE, Facts, decode, decode_definitions
from store.code.model.graph import Definition
from store.code.model.languages import language_of, may_be_script
from store.errors import SidecarError
from store.project import Project
from store.sqlite import sqlite3

T = TypeVar("T")

BUSY_SECONDS = 30.0
PAGE_BYTES = 8192
WAL_BYTES = 4 << 20
CACHE_KIB = 24_000


def open_cache(path: str, tables: str, basis: str = "", page_bytes: int = PAGE_BYTES) -> sqlite3.Connection:
    """Opens a cache database for writing.

    `basis` names whatever else the rows rest on; a database made on another is discarded.
    """
    layout = layout_of(tables, basis)
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
    try:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise SidecarError(
                f"{path} was written by a newer session-sidecar (format {version}; this one reads {FORMAT})."
                " Upgrade, or delete that file: it is only a cache."
            )
        if version and (version < FORMAT or read_meta(connection, "layout") != layout):
            from store.code.db.removal import remove_database  # Hooks load this module, and remove nothing.

            connection.close()
            remove_database(path)
            return open_cache(path, tables, basis, page_bytes)
        if not version:
            _create(connection, tables, layout, page_bytes)
        connection.executescript(
            f"PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = {WAL_BYTES}; PRAGMA cache_size = -{CACHE_KIB}"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def layout_of(tables: str, basis: str = "") -> str:
    return f"{zlib.crc32(tables.encode())}:{facts.VERSION}:{basis}"


def file_identity(path: str) -> int:
    """Returns a number that changes when another process replaces the database under an open connection."""
    try:
        return os.stat(path).st_ino
    except OSError:
        return 0


def read_meta(connection: sqlite3.Connection, key: str) -> Any:
    row = connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def write_meta(connection: sqlite3.Connection, key: str, value: object) -> None:
    if read_meta(connection, key) != value:
        connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


class StoredFacts:
    """Reads the parsed contents that the indexer has stored. It connects at the first question."""

    def __init__(self, project: Project) -> None:
        self._file = project.facts_path
        self._connection: sqlite3.Connection | None = None
        self._definitions: dict[tuple[str, str], list[Definition]] = {}

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def facts(self, path: str, digest: str) -> Facts | None:
        """Returns None for contents that are unknown, damaged, or packed by another version and not yet rebuilt."""
        return self._unpacked(path, digest, decode)

    def definitions(self, path: str, digest: str) -> list[Definition] | None:
        """Returns the definitions of `facts`, without decoding the rest."""
        if (path, digest) not in self._definitions and (found := self._unpacked(path, digest, decode_definitions)):
            self._definitions[path, digest] = found
        return self._definitions.get((path, digest))

    def _unpacked(self, path: str, digest: str, unpack: Callable[[bytes], T]) -> T | None:
        if not (language_of(path) or may_be_script(path)) or not os.path.exists(self._file):
            return None
        # A script's path does not tell its language.
        query = "SELECT facts FROM contents WHERE digest = ? AND ? IN (language, '') AND length(facts)"
        with suppress(sqlite3.Error, *UNDECODABLE):
            self._connection = self._connection or sqlite3.connect(self._file, timeout=READER_BUSY_SECONDS)
            if read_meta(self._connection, "layout") == layout_of(FACTS_TABLES):
                for (packed,) in self._connection.execute(query, (digest, language_of(path))).fetchall():
                    return unpack(packed)
        return None


def _create(connection: sqlite3.Connection, tables: str, layout: str, page_bytes: int) -> None:
    connection.execute(f"PRAGMA page_size = {page_bytes}")
    connection.execute("PRAGMA journal_mode = WAL")
    connection.executescript(f"BEGIN IMMEDIATE; {tables}; PRAGMA user_version = {FORMAT};")
    write_meta(connection, "layout", layout)
    write_meta(connection, "identity", os.urandom(8).hex())
    connection.commit()
