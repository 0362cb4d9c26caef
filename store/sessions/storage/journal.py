"""Runs the journal's operations over `sqlite3`, for hooks and commands."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.sessions.storage import operations
from store.sessions.storage.database import (
    BUSY_TIMEOUT_SECONDS,
    connect,
    file_identity,
    is_busy,
)
from store.sessions.storage.driver import Driver, JournalError
from store.sessions.storage.entries import Entry
from store.sessions.storage.operations import Operation, SessionInfo, SqlStatement, T
from store.sqlite import sqlite3

__all__ = ["Journal", "JournalError"]


class Journal(Driver):
    """Gives a hook or a command the journal, and connects at first use.

    Appending does not fail when the database is locked, damaged or newer: the entry goes to the spool.
    """

    def __init__(self, project: Project, busy_timeout: float = BUSY_TIMEOUT_SECONDS) -> None:
        super().__init__(project)
        self._busy_timeout = busy_timeout
        self._connection: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def append(self, entry: Entry) -> bool:
        """Records an entry, and returns whether it was new."""
        return self.run(operations.append(self.project, entry))

    def session(self, key: SessionKey) -> Session:
        return self.run(operations.load(self.project, key)).session

    def sessions(self) -> list[SessionInfo]:
        """Returns all sessions, the most recently active first."""
        self._drain_spool()
        return self.run(operations.sessions())

    def entries(self, key: SessionKey) -> list[Entry]:
        self._drain_spool()
        return self.run(operations.entries(key))

    def mark(self, key: SessionKey, name: str) -> Any:
        """Returns a JSON value kept beside a session, such as how far its transcript was read, or None if unset."""
        return self.run(operations.mark(key, name))

    def set_mark(self, key: SessionKey, name: str, value: object) -> None:
        self.run(operations.set_mark(key, name, value))

    @property
    def connection(self) -> sqlite3.Connection:
        """Returns the open connection, on which each statement commits itself."""
        self.run(_touch())
        return self._connected()

    def run(self, operation: Operation[T]) -> T:
        """Runs an operation and returns its result. Raises `JournalError` if the journal cannot be used."""
        try:
            self._drive(operation).send(None)
        except StopIteration as finished:
            result: T = finished.value
            return result
        raise AssertionError("A step of the synchronous journal suspended.")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    async def _fetch(self, statement: SqlStatement) -> Sequence[Any]:
        try:
            cursor = self._connected().execute(*statement)
        except sqlite3.OperationalError as error:
            if is_busy(error):  # The lock has been waited for once, and the agent is waiting for us.
                self._busy_timeout = 0
            raise
        return cursor.fetchall() if cursor.description else [()] * cursor.rowcount

    async def _disconnect(self) -> None:
        self.close()

    async def _await_repair(self) -> None:
        self._repair()

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = connect(self.project, self._busy_timeout)
            self._identity = file_identity(self.project)
        return self._connection

    def _drain_spool(self) -> None:
        with suppress(JournalError):
            self.run(operations.drain_spool(self.project))


def _touch() -> Operation[None]:
    yield "SELECT 1 FROM sessions LIMIT 1", {}
