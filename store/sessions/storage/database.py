"""Opens and migrates the journal's file, and tells its errors apart. It knows nothing of what the tables mean."""

import os
import time
from collections.abc import Sequence

from store.errors import SidecarError
from store.project import Project
from store.sessions.schema import MIGRATIONS
from store.sqlite import sqlite3

# A write takes about a millisecond, so a lock held for longer than this is stuck, and the spool is quicker.
BUSY_TIMEOUT_SECONDS = 0.5
_RETRY_SECONDS = 0.01
_PRIMARY_CODE = 0xFF
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


class NewerJournalError(SidecarError):
    """The journal was written by a later release."""


UNAVAILABLE = (sqlite3.DatabaseError, NewerJournalError, OSError)
"""What a locked, full, read-only, damaged or newer journal raises."""


def connect(project: Project, busy_timeout: float = BUSY_TIMEOUT_SECONDS) -> sqlite3.Connection:
    """Returns a connection to the migrated journal, on which each statement commits itself."""
    if not os.path.exists(project.journal_path):
        project.make_dirs()
    give_up = time.monotonic() + busy_timeout
    while True:
        try:
            return open_file(project.journal_path, busy_timeout)
        except sqlite3.OperationalError as error:
            if _code(error) in _UNWRITABLE and _is_at_rest(project):
                return sqlite3.connect(f"{_uri(project.journal_path)}?immutable=1", uri=True, isolation_level=None)
            # Switching a new file to WAL does not wait for other first comers by itself.
            if not is_busy(error) or time.monotonic() > give_up:
                raise
            time.sleep(_RETRY_SECONDS)


def open_file(path: str, busy_timeout: float = BUSY_TIMEOUT_SECONDS) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=busy_timeout, isolation_level=None)
    try:
        migrate(connection, path)
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    except UNAVAILABLE:
        connection.close()
        raise
    return connection


def migrate(connection: sqlite3.Connection, path: str, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
    """Takes the missing steps in one transaction. A database that a newer version wrote is not touched."""
    if _version(connection, path, migrations) == len(migrations):
        return
    connection.execute("PRAGMA journal_mode = WAL")
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for step in migrations[_version(connection, path, migrations) :]:
            for statement in step:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(migrations)}")


def is_busy(error: BaseException) -> bool:
    return _code(error) == sqlite3.SQLITE_BUSY


def is_damage(error: BaseException) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def replacement_path(project: Project) -> str:
    """Returns the path at which a repaired journal is built before it takes the damaged one's place."""
    return project.journal_path + ".rescued"


def file_identity(project: Project) -> int | None:
    """Returns a number that changes when the journal's file is replaced, or None during a repair.

    An open connection does not notice that its file has been replaced.
    """
    try:
        return None if os.path.exists(replacement_path(project)) else os.stat(project.journal_path).st_ino
    except OSError:
        return None


def _version(connection: sqlite3.Connection, path: str, migrations: Sequence[Sequence[str]]) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise NewerJournalError(
            f"The journal {path} was written by a newer Session Sidecar (schema {version}; this one knows "
            f"{len(migrations)}) and is left untouched. Upgrade session-sidecar; new events wait in its spool."
        )
    return version


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE


def _is_at_rest(project: Project) -> bool:
    """Tells whether the file alone holds everything, so that it can be read from a disk that allows no lock file."""
    log = project.journal_path + "-wal"
    return os.path.isfile(project.journal_path) and not (os.path.exists(log) and os.path.getsize(log))


def _uri(path: str) -> str:
    from pathlib import Path

    return Path(path).as_uri()
