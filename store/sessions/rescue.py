"""Setting a damaged journal aside and carrying over every row that can still be read; and saying that it happened."""

import glob
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from filelock import FileLock

from store.project import Project
from store.sessions import spool
from store.sessions.database import PATIENCE_SECONDS, UNAVAILABLE, connect, is_damage, open_file, replacement_path
from store.sessions.schema import NewerJournalError

DAMAGED = ".damaged-"
# How many row ids to try past a bad page before taking the rest of a table for lost: dozens of pages' worth.
WIDEST_HOLE = 2000
# Derived from the entries: a checkpoint would hide their loss, and a trigger brings the sessions back.
_NOT_CARRIED = ("checkpoints", "sessions")
_PAGE_COUNT_FIELD = slice(28, 32)


def mend(project: Project) -> None:
    """Raises `TimeoutError` while another process is at it."""
    path, rescued = project.journal_path, replacement_path(project)
    with FileLock(path + ".lock", timeout=PATIENCE_SECONDS):
        if _is_sound(path):
            return
        _remove(rescued, rescued + "-wal", rescued + "-shm")
        try:
            with closing(open_file(rescued)) as target:
                _carry_over(_set_aside(path), target)
            _remove(path + "-wal", path + "-shm")
            os.replace(rescued, path)
        finally:
            _remove(rescued)


def damaged_copies(project: Project) -> list[str]:
    return sorted(glob.glob(glob.escape(project.journal_path + DAMAGED) + "*"))


def journal_problems(project: Project) -> list[str]:
    """What the user should know about the journal, each with its remedy. Mends damage that it finds."""
    problems = []
    if os.path.exists(project.journal_path):
        try:
            if not _is_sound(project.journal_path):
                mend(project)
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


def _set_aside(path: str) -> str:
    copy = f"{path}{DAMAGED}{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
    shutil.copyfile(path, copy)
    with suppress(FileNotFoundError):
        shutil.copyfile(path + "-wal", copy + "-wal")
    return copy


def _carry_over(damaged: str, target: sqlite3.Connection) -> None:
    """Reads scratch copies, as found and with a new first page, so that the file set aside stays as it was."""
    tables = target.execute(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    ).fetchall()
    with tempfile.TemporaryDirectory(dir=os.path.dirname(damaged)) as folder, target:
        target.execute("BEGIN")
        for number, head in enumerate((b"", _first_page(folder))):
            scratch = shutil.copyfile(damaged, os.path.join(folder, str(number)))
            with suppress(FileNotFoundError):
                shutil.copyfile(damaged + "-wal", scratch + "-wal")
            with open(scratch, "r+b") as file:
                file.write(head)
            with closing(sqlite3.connect(scratch)) as source:
                source.text_factory = lambda data: data.decode(errors="replace")
                for (table,) in tables:
                    if table not in _NOT_CARRIED:
                        _copy_table(table, source, target)


def _first_page(folder: str) -> bytes:
    """A new journal's header and schema. Its tables start on the same pages as those of the damaged one."""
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
    """One row at a time: a cursor reads ahead, and would lose the last good row before a bad page."""
    last = misses = 0
    while misses < WIDEST_HOLE:
        try:
            cursor = source.execute(f'SELECT rowid, * FROM "{table}" WHERE rowid > ? LIMIT 1', (last + misses,))
            row = cursor.fetchone()
        except (sqlite3.DatabaseError, OverflowError):
            misses += 1
            continue
        if row is None or row[0] <= last:
            return
        last, misses = row[0], 0
        yield ", ".join(["rowid", *(f'"{column[0]}"' for column in cursor.description[1:])]), row


def _remove(*paths: str) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.remove(path)
