"""Copies every row that can still be read from a damaged journal into a new one, and counts the entries that cannot."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

from store.sessions.storage.database import open_file

# In row ids. The step across a hole grows by a fiftieth each time.
WIDEST_HOLE = 1_000_000
GAP_GROWTH = 50
# Derived from the entries: a checkpoint would hide their loss, and a trigger brings the sessions back.
_NOT_CARRIED = ("checkpoints", "sessions")
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
_PAGE_COUNT_FIELD = slice(28, 32)
_TABLE_LEAF = b"\x0d"
"""This is the first byte of a page that holds rows, in SQLite's file format."""
_LEAVES_AT_ONCE = 200


class _Column(NamedTuple):
    name: str
    kind: str
    is_key: bool

    def may_hold(self, value: object) -> bool:
        """Tells whether a page may hold this value here. The key is kept beside a row, and is null inside it."""
        if value is None or self.is_key:
            return value is None
        return isinstance(value, str) == (self.kind == "TEXT")


def carry_over(damaged: str, target: sqlite3.Connection, scratch: str) -> int | None:
    """Copies the readable rows into `target`. Returns how many entries are lost, or None if the loss is not known.

    It reads a copy, with a new first page if its own is lost, so that the file set aside stays as it was.
    """
    copy = copy_with_log(damaged, os.path.join(scratch, "damaged"))
    if not _has_schema(copy):
        with open(copy_with_log(damaged, copy), "r+b") as file:
            file.write(_first_page(scratch))
    if not _has_schema(copy):
        return None
    tables = {table: _columns(table, target) for (table,) in target.execute(_TABLES).fetchall()}
    carried = {table: columns for table, columns in tables.items() if table not in _NOT_CARRIED}
    with target:
        target.execute("BEGIN")
        with closing(_open(copy)) as source:
            broken = {table: carried[table] for table in carried if not _copy_table(table, source, target)}
            written = _indexed_entries(source) if "entries" in broken else set()
            (page_size,) = source.execute("PRAGMA page_size").fetchone()
        if broken:
            _copy_leaves(copy, page_size, broken, target)
    if written is None or "notes" in broken:
        return None
    return len(written - {number for (number,) in target.execute("SELECT id FROM entries")})


def copy_with_log(path: str, copy: str) -> str:
    for suffix in ("-wal", "-shm"):
        with suppress(FileNotFoundError):
            os.remove(copy + suffix)
    with suppress(FileNotFoundError):
        shutil.copyfile(path + "-wal", copy + "-wal")
    return shutil.copyfile(path, copy)


def _open(copy: str) -> sqlite3.Connection:
    source = sqlite3.connect(copy, isolation_level=None)
    source.text_factory = lambda data: data.decode(errors="replace")
    return source


def _has_schema(path: str) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as connection:
        return bool(connection.execute(_TABLES).fetchall())
    return False


def _first_page(folder: str) -> bytes:
    """Returns a new journal's header and schema, whose tables start on the same pages as the damaged one's."""
    path = os.path.join(folder, "new")
    with closing(open_file(path)) as connection:
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with open(path, "rb") as file:
        page = bytearray(file.read(size))
    page[_PAGE_COUNT_FIELD] = bytes(4)  # Zero makes SQLite go by the size of the file, which may have been cut.
    return bytes(page)


def _columns(table: str, journal: sqlite3.Connection) -> list[_Column]:
    rows = journal.execute("SELECT name, type, pk FROM pragma_table_info(?)", (table,))
    return [_Column(name, kind, bool(key)) for name, kind, key in rows]


def _insert(table: str, names: Sequence[str], row: Sequence[Any], target: sqlite3.Connection) -> None:
    """Adds a row that begins with its id, unless the table has it or it breaks a constraint."""
    listed = ", ".join(f'"{name}"' for name in names)
    with suppress(sqlite3.IntegrityError, sqlite3.OperationalError):
        target.execute(f'INSERT INTO "{table}" (rowid, {listed}) VALUES ({", ".join("?" * len(row))})', row)


def _copy_table(table: str, source: sqlite3.Connection, target: sqlite3.Connection) -> bool:
    """Copies the rows that the table's tree leads to, and tells whether it led to all of them.

    After a bad page, it tries ever further ids until one leads to a good page.
    """
    last, gap, is_whole = 0, 0, True
    while gap < WIDEST_HOLE:
        try:
            # A cursor reads one row ahead, so the last row before a bad page has to be asked for alone.
            query = f'SELECT rowid, * FROM "{table}" WHERE rowid > ? LIMIT ?'
            cursor, found = source.execute(query, (last + max(0, gap - 1), 1 if gap else -1)), False
            names = [column[0] for column in cursor.description[1:]]
            for row in cursor:
                if row[0] > last:
                    last, gap, found = row[0], 0, True
                    _insert(table, names, row, target)
            if not found:
                break
        except sqlite3.DatabaseError:
            gap, is_whole = gap + 1 + gap // GAP_GROWTH, False
    return is_whole


def _indexed_entries(source: sqlite3.Connection) -> set[int] | None:
    """Returns the ids of all entries that were written, from either index of them that is still whole."""
    for index in ("entries_in_order", "entries_by_origin"):
        with suppress(sqlite3.DatabaseError):
            return {number for (number,) in source.execute(f"SELECT id FROM entries INDEXED BY {index}")}
    return None


def _copy_leaves(copy: str, page_size: int, tables: dict[str, list[_Column]], target: sqlite3.Connection) -> None:
    """Copies the rows on pages that no tree leads to any more. A row's table is known by the types of its values."""
    width = 1 + max(map(len, tables.values()), default=0)
    for number, *values in _leaf_rows(copy, page_size, width):
        length = max((place for place, value in enumerate(values, 1) if value is not None), default=0)
        for table, columns in tables.items():
            if length == len(columns) and all(map(_Column.may_hold, columns, values)):
                stored = {each.name: value for each, value in zip(columns, values, strict=False) if not each.is_key}
                _insert(table, list(stored), [number, *stored.values()], target)


def _leaf_rows(copy: str, page_size: int, width: int) -> Iterator[Sequence[Any]]:
    """Yields the id and the first `width` values of each row on any leaf page, by declaring that page a table's root.

    Erased rows do not come back, since the journal overwrites them with zeros.
    """
    with open(copy, "rb") as file:
        pages = enumerate(iter(lambda: file.read(page_size), b""), 1)
        leaves = [number for number, page in pages if page.startswith(_TABLE_LEAF)]
    columns = ", ".join(f"c{place}" for place in range(width))
    for start in range(0, len(leaves), _LEAVES_AT_ONCE):
        named = [(f"leaf{number}", number) for number in leaves[start : start + _LEAVES_AT_ONCE]]
        with closing(_open(copy)) as source:
            for name, _ in _declared(source, named, columns):
                with suppress(sqlite3.DatabaseError):
                    yield from source.execute(f"SELECT rowid, * FROM {name}")


def _declared(source: sqlite3.Connection, leaves: list[tuple[str, int]], columns: str) -> list[tuple[str, int]]:
    """Declares tables in a transaction that is never committed, and returns them, or none if that fails."""
    with suppress(sqlite3.DatabaseError):
        source.executescript("PRAGMA writable_schema = ON; BEGIN")
        rows = [(name, name, page, f"CREATE TABLE {name} ({columns})") for name, page in leaves]
        source.executemany("INSERT INTO sqlite_master VALUES ('table', ?, ?, ?, ?)", rows)
        source.execute("PRAGMA writable_schema = RESET")
        return leaves
    return []
