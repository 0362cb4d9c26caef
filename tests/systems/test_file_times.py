"""On Windows, `st_ctime` is when a file was created, and neither a write nor a move changes it."""

import os
import shutil
import time
from types import SimpleNamespace

import pytest

from store.code.index import sources
from store.code.model.text import change_time, file_stamp, stamp_time
from store.project import find_project
from store.sessions.events import Edited
from tests.support.agents import Claude, let_the_clock_tick
from tests.support.indexing import refresh
from tests.support.projects import make_project, write_files
from tests.support.systems import give_creation_times


@pytest.fixture
def project(tmp_path, monkeypatch):
    give_creation_times(monkeypatch)
    project = make_project(tmp_path / "app", "--- a.py\nx = 1\n--- lib/b.py\ny = 1\n")
    let_the_clock_tick(tmp_path)
    return project


def edits_by(project, command):
    agent = Claude(project)
    agent.prompt("Go on.")
    agent.run(command)
    return sorted(f"{edit.change} {edit.path}" for edit in agent.events(Edited))


def test_a_write_in_place_is_seen(project):
    assert edits_by(project, "echo 'z = 2' >> a.py") == ["modified a.py"]


def test_a_move_is_seen_at_both_ends(project):
    assert edits_by(project, "mv a.py lib/c.py") == ["added lib/c.py", "removed a.py"]


def test_an_earlier_change_is_not_laid_to_a_command_that_wrote_nothing(project, tmp_path):
    write_files(project.root, "--- a.py\nx = 2\n")
    let_the_clock_tick(tmp_path)
    assert edits_by(project, "false && echo 'z = 2' >> a.py") == []


def test_an_old_file_that_was_just_written_gets_no_stamp_yet(project, monkeypatch):
    monkeypatch.setattr(sources, "SETTLED_SECONDS", 3600)
    monkeypatch.setattr(sources, "COARSE_SETTLED_SECONDS", 3600)
    assert sources.WorkTree(project).entry("a.py").stamp == ""
    os.utime(project.absolute("a.py"), (time.time() - 7200,) * 2)
    assert sources.WorkTree(project).entry("a.py").stamp


@pytest.mark.parametrize(("created", "written"), [(10, 20), (20, 10)], ids=["edited", "copied"])
def test_a_file_changed_at_the_later_of_its_two_times(monkeypatch, created, written):
    give_creation_times(monkeypatch)
    times = {"st_ctime": created, "st_mtime": written, "st_ctime_ns": created * 10**9, "st_mtime_ns": written * 10**9}
    status = SimpleNamespace(st_size=1, **times)
    assert (change_time(status), stamp_time(file_stamp(status)), stamp_time("")) == (20, 20, 0)


def test_state_follows_a_move_and_stays_with_the_original_of_a_copy(project, tmp_path):
    refresh(project)
    Claude(project).prompt("Look around.")
    key = project.key
    os.rename(project.root, tmp_path / "moved")
    assert find_project(str(tmp_path / "moved")).key == key
    shutil.copytree(tmp_path / "moved", tmp_path / "copy")
    assert find_project(str(tmp_path / "copy")).key != key
    assert find_project(str(tmp_path / "moved")).key == key
