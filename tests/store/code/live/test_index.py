import os
import shutil
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from store.code.db import followed
from store.code.index.indexer import Indexer
from store.code.live import index as live
from store.code.live.index import LiveIndex
from tests.support.indexing import indexed
from tests.support.projects import git, make_project, write_files
from tests.support.waiting import until


@pytest.fixture
def index(tmp_path):
    index = LiveIndex(make_project(tmp_path, "--- app/main.py\ndef first(): pass\n--- .gitignore\nbuild/\n"))
    index.start()
    until(lambda: index.fresh() and index.progress is None)
    yield index
    index.close()


def places(reader, name):
    return [symbol.file_path for symbol in reader.symbols_named(name)]


def test_a_named_file_is_current_in_the_very_next_answer(index, tmp_path):
    write_files(tmp_path, "--- app/main.py\ndef other(): pass\n")
    reader = index.fresh(["app/main.py"])
    assert (places(reader, "first"), places(reader, "other")) == ([], ["app/main.py"])


def test_changes_are_taken_in_between_answers(index, tmp_path):
    reader = index.fresh()
    write_files(tmp_path, "--- build/out.py\ndef later(): pass\n--- new/deep/a.py\ndef later(): pass\n")
    until(lambda: places(reader, "later") == ["new/deep/a.py"])
    write_files(tmp_path, "--- new/deep/b.py\ndef latest(): pass\n")
    until(lambda: places(reader, "latest") == ["new/deep/b.py"])
    os.rename(tmp_path / "new", tmp_path / "moved")
    until(lambda: places(reader, "later") == ["moved/deep/a.py"])


def test_a_changed_ignore_file_reshapes_the_index(index, tmp_path):
    write_files(tmp_path, "--- .gitignore\napp/\n--- build/out.py\ndef built(): pass\n")
    until(lambda: places(index.fresh(), "built") == ["build/out.py"])


@pytest.mark.skipif(sys.platform == "win32", reason="deletes open files")
def test_a_deleted_index_comes_back(index):
    shutil.rmtree(index.project.cache_dir)
    assert places(index.fresh(), "first") == ["app/main.py"]


def test_an_early_answer_does_not_wait_for_the_whole_index(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "FIRST_WAIT_SECONDS", 0.01)
    project = make_project(tmp_path, "--- a.py\ndef first(): pass\n")
    parsing, release = threading.Event(), threading.Event()

    def slowly():
        with Indexer(project) as indexer:
            indexer.refresh(progress=lambda _: (parsing.set(), release.wait(60)))

    other = threading.Thread(target=slowly)
    other.start()
    assert parsing.wait(60)
    index = LiveIndex(project)
    index.start()
    assert places(index.fresh(), "first") == []
    assert index.progress is not None
    release.set()
    until(lambda: index.progress is None)
    assert places(index.fresh(), "first") == ["a.py"]
    other.join()
    index.close()


NEVER_RANKS = """
import sys, threading
from store.code.index import indexer
from store.code.live import background
indexer.find_ranks = lambda _: threading.Event().wait()
background.main(*sys.argv[1:])
"""


def test_answers_do_not_wait_for_the_ranks_to_be_renewed(tmp_path, monkeypatch):
    def start_slow_child(_, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-c", NEVER_RANKS, *arguments], **pipes)

    project = indexed(tmp_path, "--- a.py\ndef first(): pass\n").project
    write_files(tmp_path, "--- b.py\ndef second(): pass\n")
    monkeypatch.setattr(live, "start_child", start_slow_child)
    with closing(LiveIndex(project)) as index:
        index.start()
        until(lambda: index.fresh() and index.progress is None)
        write_files(tmp_path, "--- a.py\ndef third(): pass\n")
        reader = index.fresh(["a.py"])
        assert (places(reader, "second"), places(reader, "third")) == (["b.py"], ["a.py"])


def test_a_file_that_git_is_made_to_track_is_followed_until_it_is_let_go(index, tmp_path):
    write_files(tmp_path, "--- build/deep/out.py\ndef built(): pass\n")
    assert places(index.fresh(["build/deep/out.py"]), "built") == []
    git(tmp_path, "add", "-f", "build/deep/out.py")
    until(lambda: places(index.fresh(), "built") == ["build/deep/out.py"])
    write_files(tmp_path, "--- build/deep/out.py\ndef rebuilt(): pass\n")
    until(lambda: places(index.fresh(), "rebuilt") == ["build/deep/out.py"])
    git(tmp_path, "rm", "-f", "--cached", "build/deep/out.py")
    until(lambda: places(index.fresh(), "rebuilt") == [])


def test_a_change_to_gits_own_exclude_file_reshapes_the_index(index, tmp_path):
    write_files(tmp_path, "--- notes.py\ndef scratch(): pass\n")
    until(lambda: places(index.fresh(), "scratch") == ["notes.py"])
    write_files(tmp_path, "--- .git/info/exclude\nnotes.py\n")
    until(lambda: places(index.fresh(), "scratch") == [])
    os.remove(tmp_path / ".git/info/exclude")
    until(lambda: places(index.fresh(), "scratch") == ["notes.py"])


def test_hooks_may_rely_on_a_large_index_only_while_a_server_follows_it(tmp_path, monkeypatch):
    monkeypatch.setattr(followed, "LEAST_FILES", 1)
    project = make_project(tmp_path, "--- a.py\ndef first(): pass\n")
    with closing(LiveIndex(project)) as index:
        assert not followed.is_followed(project)
        index.start()
        until(lambda: followed.is_followed(project))
    until(lambda: not followed.is_followed(project))
