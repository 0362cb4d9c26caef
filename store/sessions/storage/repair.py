"""Repairs a damaged journal: sets it aside, carries over every row that can still be read, and tells the user."""

import glob
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from filelock import FileLock

from store.project import Project
from store.sessions.storage import spool
from store.sessions.storage.database import (
    BUSY_TIMEOUT_SECONDS,
    UNAVAILABLE,
    NewerJournalError,
    connect,
    is_damage,
    open_file,
    replacement_path,
)

DAMAGED = ".damaged-"
# In row ids. The step across a hole grows by a fiftieth each time, which skips at most that share of it too many.
WIDEST_HOLE = 1_000_000
GAP_GROWTH = 50
# Derived from the entries: a checkpoint would hide their loss, and a trigger brings the sessions back.
_NOT_CARRIED = ("checkpoints", "sessions")
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
_PAGE_COUNT_FIELD = slice(28, 32)


def repair(project: Project) -> None:
    """Replaces a damaged journal with what can be read of it, and leaves a sound one alone.

    Raises `TimeoutError` while another process is repairing it.
    """
    path, rescued = project.journal_path, replacement_path(project)
    scratch = os.path.join(project.cache_dir, "rescue")
    with FileLock(path + ".lock", timeout=BUSY_TIMEOUT_SECONDS):
        if _is_sound(path):
            return
        _remove(rescued, rescued + "-wal", rescued + "-shm")
        os.makedirs(scratch, exist_ok=True)
        try:
            with closing(open_file(rescued)) as target:
                _carry_over(path, target, scratch)
            _replace(path, rescued)
        finally:
            _remove(rescued)
            shutil.rmtree(scratch, ignore_errors=True)


def damaged_copies(project: Project) -> list[str]:
    return sorted(glob.glob(glob.escape(project.journal_path + DAMAGED) + "*"))


def journal_problems(project: Project) -> list[str]:
    """Returns what the user should know about the journal, each with its remedy, and repairs damage that it finds."""
    problems = []
    if os.path.exists(project.journal_path):
        try:
            if not _is_sound(project.journal_path):
                repair(project)
            with closing(connect(project)) as connection, connection:
                connection.execute("BEGIN IMMEDIATE")
        except NewerJournalError as error:
            problems.append(str(error))
        except UNAVAILABLE as error:
            problems.append(
                f"The journal {project.journal_path} cannot be written ({error}); {len(spool.waiting(project))} "
                "entries wait in its spool. Free some space, mend its permissions, or end the process that locks it."
            )
    problems += [
        f"A damaged journal was set aside as {copy}. What could be read was rescued and recording goes on; "
        "delete that file to clear this notice."
        for copy in damaged_copies(project)
        if not copy.endswith("-wal")
    ]
    return problems


def _is_sound(path: str) -> bool:
    try:
        with closing(open_file(path)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def _replace(path: str, rescued: str) -> None:
    """Sets a copy of the damaged journal aside, and puts the rescued one in its place."""
    aside = _copy(path, f"{path}{DAMAGED}{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}")
    try:
        _remove(path + "-wal", path + "-shm")
        os.replace(rescued, path)
    except OSError:
        # Windows refuses while a server has the journal open, and every hook until then would leave another copy.
        if os.path.exists(path + "-wal") or not os.path.exists(aside + "-wal"):
            _remove(aside, aside + "-wal")
        raise


def _copy(path: str, copy: str) -> str:
    _remove(copy + "-wal", copy + "-shm")
    with suppress(FileNotFoundError):
        shutil.copyfile(path + "-wal", copy + "-wal")
    return shutil.copyfile(path, copy)


def _carry_over(damaged: str, target: sqlite3.Connection, scratch: str) -> None:
    """Copies the readable rows of the damaged journal into `target`.

    It reads a copy, with a new first page if its own is lost, so that the file set aside stays as it was.
    """
    tables = [table for (table,) in target.execute(_TABLES) if table not in _NOT_CARRIED]
    copy = _copy(damaged, os.path.join(scratch, "damaged"))
    if not _has_schema(copy):
        with open(_copy(damaged, copy), "r+b") as file:
            file.write(_first_page(scratch))
    if _has_schema(copy):
        with closing(sqlite3.connect(copy)) as source, target:
            source.text_factory = lambda data: data.decode(errors="replace")
            target.execute("BEGIN")
            for table in tables:
                _copy_table(table, source, target)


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


def _copy_table(table: str, source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    for names, row in _readable_rows(table, source):
        with suppress(sqlite3.IntegrityError, sqlite3.OperationalError):
            target.execute(f'INSERT INTO "{table}" ({names}) VALUES ({", ".join("?" * len(row))})', row)


def _readable_rows(table: str, source: sqlite3.Connection) -> Iterator[tuple[str, Any]]:
    """Yields the rows that can be read. After a bad page, it tries ever further ids until one leads to a good page."""
    last = gap = 0
    while gap < WIDEST_HOLE:
        try:
            # A cursor reads one row ahead, so the last row before a bad page has to be asked for alone.
            query = f'SELECT rowid, * FROM "{table}" WHERE rowid > ? LIMIT ?'
            cursor, found = source.execute(query, (last + max(0, gap - 1), 1 if gap else -1)), False
            names = ", ".join(["rowid", *(f'"{column[0]}"' for column in cursor.description[1:])])
            for row in cursor:
                if row[0] > last:
                    last, gap, found = row[0], 0, True
                    yield names, row
            if not found:
                return
        except sqlite3.DatabaseError:
            gap += 1 + gap // GAP_GROWTH


def _remove(*paths: str) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.remove(path)
