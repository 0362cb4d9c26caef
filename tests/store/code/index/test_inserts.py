import sqlite3
from contextlib import closing

import pytest

from store.code.index.inserts import insert_rows


@pytest.mark.parametrize("count", [0, 1, 7, 8, 48, 57, 200])
def test_every_row_is_inserted_once_and_in_order(count):
    rows = [(number, f"name{number}") for number in range(count)]
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE things(number, name)")
        insert_rows(connection, "things", rows)
        assert connection.execute("SELECT * FROM things").fetchall() == rows
