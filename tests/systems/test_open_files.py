"""Windows neither deletes nor replaces a file that is open."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from sidecar.state import logs
from sidecar.state.failures import log_failure
from store.code.db import removal
from store.code.db.schema import damage_marker
from store.code.live import index as live
from store.errors import SidecarError
from store.sessions.events import Read, SessionKey
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from store.sessions.storage.repair import damaged_copies
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project
from tests.support.systems import keep_open_files
from tests.support.waiting import until


@pytest.fixture
def project(tmp_path, monkeypatch):
    keep_open_files(monkeypatch)
    return make_project(tmp_path, "--- a.py\ndef first(): pass\n")


@pytest.mark.parametrize("rebuilder", ["the server", "a command"])
def test_a_damaged_index_is_replaced_while_a_server_has_it_open(project, monkeypatch, rebuilder):
    monkeypatch.setattr(live, "OPEN_FILES_STAY", True)
    monkeypatch.setattr(removal, "PATIENCE_SECONDS", 60)
    with closing(live.LiveIndex(project)) as index:
        index.start()
        until(lambda: index.fresh().symbol("a.py", "first") and index.progress is None)
        identity = index.fresh().meta("identity")
        Path(damage_marker(project.index_path)).touch()
        if rebuilder == "a command":
            refresh(project)
        assert index.fresh().meta("identity") not in (identity, None)
        assert index.fresh().symbol("a.py", "first")
    assert not removal.is_removal_waiting(project.cache_dir)


def test_a_program_that_keeps_the_index_open_is_named_as_the_cause(project, monkeypatch):
    monkeypatch.setattr(removal, "PATIENCE_SECONDS", 0.1)
    refresh(project)
    Path(damage_marker(project.index_path)).touch()
    with closing(sqlite3.connect(project.index_path)) as other:
        other.execute("SELECT * FROM meta")
        with pytest.raises(SidecarError, match="another program has it open") as raised:
            refresh(project)
    assert "space" not in str(raised.value)
    assert refresh(project).parsed == 1


def test_a_damaged_journal_that_is_open_is_set_aside_once_and_no_event_is_lost(project):
    def record(path):
        with Journal(project) as journal:
            journal.append(Entry(SessionKey("s1"), [Read(path)], time.time()))

    record("first.py")
    file = Path(project.journal_path)
    file.write_bytes(b"\xaa" * 100 + file.read_bytes()[100:])
    with file.open("rb"):
        record("second.py")
        assert damaged_copies(project) == []
    record("third.py")
    assert len(damaged_copies(project)) == 1
    assert [event.path for event in Claude(project).events()] == ["first.py", "second.py", "third.py"]


def test_a_full_log_that_is_open_loses_no_line(project, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 10)
    log_failure(project.home, "first", stderr=False)
    with open(logs.log_path(project.home), "rb") as log:
        log_failure(project.home, "second", stderr=False)
        assert b"second" in log.read()
