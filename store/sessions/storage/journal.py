"""The journal for hooks and commands: `operations` run over `sqlite3`, with damage mended on the way."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from store.errors import SidecarError
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.sessions.storage import operations
from store.sessions.storage.database import (
    BUSY_TIMEOUT_SECONDS,
    UNAVAILABLE,
    connect,
    file_identity,
    is_busy,
    is_damage,
)
from store.sessions.storage.entries import Entry
from store.sessions.storage.operations import Operation, SessionInfo, SqlStatement, T


class JournalError(SidecarError):
    """The journal cannot be used at the moment."""

    def __init__(self, project: Project, cause: BaseException) -> None:
        advice = f"The journal {project.journal_path} cannot be used ({cause}). Run `sidecar doctor`."
        super().__init__(str(cause) if isinstance(cause, SidecarError) else advice)


class Journal:
    """Opens its database at first use. Appending does not fail for a locked, damaged or newer one: it spools."""

    def __init__(self, project: Project, busy_timeout: float = BUSY_TIMEOUT_SECONDS) -> None:
        self.project = project
        self._busy_timeout = busy_timeout
        self._connection: sqlite3.Connection | None = None
        self._identity: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def append(self, entry: Entry) -> bool:
        """Whether the entry was new."""
        return self.run(operations.append(self.project, entry))

    def session(self, key: SessionKey) -> Session:
        return self.run(operations.load(self.project, key)).session

    def sessions(self) -> list[SessionInfo]:
        """The most recently active first."""
        self._drain_spool()
        return self.run(operations.sessions())

    def entries(self, key: SessionKey) -> list[Entry]:
        self._drain_spool()
        return self.run(operations.entries(key))

    def mark(self, key: SessionKey, name: str) -> Any:
        """A JSON value kept beside a session, such as how far its transcript has been read. None until it is set."""
        return self.run(operations.mark(key, name))

    def set_mark(self, key: SessionKey, name: str, value: object) -> None:
        self.run(operations.set_mark(key, name, value))

    @property
    def connection(self) -> sqlite3.Connection:
        """For the other tables of this database. Each statement commits itself."""
        self.run(_touch())
        return self._connected()

    def run(self, operation: Operation[T]) -> T:
        try:
            statement = next(operation)
            while True:
                try:
                    rows = self._execute(statement)
                except UNAVAILABLE as error:
                    statement = operation.throw(error)
                else:
                    statement = operation.send(rows)
        except StopIteration as finished:
            result: T = finished.value
            return result
        except UNAVAILABLE as error:
            raise JournalError(self.project, error) from error

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _execute(self, statement: SqlStatement) -> Sequence[Any]:
        try:
            rows = self._rows(statement)
            if file_identity(self.project) == self._identity:
                return rows
        except sqlite3.DatabaseError as error:
            if is_busy(error):  # It has been waited for once, and the agent is waiting for us.
                self._busy_timeout = 0
                self.close()
            if not is_damage(error):
                raise
        from store.sessions.storage.repair import repair

        self.close()
        repair(self.project)
        return self._rows(statement)

    def _rows(self, statement: SqlStatement) -> Sequence[Any]:
        cursor = self._connected().execute(*statement)
        return cursor.fetchall() if cursor.description else [()] * cursor.rowcount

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
