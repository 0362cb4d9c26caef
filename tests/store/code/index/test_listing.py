import os
import sys

import pytest

from store.code.index.sources import WorkTree
from store.code.model import limits
from store.code.query.reader import open_index
from store.code.query.statistics import statistics
from store.project import find_project
from tests.support.indexing import indexed, refresh
from tests.support.projects import commit, git, make_project, write_files
from tests.support.systems import symlink
from tests.support.tools import ask

with_and_without_git = pytest.mark.parametrize("with_git", [True, False])


def listed(project, within=None):
    return sorted(WorkTree(project).list(within).entries)


@with_and_without_git
def test_ignore_files_are_honoured(tmp_path, with_git):
    project = make_project(
        tmp_path,
        """
        --- .gitignore
        *.log
        /build/
        \\
        --- .sidecarignore
        vendor/
        --- app/.gitignore
        !kept.log
        --- app/kept.log
        --- app/build/main.py
        --- lost.log
        --- build/out.py
        --- vendor/lib.py
        --- node_modules/lib/index.js
        --- env/pyvenv.cfg
        --- env/bin/tool.py
        """,
        with_git=with_git,
    )
    assert listed(project) == [".gitignore", ".sidecarignore", "app/.gitignore", "app/build/main.py", "app/kept.log"]
    assert listed(project, ["app/build", "lost.log", "vendor/lib.py"]) == ["app/build/main.py"]


@with_and_without_git
def test_names_that_git_quotes_are_indexed(tmp_path, with_git):
    names = ["文档/模块.py", "café.py", "a -> b.py", "with space/tab\there.py", "[x]*.py"]
    if sys.platform == "win32":  # It refuses the others.
        names = [*names[:2], "with space/[x].py"]
    reader = indexed(tmp_path, "".join(f"--- {name}\ndef found(): pass\n" for name in names), with_git=with_git)
    assert sorted(symbol.file_path for symbol in reader.symbols_named("found")) == sorted(names)


@with_and_without_git
@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_reported_and_the_rest_indexed(tmp_path, with_git):
    (tmp_path / os.fsdecode(b"bad\xff.py")).write_text("x = 1\n")
    reader = indexed(tmp_path, "--- good.py\nx = 1\n", with_git=with_git)
    assert reader.paths() == ["good.py"]
    assert "1 file(s) whose names are not UTF-8" in statistics(reader).warning


@with_and_without_git
def test_links_are_not_followed(tmp_path, with_git):
    write_files(tmp_path, "--- outside/secret.py\n")
    project = make_project(tmp_path / "root", "--- app/main.py\n--- moved/secret.py\n", with_git=with_git)
    symlink(tmp_path / "root/app/loop", tmp_path / "root")
    symlink(tmp_path / "root/file.py", tmp_path / "outside/secret.py")
    (tmp_path / "root/moved/secret.py").unlink()
    (tmp_path / "root/moved").rmdir()
    symlink(tmp_path / "root/moved", tmp_path / "outside")
    assert listed(project) == ["app/main.py"]


def test_submodules_are_listed_and_nested_work_trees_are_not(tmp_path):
    make_project(tmp_path / "library", "--- lib.py\n--- .gitignore\n*.tmp\n")
    project = make_project(tmp_path / "app", "--- main.py\n")
    git(project.root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "third/library")
    commit(project.root)
    git(project.root, "worktree", "add", "-q", ".claude/worktrees/x")
    write_files(project.root, "--- third/library/junk.tmp\n--- third/library/new.py\n")
    library = [f"third/library/{name}" for name in (".gitignore", "lib.py", "new.py")]
    assert listed(project) == [".gitmodules", "main.py", *library]
    assert "third/library/new.py" in listed(project, ["third/library/new.py"])


def test_a_start_in_the_home_directory_stops_early_and_says_so(scratch_home, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES_AT_HOME", 2)
    write_files(scratch_home, "--- .ssh/config\n--- top.py\n--- code/a.py\n--- code/deep/b.py\n")
    project = find_project(str(scratch_home))
    refresh(project)
    reader = open_index(project)
    assert sorted(reader.paths()) == ["code/a.py", "top.py"]
    assert ask(project, "explore").startswith("The index is partial: it stopped at 2 files.")


@with_and_without_git
def test_past_the_limit_on_files_the_index_is_partial_and_says_so(tmp_path, monkeypatch, with_git):
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    reader = indexed(tmp_path, "--- a.py\n--- b.py\n--- c.py\n", with_git=with_git)
    assert sorted(reader.paths()) == ["a.py", "b.py"]
    assert "stopped at 2 files" in statistics(reader).warning


def test_a_walk_that_runs_out_of_time_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WALK_SECONDS", -1)
    assert "s of listing" in statistics(indexed(tmp_path, "--- a.py\n", with_git=False)).warning


def test_what_nobody_wrote_by_hand_is_skipped_and_counted(tmp_path):
    (tmp_path / "data.bin").write_bytes(b"\0\1\2\0\0")
    (tmp_path / "bundle.js").write_text("function a(){return 1};" * 1000)
    (tmp_path / "huge.py").write_text("x = 1\n" * (limits.MAX_FILE_BYTES // 6 + 1))
    reader = indexed(tmp_path, "--- api.py\n# Code generated by protoc. DO NOT EDIT.\n--- .env\nKEY=hunter\n--- a.py\n")
    assert statistics(reader).skipped == {"binary": 1, "generated": 1, "minified": 1, "secret": 1, "too large": 1}
    assert reader.search_files(["hunter"]) == []
    assert [path for path, _ in reader.search_files(["bundle"])] == ["bundle.js"]


@pytest.mark.parametrize(("ignored", "clone"), [("upstream", "upstream"), ("repos", "repos/upstream")])
def test_an_ignored_clone_is_named_and_can_be_taken_in(tmp_path, ignored, clone):
    project = make_project(tmp_path, f"--- .gitignore\n/{ignored}/\n*.log\n--- a.py\n")
    make_project(tmp_path / clone, "--- lib.py\ndef settle_batch(): ...\n--- .gitignore\nout/\n--- out/b.py\n")
    advice = f"Git ignores what is cloned at {clone}/; to index it, put `!/{ignored}/` in .sidecarignore."
    assert advice in ask(project, "explore", area="settle_batch")
    assert advice in ask(project, "understand", symbol="settle_batch")

    write_files(tmp_path, f"--- .sidecarignore\n!/{ignored}/\n--- run.log\n")
    assert listed(project) == [".gitignore", ".sidecarignore", "a.py", f"{clone}/.gitignore", f"{clone}/lib.py"]
    assert f"{clone}/lib.py" in listed(project, [f"{clone}/lib.py"])
    assert f"{clone}/lib.py:1" in ask(project, "understand", symbol="settle_batch")
    assert "cloned" not in ask(project, "understand", symbol="absent")


def test_vendored_code_ranks_below_the_projects_own(tmp_path):
    users = "".join(f"--- vendor/lib/m{n}.py\nfrom .core import load\ndef f{n}(): load()\n" for n in range(20))
    own = "--- app.py\ndef load(): ...\ndef main(): load()\n--- vendor/lib/core.py\ndef load(): ...\n"
    reader = indexed(tmp_path, own + users)
    assert [symbol.file_path for symbol in reader.key_symbols(limit=2)] == ["app.py", "app.py"]
    assert "chose the one outside vendored code" in ask(reader.project, "understand", symbol="load")
