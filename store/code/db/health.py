"""Examines the SQLite library and an index file, for `sidecar doctor`."""

import os
import sqlite3
from contextlib import closing
from typing import NamedTuple

from store.code.db.schema import damage_marker

OLDEST_SQLITE = (3, 38)
"""The first with JSON functions built in."""


class SqliteSupport(NamedTuple):
    version: str
    is_sufficient: bool
    """It is recent enough, and has FTS5."""


class IndexHealth(NamedTuple):
    format: int
    """0 for an index that is absent or cannot be read."""
    is_sound: bool


def examine_sqlite() -> SqliteSupport:
    with closing(sqlite3.connect(":memory:")) as connection:
        (has_search,) = connection.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()
    return SqliteSupport(sqlite3.sqlite_version, bool(has_search) and sqlite3.sqlite_version_info >= OLDEST_SQLITE)


def examine_index(path: str) -> IndexHealth:
    """Reads the index's format and checks all its pages. An absent index is sound."""
    if not os.path.exists(path):
        return IndexHealth(0, True)
    try:
        with closing(sqlite3.connect(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            is_sound = connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        return IndexHealth(0, False)
    return IndexHealth(version, is_sound and not os.path.exists(damage_marker(path)))
