import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from store.code.model.graph import Parameter
from store.project import find_project
from store.sessions.events import (
    Compacted,
    Edited,
    Hinted,
    Misfit,
    Planned,
    Prompted,
    Read,
    Reshaped,
    SessionKey,
    SymbolChange,
    Todo,
)
from store.sessions.schema import MIGRATIONS
from store.sessions.session import Session
from store.sessions.storage import operations, spool
from store.sessions.storage.database import connect, migrate
from store.sessions.storage.entries import Entry, decode_events, to_row
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.storage.repair import damaged_copies, journal_problems

KEY = SessionKey("s1")
PAGE = 4096


@pytest.fixture
def project(tmp_path):
    return find_project(str(tmp_path))


@pytest.fixture
def journal(project):
    with Journal(project, busy_timeout=0) as journal:
        yield journal


def reading(number, **fields):
    return Entry(KEY, [Read(f"folder/file{number}.py")], float(number), **fields)


def paths(journal):
    return [event.path for entry in journal.entries(KEY) for event in entry.events]


def filled(project, count):
    with Journal(project) as journal:
        for number in range(count):
            journal.append(reading(number))
        return paths(journal)


def locking(project):
    connection = sqlite3.connect(project.journal_path, isolation_level=None)
    connection.execute("BEGIN IMMEDIATE")
    return closing(connection)


def test_events_come_back_as_the_records_that_went_in(journal):
    events = [
        Compacted(),
        Read("caf\udce9.py", (1, 2)),
        Edited("a.py", symbols=(SymbolChange("f", "added"),)),
        Planned((Todo("1", "x", "pending"),), True),
        Reshaped("a.py", "f", ((Parameter("x", "either", True),),), misfits=(Misfit("b.py", 1, "why", 2, "d"),)),
    ]
    journal.append(Entry(KEY, events, 1.0))
    assert repr(journal.entries(KEY)[0].events) == repr(events)


def test_events_and_fields_of_a_later_release_are_passed_over():
    assert decode_events('[["Dreamt", 1], ["Prompted", "hi", false, "more"]]') == [Prompted("hi")]


def test_an_origin_is_appended_once_whether_a_hook_or_a_transcript_brings_it(journal):
    tries = [("call", "aa"), ("call", "aa"), ("call", ""), ("late", ""), ("late", "bb"), ("call", "cc")]
    added = [journal.append(reading(1, origin=origin, fingerprint=fingerprint)) for origin, fingerprint in tries]
    assert added == [True, False, False, True, False, True]


def test_a_session_from_its_checkpoint_equals_one_folded_from_the_start(journal):
    whole = Session()
    for number in range(3 * operations.CHECKPOINT_EVERY):
        journal.append(reading(number))
        whole.apply_all(reading(number).events)
        assert journal.session(KEY).snapshot() == whole.snapshot()
    assert journal.connection.execute("SELECT entry FROM checkpoints").fetchall() == [(number + 1,)]
    journal.connection.execute("UPDATE checkpoints SET state = '{}'")
    assert journal.session(KEY).snapshot() == whole.snapshot()


def test_of_two_parallel_hooks_only_one_gives_a_hint(journal, project):
    def give(key, *files):
        entry = Entry(KEY, [Hinted("related", key, "text", files)], 1.0)
        return len(journal.run(operations.append_new_hints(project, entry, seen=0)))

    assert [give("a", "x.py"), give("a"), give("b", "x.py", "y.py"), give("c", "z.py")] == [1, 0, 0, 1]


def test_under_a_held_lock_entries_are_spooled_read_and_then_taken_in_in_order(journal, project):
    journal.append(reading(0))
    with locking(project):
        journal.append(reading(1, origin="call"))
        journal.append(reading(1, origin="call"))
        assert journal.session(KEY).now.step == 2
    journal.append(reading(2))
    assert paths(journal) == [f"folder/file{number}.py" for number in range(3)]
    assert spool.waiting(project) == []


def test_a_spooled_entry_that_was_taken_in_just_before_a_crash_counts_once(journal, project):
    row = to_row(reading(1))
    for _ in range(2):
        spool.put(project, row)
        assert journal.session(KEY).now.step == 1
        assert len(paths(journal)) == 1


def test_a_full_database_loses_nothing(journal, project, monkeypatch):
    def connect_without_room(*arguments):
        connection = connect(*arguments)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr("store.sessions.storage.journal.connect", connect_without_room)
        for number in range(100):
            journal.append(reading(number))
    assert spool.waiting(project)
    journal.close()
    assert len(paths(journal)) == 100


@pytest.mark.parametrize(
    ("damage", "least_rescued"),
    [
        (lambda data: b"junk" * 25 + data[100:], 400),
        (lambda data: bytes(PAGE) + data[PAGE:], 400),
        (lambda data: data[: -3 * PAGE], 300),
        (lambda data: data[: -3 * PAGE] + b"\xff" * (3 * PAGE), 300),
        (lambda data: b"not a database at all" * 100, 0),
    ],
    ids=["header", "first page", "cut short", "last pages", "all of it"],
)  # fmt: skip
def test_a_damaged_journal_is_set_aside_and_rescued_and_recording_goes_on(project, damage, least_rescued):
    before = filled(project, 400)
    file = Path(project.journal_path)
    file.write_bytes(damaged := damage(file.read_bytes()))
    with Journal(project) as journal:
        journal.append(reading(1000))
        *rescued, latest = paths(journal)
        assert journal.session(KEY).now.step == len(rescued) + 1
    assert latest == "folder/file1000.py"
    assert len(rescued) >= least_rescued
    assert rescued == [path for path in before if path in rescued]
    [copy], [problem] = damaged_copies(project), journal_problems(project)
    assert Path(copy).read_bytes() == damaged
    assert f"set aside as {copy}" in problem


def test_entries_past_a_bad_page_are_rescued(project):
    before = filled(project, 400)
    file = Path(project.journal_path)
    data = bytearray(file.read_bytes())
    start = data.index(b"file200.py") // PAGE * PAGE
    data[start : start + PAGE] = b"\xff" * PAGE
    file.write_bytes(data)
    [problem] = journal_problems(project)
    with Journal(project) as journal:
        rescued = paths(journal)
    assert f"{400 - len(rescued)} of its entries could not be read" in problem and "delete" not in problem
    assert (rescued[0], rescued[-1]) == (before[0], before[-1])
    assert 330 < len(rescued) < 400


def without_root(project, table):
    with closing(sqlite3.connect(project.journal_path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    with open(project.journal_path, "r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)


def test_every_entry_is_rescued_when_only_the_root_of_their_table_is_damaged_and_erased_ones_stay_erased(project):
    before = filled(project, 400)
    with Journal(project) as journal:
        journal.append(Entry(KEY, [Read(long_path := "/".join(["folder"] * 2000))], 400.0))
        for number in range(100):
            journal.append(reading(number)._replace(key=SessionKey("erased")))
    with closing(connect(project)) as connection:
        connection.execute("DELETE FROM entries WHERE session_id = 'erased'")
    without_root(project, "entries")
    [problem] = journal_problems(project)
    assert "Every entry and note was rescued" in problem
    with Journal(project) as journal:
        assert paths(journal) == [*before, long_path]
        assert [info.key for info in journal.sessions()] == [KEY]


def test_notes_are_rescued_from_under_a_damaged_root_and_the_copy_is_kept_since_they_cannot_be_counted(project):
    filled(project, 50)
    texts = [f"Note {number}: {'words ' * 30}" for number in range(100)]
    with closing(connect(project)) as connection:
        connection.executemany("INSERT INTO notes (kind, text) VALUES ('lesson', ?)", zip(texts))
    without_root(project, "notes")
    [problem] = journal_problems(project)
    assert "may be missing" in problem and "delete" not in problem
    with closing(connect(project)) as connection:
        assert [text for (text,) in connection.execute("SELECT text FROM notes ORDER BY id")] == texts


def test_a_newer_journal_is_left_untouched_and_entries_wait_for_the_upgrade(project):
    filled(project, 1)
    with closing(sqlite3.connect(project.journal_path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = Path(project.journal_path).read_bytes()
    with Journal(project) as journal:
        journal.append(reading(1))
        with pytest.raises(JournalError, match=r"newer Session Sidecar .* Upgrade"):
            journal.session(KEY)
    assert "newer Session Sidecar" in journal_problems(project)[0]
    assert Path(project.journal_path).read_bytes() == before
    assert len(spool.waiting(project)) == 1


def test_a_journal_of_the_first_version_is_migrated_with_its_entries(project):
    project.make_dirs()
    with closing(sqlite3.connect(project.journal_path, isolation_level=None)) as connection:
        migrate(connection, "", MIGRATIONS[:1])
        row = to_row(reading(1))
        connection.execute(f"INSERT INTO entries ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
    with Journal(project) as journal:
        assert paths(journal) == ["folder/file1.py"]
        assert journal.connection.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)


def test_a_migration_that_fails_changes_nothing(journal):
    with pytest.raises(sqlite3.OperationalError):
        migrate(journal.connection, "", (*MIGRATIONS, ("DROP TABLE entries", "NONSENSE")))
    assert journal.append(reading(1))
    assert paths(journal) == ["folder/file1.py"]


@pytest.mark.parametrize("overtaken", [False, True])
def test_a_session_is_checkpointed_from_memory_only_if_it_is_what_the_journal_holds(project, overtaken):
    filled(project, 2)
    with Journal(project) as journal:
        folded = journal.run(operations.load(project, KEY))
        for number in (7, 8) if overtaken else (8,):
            journal.append(reading(number))
        folded.session.apply_all(reading(8).events)
        journal.run(operations.checkpoint(project, KEY, folded, reading(8).events))
        saved = journal.connection.execute("SELECT count(*) FROM checkpoints").fetchone()[0]
        assert (saved, len(journal.session(KEY).files.opened)) == ((0, 4) if overtaken else (1, 3))
