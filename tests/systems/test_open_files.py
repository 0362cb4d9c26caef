"""Windows neither deletes nor replaces a file that is open."""

import gc
import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from sidecar.server import toolbox
from sidecar.state import logs
from sidecar.state.failures import log_failure
from store.code.db import removal
from store.code.db.schema import damage_marker
from store.code.live import index as live
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.memory.erasing import erase_project
from store.sessions.events import Read, SessionKey
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from store.sessions.storage.repair import damaged_copies
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project
from tests.support.systems import keep_open_files
from tests.support.tools import served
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


def test_a_reader_that_cannot_open_the_index_does_not_keep_it_from_being_replaced(project, request):
    refresh(project)
    Path(project.index_path).write_bytes(b"x" * 9000)
    gc.disable()
    request.addfinalizer(gc.enable)
    assert open_index(project).meta("identity") is None
    removal.remove_database(project.index_path)
    assert not Path(project.index_path).exists()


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


@pytest.mark.anyio
async def test_a_project_can_be_erased_between_the_calls_of_a_server(project, monkeypatch):
    for module in (live, toolbox):
        monkeypatch.setattr(module, "OPEN_FILES_STAY", True)
    monkeypatch.setattr(removal, "PATIENCE_SECONDS", 60)
    refresh(project)
    agent = Claude(project)
    agent.prompt("Prices are in cents.")

    def is_erased():
        with suppress(SidecarError):
            return erase_project(project)

    async with served(project) as call:
        assert "Prices are in cents." in await call("get_session_summary", agent.announce("get_session_summary"))
        until(is_erased)  # The server's worker closes its connection just after the answer.
        assert "Prices are in cents." not in await call("get_session_summary")


@pytest.mark.anyio
async def test_the_lock_of_a_server_without_hooks_does_not_stop_the_erasing(project, monkeypatch):
    for module in (live, toolbox):
        monkeypatch.setattr(module, "OPEN_FILES_STAY", True)
    monkeypatch.setattr(removal, "PATIENCE_SECONDS", 60)
    refresh(project)
    unlink = os.unlink

    def unless_held(path, **options):
        if Path(path).name.startswith("server-"):
            raise PermissionError(13, "The file is being used by another process", path)
        unlink(path, **options)

    def is_erased():
        with suppress(SidecarError):
            return erase_project(project)

    async with served(project) as call:
        await call("remember", text="Prices are in cents.")
        monkeypatch.setattr(os, "unlink", unless_held)
        until(is_erased)
        assert list(Path(project.cache_dir).glob("server-*.lock"))
        assert not Path(project.journal_path).exists()


def test_a_full_log_that_is_open_loses_no_line(project, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 10)
    log_failure(project.home, "first", stderr=False)
    with open(logs.log_path(project.home), "rb") as log:
        log_failure(project.home, "second", stderr=False)
        assert b"second" in log.read()
