"""Both drivers handle errors and damage alike, so each test runs against both."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from store.project import find_project
from store.sessions.events import Read, SessionKey
from store.sessions.storage import operations, spool
from store.sessions.storage.async_journal import AsyncJournal
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.storage.repair import damaged_copies
from tests.support.systems import removes_open_files

pytestmark = pytest.mark.anyio

KEY = SessionKey("s1")


@pytest.fixture
def project(tmp_path):
    project = find_project(str(tmp_path))
    with Journal(project) as journal:
        journal.append(reading("first.py"))
    return project


@pytest.fixture(params=["sqlite3", "aiosqlite"])
async def run(request, project):
    async def run_at_once(operation):
        return journal.run(operation)

    with Journal(project) as journal:
        server = AsyncJournal(project)
        yield run_at_once if request.param == "sqlite3" else server.run
        await server.close()


def reading(path):
    return Entry(KEY, [Read(path)], 1.0)


def statement(sql):
    return (yield sql, {})


async def paths(run):
    return [event.path for entry in await run(operations.entries(KEY)) for event in entry.events]


async def test_a_damaged_journal_is_repaired_and_takes_the_entry_itself(run, project):
    file = Path(project.journal_path)
    file.write_bytes(b"junk" * 25 + file.read_bytes()[100:])
    assert await run(operations.append(project, reading("second.py")))
    assert await paths(run) == ["first.py", "second.py"]
    assert (len(damaged_copies(project)), spool.waiting(project)) == (1, [])


@removes_open_files
async def test_an_open_connection_moves_to_the_journal_that_replaced_its_own(run, project):
    await paths(run)
    for suffix in ("", "-wal", "-shm"):
        os.replace(project.journal_path + suffix, f"{project.journal_path}.old{suffix}")
    with Journal(project) as other:
        other.append(reading("new.py"))
    await run(operations.append(project, reading("later.py")))
    with Journal(project) as other:
        assert [entry.events for entry in other.entries(KEY)] == [[Read("new.py")], [Read("later.py")]]
    assert damaged_copies(project) == []


async def test_a_locked_journal_spools_the_entry_and_is_not_taken_for_damaged(run, project):
    with closing(sqlite3.connect(project.journal_path, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert await run(operations.append(project, reading("second.py")))
    assert (len(spool.waiting(project)), damaged_copies(project)) == (1, [])
    await run(operations.append(project, reading("third.py")))
    assert await paths(run) == ["first.py", "second.py", "third.py"]


async def test_a_connection_that_could_not_write_is_opened_again(run, project):
    await run(statement("PRAGMA query_only = ON"))
    await run(operations.append(project, reading("second.py")))
    assert len(spool.waiting(project)) == 1
    await run(operations.append(project, reading("third.py")))
    assert await paths(run) == ["first.py", "second.py", "third.py"]


async def test_an_error_that_the_operation_does_not_handle_names_the_journal_and_the_next_step(run, project):
    with pytest.raises(JournalError, match=r"journal\.db cannot be used \(no such table: absent\)\. Run `sidecar doc"):
        await run(statement("SELECT * FROM absent"))
    assert await paths(run) == ["first.py"]


async def test_a_newer_journal_is_refused_with_its_own_advice(run, project):
    with closing(sqlite3.connect(project.journal_path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(JournalError, match=r"^The journal \S+ was written by a newer .* spool\.$"):
        await paths(run)


async def test_a_write_gives_what_it_returns_or_an_empty_row_for_each_change(run):
    assert await run(statement("UPDATE entries SET at = 2 RETURNING at")) == [(2,)]
    assert await run(statement("UPDATE entries SET at = 3")) == [()]
    assert await run(statement("UPDATE entries SET at = 4 WHERE false")) == []


async def test_a_statement_on_a_sound_journal_runs_once(run):
    await run(statement("UPDATE entries SET at = at + 1"))
    assert await run(statement("SELECT at FROM entries")) == [(2,)]
