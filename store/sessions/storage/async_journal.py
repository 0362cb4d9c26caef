"""The journal for the server: the same `operations`, run over `aiosqlite`."""

import asyncio
import sqlite3
from collections.abc import Sequence
from functools import partial
from typing import Any

import aiosqlite

from store.project import Project
from store.sessions.storage.database import UNAVAILABLE, connect, file_identity, is_damage
from store.sessions.storage.journal import JournalError
from store.sessions.storage.operations import Operation, SqlStatement, T

_ROWS_PER_FETCH = 64


class AsyncJournal:
    """Opens its database at first use, and again when the file has been replaced. Must be closed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._connection: aiosqlite.Connection | None = None
        self._identity: int | None = None
        self._turn = asyncio.Lock()

    async def run(self, operation: Operation[T]) -> T:
        async with self._turn:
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

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    async def _execute(self, statement: SqlStatement) -> Sequence[Any]:
        try:
            rows = await self._rows(statement)
            if file_identity(self.project) == self._identity:
                return rows
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                await self.close()  # It may have been opened for reading only, on a disk that has room again.
                raise
        from store.sessions.storage.repair import repair

        await self.close()
        await asyncio.to_thread(repair, self.project)
        return await self._rows(statement)

    async def _rows(self, statement: SqlStatement) -> Sequence[Any]:
        connection = await self._connected()
        if statement[0].startswith("SELECT"):
            return list(await connection.execute_fetchall(*statement))
        return [()] * (await connection.execute(*statement)).rowcount

    async def _connected(self) -> aiosqlite.Connection:
        if self._connection is None:
            failures: list[BaseException] = []
            self._connection = await aiosqlite.Connection(partial(self._connect, failures), _ROWS_PER_FETCH)
            if failures:
                await self.close()
                raise failures[0]
            self._identity = file_identity(self.project)
        return self._connection

    def _connect(self, failures: list[BaseException]) -> sqlite3.Connection:
        """Raising here would leave the library's thread to report to a loop that may be closed by then."""
        try:
            return connect(self.project)
        except UNAVAILABLE as error:
            failures.append(error)
            return sqlite3.connect(":memory:")
