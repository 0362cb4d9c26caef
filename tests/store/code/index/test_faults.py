import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from store.code.db.connection import DamagedIndexError
from store.code.index import indexer, memory_watch, pool, sources
from store.code.index.indexer import IndexBusyError, Indexer
from store.code.index.subprocesses import stop_child
from store.code.model import limits
from store.code.query.reader import open_index
from store.code.query.statistics import statistics
from store.code.resolution.resolver import Resolver
from store.errors import SidecarError
from tests.support.indexing import contents_of, indexed, rebuilt, refresh
from tests.support.projects import make_project, write_files
from tests.support.systems import removes_open_files

CHAIN = "".join(f"--- m{n}.py\nfrom m{n + 1} import f{n + 1}\ndef f{n}():\n    f{n + 1}()\n" for n in range(30))

DIES_AT_STEP = """
import itertools, os, sys
from store.code.index import update
from store.code.index.indexer import Indexer
from store.project import find_project

update.COMMIT_SECONDS = float(sys.argv[3])
steps = itertools.count()
indexer = Indexer(find_project(sys.argv[1]))
indexer.refresh(progress=lambda _: next(steps) == int(sys.argv[2]) and os.kill(os.getpid(), 9))
"""

BAD_GRAMMAR = """
import ctypes, os
from store.code.index import worker
from store.code.model.limits import MAX_WORKER_BYTES
from store.code.index.worker import main

analyse = worker.analyse

def misbehave(language, text, contents):
    if "crash" in text:
        os.abort()
    if "hog" in text:
        bytes(MAX_WORKER_BYTES)
    swollen = b"x" * (200 << 20) if "swell" in text else b""
    while swollen or "hang" in text:
        ctypes.pythonapi.pause()
    return analyse(language, text, contents)

worker.analyse = misbehave
"""


def start_bad_worker(_module, seconds, _is_urgent):
    command = [sys.executable, "-c", f"{BAD_GRAMMAR}\nmain({seconds!r})"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_at_any_point_leaves_an_index_that_the_next_refresh_completes(tmp_path, seed):
    chance = random.Random(seed)
    project = make_project(tmp_path / "app", CHAIN)
    for edit in ("", "".join(f"--- m{n}.py\ndef g{n}(): pass\n" for n in range(0, 30, 2))):
        write_files(project.root, edit)
        arguments = [project.root, str(chance.randrange(30)), str(chance.choice([0, 0, 60]))]
        assert subprocess.run([sys.executable, "-c", DIES_AT_STEP, *arguments]).returncode != 0
    refresh(project)
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_a_grammar_that_crashes_hangs_or_hogs_memory_costs_only_that_file(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "start_child", start_bad_worker)
    monkeypatch.setattr(limits, "MAX_PARSE_SECONDS", 2)
    reader = indexed(tmp_path, "--- a.py\n--- b.py\ncrash\n--- c.py\nhang\n--- d.py\ndef fine(): pass\n--- e.py\nhog\n")
    assert [file.skipped for file in reader.files()] == ["", "parser failed", "parser failed", "", "parser failed"]
    assert reader.symbol("d.py", "fine")


@pytest.mark.skipif(not os.path.exists("/bin/ps"), reason="needs ps")
@pytest.mark.skipif(sys.platform == "win32", reason="there a stopped process has the exit code 1 too")
def test_a_grammar_that_outgrows_a_cap_which_the_system_ignores_costs_only_that_file(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "start_child", start_bad_worker)
    monkeypatch.setattr(memory_watch, "IS_NEEDED", True)
    monkeypatch.setattr(limits, "MAX_WORKER_BYTES", 150 << 20)
    monkeypatch.setattr(limits, "MAX_PARSE_SECONDS", 120)
    stopped = []
    monkeypatch.setattr(pool, "stop_child", lambda child: (stop_child(child), stopped.append(child.returncode)))
    reader = indexed(tmp_path, "--- a.py\nswell\n--- b.py\ndef fine(): pass\n")
    assert [file.skipped for file in reader.files()] == ["parser failed", ""]
    assert 1 not in stopped  # That is the code with which a worker ends itself at the time limit.


def test_a_file_that_killed_its_parser_is_tried_again_the_next_day(tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(pool, "start_child", start_bad_worker)
        reader = indexed(tmp_path, "--- a.py\ndef crash(): pass\n")
    monkeypatch.setattr(sources, "SETTLED_SECONDS", 0)
    with monkeypatch.context() as patched:
        patched.setattr(pool, "start_child", start_bad_worker)
        refresh(reader.project)
    refresh(reader.project)
    assert reader.file("a.py").skipped == "parser failed"
    monkeypatch.setattr(indexer, "DAY", 0)
    refresh(reader.project)
    assert reader.symbol("a.py", "crash")


def test_a_file_that_trips_the_resolver_is_named_until_it_resolves(tmp_path, monkeypatch):
    resolve = Resolver.resolve
    with monkeypatch.context() as patched:
        patched.setattr(
            Resolver, "resolve", lambda self, path, *only: {}[path] if path == "m3.py" else resolve(self, path, *only)
        )
        reader = indexed(tmp_path, CHAIN)
    assert statistics(reader).warning == "The uses in m3.py are missing: KeyError('m3.py')."
    assert reader.file_links("m4.py") == ({"m5.py": 3}, {})
    write_files(tmp_path, "--- m3.py\n")
    refresh(reader.project)
    assert statistics(reader).warning == ""


def test_deep_nesting_costs_at_most_that_file(tmp_path):
    deep = "x = " + "f(\n" * 20_000 + ")\n" * 20_000
    assert indexed(tmp_path, f"--- deep.py\n{deep}--- a.py\ndef fine(): pass\n").symbol("a.py", "fine")


@pytest.mark.parametrize("database", ["index_path", "facts_path"])
@pytest.mark.parametrize("kept", [0, 16384])
def test_a_damaged_database_is_rebuilt(tmp_path, database, kept):
    project = make_project(tmp_path / "app", CHAIN)
    refresh(project)
    file = Path(getattr(project, database))
    data = file.read_bytes()
    file.write_bytes(data[:kept] + b"\xaa" * (len(data) - kept))
    write_files(project.root, "--- m3.py\n")
    refresh(project)
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


@pytest.mark.skipif(sys.platform == "win32", reason="deletes open files")
def test_a_cache_that_is_deleted_in_mid_run_is_built_again_by_that_run(tmp_path):
    project, stages = make_project(tmp_path / "app", CHAIN), []

    def delete_once(progress):
        if progress.stage == "ranking" and not stages:
            stages.append(progress.stage)
            shutil.rmtree(project.cache_dir)

    with Indexer(project, workers=1) as running:
        running.refresh(progress=delete_once)
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


@removes_open_files
def test_damage_that_only_a_reader_meets_is_silent_in_hooks_and_mended_next(tmp_path):
    reader = indexed(tmp_path, CHAIN)
    with closing(sqlite3.connect(reader.project.index_path)) as connection:
        connection.execute("DROP TABLE links")
    assert open_index(reader.project).file_links("m1.py") == ({}, {})
    with pytest.raises(DamagedIndexError, match="will be rebuilt"):
        reader.file_links("m1.py")
    refresh(reader.project)
    assert open_index(reader.project).file_links("m1.py") == ({"m2.py": 3}, {"m0.py": 3})


def test_an_index_from_a_newer_version_is_left_untouched(tmp_path):
    project = make_project(tmp_path, CHAIN)
    refresh(project)
    with closing(sqlite3.connect(project.index_path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = Path(project.index_path).read_bytes()
    with pytest.raises(SidecarError, match="written by a newer session-sidecar"):
        refresh(project)
    assert Path(project.index_path).read_bytes() == before


def test_a_held_lock_is_waited_for_only_so_long(tmp_path):
    project = indexed(tmp_path, CHAIN).project
    with FileLock(project.index_path + ".lock"), Indexer(project) as waiting, pytest.raises(IndexBusyError):
        waiting.refresh(wait=0)


def test_a_state_folder_that_cannot_be_written_is_named(tmp_path):
    project = make_project(tmp_path, CHAIN)._replace(home=os.path.join(tmp_path, "m1.py", "state"))
    with pytest.raises(SidecarError, match=r"Cannot write the index in .* set SIDECAR_HOME"):
        refresh(project)


@pytest.mark.skipif(sys.platform == "win32", reason="fills the disk through a POSIX limit")
def test_a_full_disk_is_named_and_indexing_goes_on_once_there_is_room(tmp_path):
    project = make_project(tmp_path / "app", CHAIN)
    full = "from resource import *; setrlimit(RLIMIT_FSIZE, (60_000,) * 2); from sidecar.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", full, "index", "--root", project.root], capture_output=True, text=True)
    assert done.returncode == 1
    assert "Free some space" in done.stderr
    refresh(project)
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))
