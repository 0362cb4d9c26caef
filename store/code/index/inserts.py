"""Inserts many rows with few statements, since running one costs SQLite about as much as storing a row."""

import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import chain

ROWS_AT_ONCE = (48, 8, 1)
"""Few sizes, so that their statements stay prepared. The widest table stays below the 999 values of an old SQLite."""


def insert_rows(connection: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]) -> None:
    start = 0
    for size in ROWS_AT_ONCE:
        while len(rows) - start >= size:
            values = list(chain.from_iterable(rows[start : start + size]))
            connection.execute(_statement(table, len(rows[0]), size), values)
            start += size


@cache
def _statement(table: str, columns: int, rows: int) -> str:
    row = f"({', '.join('?' * columns)})"
    return f"INSERT INTO {table} VALUES {', '.join([row] * rows)}"
