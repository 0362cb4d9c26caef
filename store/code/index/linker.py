"""Keeps the edges true: finds the files that a change can affect, and stores what resolving them again gives."""

import sqlite3
from collections.abc import Collection

from store.code.index.edges import FileEdges
from store.code.index.inserts import insert_rows
from store.code.index.lookups import Lookups


class Linker:
    def __init__(self, connection: sqlite3.Connection, lookups: Lookups) -> None:
        self._lookups = lookups
        self._connection = connection

    def outdate(self, file_id: int, *, has_facts: bool) -> None:
        if has_facts:
            self._connection.execute("INSERT OR IGNORE INTO unlinked VALUES (?)", (file_id,))
        else:
            self._unlink(file_id)
            self._connection.execute("UPDATE files SET module = '' WHERE id = ?", (file_id,))

    def outdate_all(self) -> None:
        self._connection.execute("INSERT OR IGNORE INTO unlinked SELECT file_id FROM depends")

    def outdate_dependents(self, keys: Collection[str]) -> None:
        if keys:
            self._connection.executemany(
                "INSERT OR IGNORE INTO unlinked VALUES (?)", zip(self._lookups.files_with(keys))
            )

    def any_linked(self) -> bool:
        return self._connection.execute("SELECT 1 FROM depends LIMIT 1").fetchone() is not None

    def outdated(self) -> list[str]:
        query = "SELECT path FROM unlinked CROSS JOIN files ON id = file_id"
        return sorted(path for (path,) in self._connection.execute(query))

    def store(self, found: FileEdges) -> None:
        connection, file_id = self._connection, found.file_id
        self._unlink(file_id)
        insert_rows(connection, "edges", found.edges)
        insert_rows(connection, "loose", found.loose)
        insert_rows(connection, "links", found.links)
        connection.execute("INSERT INTO depends VALUES (?, ?)", (file_id, found.depends))
        self._lookups.note(file_id, found.depends)
        connection.execute("UPDATE files SET module = ? WHERE id = ?", (found.module, file_id))
        if found.problem:
            connection.execute("INSERT INTO unresolvable VALUES (?, ?)", (file_id, found.problem))

    def _unlink(self, file_id: int) -> None:
        self._lookups.note(file_id, b"")
        was_linked = self._connection.execute("DELETE FROM depends WHERE file_id = ?", (file_id,)).rowcount
        for table in ("unlinked", "edges", "loose", "links", "unresolvable") if was_linked else ("unlinked",):
            self._connection.execute(f"DELETE FROM {table} WHERE file_id = ?", (file_id,))
