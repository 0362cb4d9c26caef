"""Runs the journal's operations over `aiosqlite`, for the server."""

import asyncio
import sqlite3
from collections.abc import Sequence
from functools import partial
from typing import Any

import aiosqlite

from store.project import Project
from store.sessions.storage.database import UNAVAILABLE, connect, file_identity
from store.sessions.storage.driver import Driver
from store.sessions.storage.operations import Operation, SqlStatement, T

_ROWS_PER_FETCH = 64


class AsyncJournal(Driver):
    """Gives the server the journal. It connects at first use and after a repair, and must be closed."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._connection: aiosqlite.Connection | None = None
        self._lock = asyncio.Lock()

    async def run(self, operation: Operation[T]) -> T:
        """Runs one operation at a time and returns its result. Raises `JournalError` if the journal cannot be used."""
        async with self._lock:
            return await self._drive(operation)

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    async def _fetch(self, statement: SqlStatement) -> Sequence[Any]:
        connection = await self._connected()
        if statement[0].startswith("SELECT"):  # This takes one trip to the connection's thread instead of two.
            return list(await connection.execute_fetchall(*statement))
        cursor = await connection.execute(*statement)
        return list(await cursor.fetchall()) if cursor.description else [()] * cursor.rowcount

    async def _disconnect(self) -> None:
        await self.close()

    async def _await_repair(self) -> None:
        await asyncio.to_thread(self._repair)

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
        """Connects in the library's thread, and hands a failure back in `failures`.

        Raising here would leave that thread to report to a loop that may be closed by then.
        """
        try:
            return connect(self.project)
        except UNAVAILABLE as error:
            failures.append(error)
            return sqlite3.connect(":memory:")
