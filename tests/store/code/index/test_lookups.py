import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.code.db.schema import INDEX_TABLES
from store.code.index import lookups
from store.code.index.lookups import Lookups, hashes

KEYS = st.sets(st.sampled_from("abcde"), max_size=4)


@given(st.lists(st.tuples(st.integers(1, 6), KEYS, KEYS), max_size=20))
def test_the_lists_in_memory_find_what_the_table_holds_after_any_writes(steps):
    with closing(sqlite3.connect(":memory:")) as connection, pytest.MonkeyPatch.context() as patch:
        patch.setattr(lookups, "MOST_REWRITTEN", 3)
        patch.setattr(lookups, "FEW_KEYS", 2)
        connection.executescript(INDEX_TABLES)
        kept, truth = Lookups(connection), {}
        for file_id, looked_up, changed in steps:
            truth[file_id], packed = looked_up, hashes(looked_up).tobytes()
            connection.execute("INSERT OR REPLACE INTO depends VALUES (?, ?)", (file_id, packed))
            kept.note(file_id, packed)
            assert kept.files_with(changed) == {file_id for file_id, keys in truth.items() if keys & changed}
