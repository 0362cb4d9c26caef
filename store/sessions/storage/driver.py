"""Runs an operation against the journal, and decides for both drivers what follows an error or damage.

It is written once, as coroutines. `AsyncJournal` awaits them. The steps of `Journal` never suspend, so it finishes them
without an event loop, and hooks need not import `asyncio`.
"""

from collections.abc import Sequence
from typing import Any

from store.errors import SidecarError
from store.project import Project
from store.sessions.storage.database import UNAVAILABLE, file_identity, is_damage
from store.sessions.storage.operations import Operation, SqlStatement, T
from store.sqlite import sqlite3


class JournalError(SidecarError):
    """The journal cannot be used at the moment."""

    def __init__(self, project: Project, cause: BaseException) -> None:
        advice = f"The journal {project.journal_path} cannot be used ({cause}). Run `sidecar doctor`."
        super().__init__(str(cause) if isinstance(cause, SidecarError) else advice)


class Driver:
    """Holds the handling of errors. A subclass says how to fetch rows, disconnect and wait for a repair."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._identity: int | None = None
        """The file that the connection was opened on. A subclass sets it when it connects."""

    async def _drive(self, operation: Operation[T]) -> T:
        """Runs the operation to its end. It may handle a failed statement itself, or else `JournalError` is raised."""
        try:
            statement = next(operation)
            while True:
                try:
                    rows = await self._execute(statement)
                except UNAVAILABLE as error:
                    statement = operation.throw(error)
                else:
                    statement = operation.send(rows)
        except StopIteration as finished:
            result: T = finished.value
            return result
        except UNAVAILABLE as error:
            raise JournalError(self.project, error) from error

    async def _execute(self, statement: SqlStatement) -> Sequence[Any]:
        """Runs one statement. If the file is damaged or has been replaced, runs it once more on a sound one."""
        try:
            rows = await self._fetch(statement)
            if file_identity(self.project) == self._identity:
                return rows
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                # The connection may hold a transaction, or be read-only on a disk that has room again.
                await self._disconnect()
                raise
        await self._disconnect()
        await self._await_repair()
        return await self._fetch(statement)

    def _repair(self) -> None:
        from store.sessions.storage.repair import repair  # Damage is rare, and a hook pays for each import.

        repair(self.project)

    async def _fetch(self, statement: SqlStatement) -> Sequence[Any]:
        """Returns the statement's rows, or an empty row for each that it changed. Connects first if need be."""
        raise NotImplementedError

    async def _disconnect(self) -> None:
        raise NotImplementedError

    async def _await_repair(self) -> None:
        """Calls `_repair`, which blocks, in whichever thread may block."""
        raise NotImplementedError
