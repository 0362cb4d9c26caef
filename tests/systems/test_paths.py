"""Windows and macOS accept several spellings of one path, and none of them may become a second file."""

import ntpath
import os
import sys
from types import SimpleNamespace
from unicodedata import normalize

import pytest

from sidecar.capture.activity import Locator
from store import project as projects
from store.code.index.listing import JUNCTION_TAG, Lister
from store.code.query.reader import open_index
from store.git import git_output, git_program
from store.moves import work_trees
from store.paths import DiskSpelling, windows_path
from store.project import Project, find_project
from store.sessions.events import Edited, Read
from tests.support.agents import Claude, let_the_clock_tick
from tests.support.indexing import refresh
from tests.support.projects import make_project, write_files
from tests.support.systems import ignore_case, symlink

FILES = "--- src/app.py\ndef main(): pass\n"
ROOT = r"C:\src\shop"
INSIDE = [
    r"C:\src\shop\lib\a.py",
    "c:/src/shop/lib/a.py",
    "/c/src/shop/lib/a.py",
    "/cygdrive/c/src/shop/lib/a.py",
    "/C:/src/shop/lib/a.py",
    r"\\?\C:\src\shop\lib\a.py",
    "//?/c:/src/shop/lib/a.py",
    r"lib\a.py",
]
OUTSIDE = ["/d/src/shop/a.py", r"\\?\D:\src\shop\a.py", "/c/src/shopping/a.py", "/code/src/shop/a.py", r"..\a.py"]


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(projects, "SYSTEM", "win32")
    monkeypatch.setattr(projects, "os", SimpleNamespace(path=ntpath, sep="\\"))


@pytest.mark.parametrize("cwd", [ROOT, "/c/src/shop", r"\\?\c:\src\shop"])
def test_each_spelling_of_a_windows_path_gives_the_same_file(windows, cwd):
    project, locator = Project(ROOT, ROOT, r"C:\state"), Locator(ROOT, cwd)
    expected = dict.fromkeys(INSIDE, "lib/a.py") | dict.fromkeys(OUTSIDE)
    assert {path: project.relative(path, cwd) for path in expected} == expected
    assert {path: locator.locate(path) for path in expected} == expected


def test_a_windows_transcript_may_spell_the_root_in_any_case():
    assert Locator(ROOT).within(r"\\?\c:\SRC\Shop\lib").locate("A.py") == "lib/A.py"
    assert Locator(ROOT).folder("D:/other") == "D:/other"


def test_a_share_keeps_its_server():
    assert windows_path(r"\\?\UNC\c\share\a.py") == windows_path(r"\\c\share\a.py") == "//c/share/a.py"


def test_a_posix_folder_with_one_letter_is_no_drive():
    assert [Locator("/c/shop").locate(path) for path in ("/c/shop/a.py", "/C/shop/a.py")] == ["a.py", None]


def test_a_path_in_another_case_is_the_file_on_the_disk(tmp_path, monkeypatch):
    project = make_project(tmp_path / "shop", FILES)
    ignore_case(monkeypatch)
    agent = Claude(project, cwd=tmp_path / "SHOP")
    agent.tool("Read", {"file_path": str(tmp_path / "Shop/Src/App.py")}, tool_response={})
    assert [read.path for read in agent.events(Read)] == ["src/app.py"]
    assert find_project(agent.cwd) == project
    assert project.relative("SRC/New.py") == "src/New.py"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a disk that tells cases apart")
def test_a_disk_that_tells_cases_apart_keeps_its_files_apart(tmp_path):
    make_project(tmp_path, "--- a.py\n--- A.py\n--- b.py\n", with_git=False)
    assert list(map(DiskSpelling(str(tmp_path)).of, ["a.py", "A.py", "B.py"])) == ["a.py", "A.py", "B.py"]


def test_a_file_that_is_renamed_to_another_case_is_indexed_once(tmp_path, monkeypatch):
    project = make_project(tmp_path / "shop", FILES)
    ignore_case(monkeypatch)
    refresh(project)
    let_the_clock_tick(tmp_path)
    os.rename(project.absolute("src/app.py"), project.absolute("src/App.py"))
    for changed in (["src/app.py", "src/App.py"], None):
        refresh(project, changed)
        assert open_index(project).paths() == ["src/App.py"]


@pytest.mark.parametrize("with_git", [True, False])
def test_an_accent_is_stored_in_one_form(tmp_path, monkeypatch, with_git):
    project = make_project(tmp_path, normalize("NFD", "--- café.py\n"), with_git=with_git)
    ignore_case(monkeypatch)
    refresh(project)
    assert [file.path for file in open_index(project).files()] == ["café.py"]
    assert {project.relative(normalize(form, "Café.py")) for form in ("NFC", "NFD")} == {"café.py"}


def test_a_link_above_the_root_leads_to_the_same_files(tmp_path):
    project = make_project(tmp_path / "private/var/shop", FILES)
    symlink(tmp_path / "var", tmp_path / "private/var")
    agent = Claude(project, cwd=tmp_path / "var/shop")
    agent.read("src/app.py")
    agent.edit("src/app.py", "pass", "return 1")
    assert [event.path for event in agent.events(Read, Edited)] == ["src/app.py"] * 2


@pytest.mark.parametrize("with_git", [True, False])
def test_a_junction_is_not_followed_and_a_cloud_drives_folder_is(tmp_path, monkeypatch, with_git):
    project = make_project(tmp_path, "--- junction/a.py\n--- cloud/b.py\n", with_git=with_git)
    tags, lstat = {"junction": JUNCTION_TAG, "cloud": 0x9000001A}, os.lstat

    def tagged(path, **options):
        status, tag = lstat(path, **options), tags.get(os.path.basename(path))
        return SimpleNamespace(st_mode=status.st_mode, st_reparse_tag=tag) if tag else status

    monkeypatch.setattr(os, "lstat", tagged)
    assert list(Lister(project).paths()) == ["cloud/b.py"]


def test_git_is_not_taken_from_the_current_folder(tmp_path, monkeypatch):
    write_files(tmp_path, "--- git.exe\n--- bin/git.exe\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(projects, "SYSTEM", "win32")
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", "bin"]))
    assert git_program() is None and git_output(".", "--version") is None
    monkeypatch.setenv("PATH", os.pathsep.join([".", f'"{tmp_path / "bin"}"']))
    assert git_program() == str(tmp_path / "bin/git.exe")


def test_a_work_tree_on_another_drive_than_its_lost_repository_is_no_error(monkeypatch):
    monkeypatch.setattr(work_trees, "os", SimpleNamespace(path=ntpath, sep="\\"))
    monkeypatch.setattr(work_trees, "_candidates", lambda *_: [r"C:\renamed"])
    monkeypatch.setattr(work_trees, "Checkout", lambda path: SimpleNamespace(git_dir=rf"{path}\.git"))
    monkeypatch.setattr(work_trees, "first_line", lambda path: r"D:\tree\.git")
    assert work_trees.moved_repository("home", r"D:\tree", r"C:\shop\.git\worktrees\tree") == r"C:\renamed"
