"""Reads the index over one SQLite connection, and decides what a missing, outdated or damaged index reads as."""

import os
from contextlib import suppress
from typing import Any

from store.code.db import schema
from store.errors import SidecarError
from store.project import Project
from store.sqlite import sqlite3

READER_BUSY_SECONDS = 0.25
BRIEF_CACHE_PAGES = 48
"""A hook reads most pages once, and fresh memory to keep one in costs more than reading it again."""


class DamagedIndexError(SidecarError):
    pass


class IndexConnection:
    """Runs queries on the index. It connects at the first one, and never writes."""

    def __init__(self, project: Project, *, strict: bool = False, brief: bool = False) -> None:
        self.project = project
        self._strict, self._brief = strict, brief
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def version(self) -> int:
        """Returns a number that changes whenever the index is written."""
        return self.value("PRAGMA data_version") or 0

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def value(self, query: str, *values: object) -> Any:
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    def rows(self, query: str, *values: object) -> list[Any]:
        """Runs a query and returns its rows.

        Only modules of `store.code` call it, since only they may know the tables.
        """
        try:
            connection = self._connection or self._connect()
            return connection.execute(query, values).fetchall() if connection else []
        except (UnicodeEncodeError, OverflowError):
            return []  # SQLite cannot hold such a name or number, so no row has it.
        except sqlite3.DatabaseError as error:
            if schema.is_damage(error):
                self._report_damage(error)
            elif self._strict:
                raise SidecarError(f"Cannot read the index: {error}. Run `sidecar doctor`.") from error
            return []

    def _connect(self) -> sqlite3.Connection | None:
        if not os.path.exists(self.project.index_path):
            return None
        connection = sqlite3.connect(self.project.index_path, timeout=READER_BUSY_SECONDS, check_same_thread=False)
        try:
            if connection.execute("PRAGMA user_version").fetchone()[0] == schema.FORMAT:
                self._connection = connection
                if self._brief:
                    connection.execute(f"PRAGMA cache_size = {BRIEF_CACHE_PAGES}")
        finally:
            if not self._connection:  # Left to the collector, it would keep Windows from replacing a damaged file.
                connection.close()
        return self._connection

    def _report_damage(self, error: sqlite3.Error) -> None:
        with suppress(OSError), open(schema.damage_marker(self.project.index_path), "wb"):
            pass
        if self._strict:
            raise DamagedIndexError(f"The index is damaged ({error}) and will be rebuilt. Ask again.") from error
