"""A repository's memory follows it to a new path, and passes to no other repository."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from sidecar.state.pins import pin_path
from store.code.index.sources import SETTLED_SECONDS
from store.memory.tombstones import forgotten_until
from store.moves.checkout import Checkout
from store.project import BINDINGS, find_project
from store.sessions.events import Prompted, Read
from store.sessions.storage.journal import Journal
from store.settings import read_settings
from tests.support.agents import Claude, let_the_clock_tick
from tests.support.commands import sidecar
from tests.support.indexing import refresh
from tests.support.projects import commit, git, make_project, write_files
from tests.support.systems import remove_tree

SHOP = """
--- pricing.py
def with_tax(cents):
    return cents * 2
--- cart.py
from pricing import with_tax

print(with_tax(1))
--- stock.py
SOLD_OUT = []
"""
BLOG = "--- posts.py\ndef publish():\n    pass\n"
NAMESAKE = "--- pricing.py\nA = 1\n--- cart.py\nB = 2\n--- stock.py\nC = 3\n"
NOTE = "Prices are whole cents."


def notes(root):
    listed = json.loads(sidecar("memory", "--json", "--root", root).stdout)
    return [note["text"] for note in listed if note["origin"] == "user"]


def summary(root):
    return sidecar("summary", "--root", root).output


def remembering(root, *, with_git=True):
    project = make_project(root, SHOP, with_git=with_git)
    time.sleep(2 * SETTLED_SECONDS)  # The index keeps no stamp of a file that has only just been written.
    assert sidecar("memory", "add", NOTE, "--about", "pricing.py", "--root", root).exit_code == 0
    return project


def worked_in(project, session_id="s1"):
    agent = Claude(project, session_id)
    agent.prompt("Give with_tax a country.")
    agent.read("cart.py")
    agent.read("stock.py")
    agent.edit("pricing.py", "with_tax(cents)", "with_tax(cents, country)")
    return agent


def across_file_systems(old, new):
    """Does what `mv` does there."""
    shutil.copytree(old, new, symlinks=True)
    remove_tree(old)


def as_released(project):
    """Leaves the state as a release without bindings did."""
    remove_tree(Path(project.home, BINDINGS))
    let_the_clock_tick(Path(project.home))


@pytest.fixture
def old(tmp_path):
    return tmp_path / "old"


@pytest.fixture
def new(tmp_path):
    (tmp_path / "far").mkdir()
    return tmp_path / "far" / "new"


@pytest.mark.parametrize("is_before_upgrade", [False, True])
@pytest.mark.parametrize("with_git", [True, False])
@pytest.mark.parametrize("move", [os.rename, across_file_systems])
def test_notes_sessions_settings_and_warnings_follow_a_move(old, new, move, with_git, is_before_upgrade):
    project = remembering(old, with_git=with_git)
    refresh(project)
    worked_in(project)
    Path(project.state_dir, "settings.conf").write_text("hint_tokens = 222", encoding="utf-8")
    if is_before_upgrade:
        as_released(project)
    move(old, new)
    files = sorted(new.rglob("*"))
    moved = find_project(str(new))
    recovery = Claude(moved).compact()
    assert [fact for fact in ("Give with_tax a country.", "cart.py:3", NOTE) if fact not in recovery] == []
    assert "deleted" not in recovery
    assert "Give with_tax a country." in summary(new)
    assert read_settings(moved)[0].hint_tokens == 222
    assert os.path.exists(moved.index_path)
    assert sorted(new.rglob("*")) == files
    assert "Erased all" in sidecar("forget", "--project", "--root", new).output
    assert notes(new) == []


@pytest.mark.parametrize("is_before_upgrade", [False, True])
@pytest.mark.parametrize("is_stranger_first", [False, True])
@pytest.mark.parametrize(("files", "with_git"), [(BLOG, True), (NAMESAKE, True), (BLOG, False), (NAMESAKE, False)])
def test_a_stranger_at_the_old_path_inherits_nothing(old, new, files, with_git, is_stranger_first, is_before_upgrade):
    project = remembering(old, with_git=with_git)
    worked_in(project)
    if is_before_upgrade:
        as_released(project)
    old.rename(new)
    make_project(old, files, with_git=with_git)
    if not is_stranger_first:
        assert notes(new) == [NOTE]
    assert notes(old) == []
    sidecar("memory", "add", "Posts are public.", "--root", old)
    assert (notes(new), notes(old)) == ([NOTE], ["Posts are public."])
    Claude(find_project(str(new))).prompt("Carry on.")
    assert "Carry on." in summary(new)
    assert "Carry on." not in summary(old)


@pytest.mark.parametrize("is_shallow_clone", [False, True])
def test_the_names_of_its_files_do_not_make_a_stranger_an_heir(old, new, tmp_path, is_shallow_clone):
    make_project(old, SHOP)
    sidecar("memory", "add", NOTE, "--root", old)
    old.rename(new)
    if is_shallow_clone:
        make_project(tmp_path / "theirs", NAMESAKE)
        git(tmp_path, "clone", "-q", "--depth=1", (tmp_path / "theirs").as_uri(), str(old))
    else:
        make_project(old, NAMESAKE, with_git=False)
    assert (notes(old), notes(new)) == ([], [NOTE])


def test_memory_outlasts_a_new_git_folder_after_all_files_were_edited(old):
    agent = worked_in(remembering(old))
    agent.edit("cart.py", "1", "2")
    agent.edit("stock.py", "[]", "[1]")
    let_the_clock_tick(old)
    agent.prompt("Start the history afresh.")
    remove_tree(old / ".git")
    git(old, "init", "-q")
    commit(old)
    assert notes(old) == [NOTE]


def test_a_licence_in_common_does_not_make_a_stranger_the_heir_of_released_state(old, new):
    licence = "--- LICENSE\nDo as you like.\n"
    project = make_project(old, SHOP + licence)
    refresh(project)
    sidecar("memory", "add", NOTE, "--root", old)
    as_released(project)
    old.rename(new)
    make_project(old, BLOG + licence)
    assert (notes(old), notes(new)) == ([], [NOTE])


def test_a_stranger_in_the_place_of_a_deleted_repository_is_told_where_the_old_state_is(old):
    folder = remembering(old).state_dir
    remove_tree(old)
    make_project(old, NAMESAKE)
    assert notes(old) == []
    assert f"Kept: {folder}" in sidecar("forget", "--project", "--root", old).output


@pytest.mark.parametrize("is_before_upgrade", [False, True])
def test_a_copy_and_a_second_clone_start_empty(old, new, tmp_path, is_before_upgrade):
    project = remembering(old)
    if is_before_upgrade:
        as_released(project)
    shutil.copytree(old, new)
    git(tmp_path, "clone", "-q", str(old), "clone")
    assert (notes(new), notes(tmp_path / "clone"), notes(old)) == ([], [], [NOTE])


def test_neither_a_clone_nor_a_copy_takes_the_state_of_a_renamed_repository(old, new, tmp_path):
    remembering(old)
    git(tmp_path, "clone", "-q", str(old), "clone")
    shutil.copytree(old, new)
    old.rename(tmp_path / "renamed")
    assert (notes(tmp_path / "clone"), notes(new), notes(tmp_path / "renamed")) == ([], [], [NOTE])


def test_an_original_that_was_out_of_sight_keeps_its_memory_when_a_copy_was_taken_for_it(old, new, tmp_path):
    remembering(old)
    shutil.copytree(old, new)
    hidden = tmp_path / "unplugged" / "old"
    os.renames(old, hidden)
    assert notes(new) == [NOTE]
    hidden.rename(old)
    assert notes(old) == [NOTE]


@pytest.mark.parametrize("has_old_inode", [False, True])
def test_a_copy_of_a_repository_that_crossed_file_systems_starts_empty(old, new, tmp_path, monkeypatch, has_old_inode):
    remembering(old)
    freed = old.stat().st_ino
    across_file_systems(old, new)
    assert notes(new) == [NOTE]
    shutil.copytree(new, tmp_path / "copy")
    if has_old_inode:
        real = Checkout.inode.func
        monkeypatch.setattr(Checkout, "inode", property(lambda c: freed if c.path.endswith("copy") else real(c)))
    assert notes(tmp_path / "copy") == []


@pytest.mark.parametrize("is_before_upgrade", [False, True])
@pytest.mark.parametrize("depth", [[], ["--depth=1"]])
def test_a_fresh_clone_at_the_same_path_keeps_the_memory(old, tmp_path, depth, is_before_upgrade):
    project = remembering(old)
    git(tmp_path, "clone", "-q", str(old), "upstream")
    write_files(tmp_path / "upstream", "--- pricing.py\nLATER = 1\n")
    commit(tmp_path / "upstream")
    worked_in(project)
    if is_before_upgrade:
        as_released(project)
    remove_tree(old)
    git(tmp_path, "clone", "-q", *depth, (tmp_path / "upstream").as_uri(), "old")
    assert notes(old) == [NOTE]


def test_a_clone_into_a_folder_that_was_opened_while_empty_keeps_the_memory(old, tmp_path):
    remembering(old)
    git(tmp_path, "clone", "-q", str(old), "upstream")
    remove_tree(old)
    old.mkdir()
    Claude(find_project(str(old)), "cloning").prompt("Clone it here.")
    git(tmp_path, "clone", "-q", "upstream", "old")
    assert notes(old) == [NOTE]


@pytest.mark.parametrize("is_before_upgrade", [False, True])
def test_a_fresh_clone_and_the_original_that_was_set_aside_each_keep_their_own(old, new, tmp_path, is_before_upgrade):
    project = remembering(old)
    worked_in(project)
    if is_before_upgrade:
        as_released(project)
    old.rename(new)
    git(tmp_path, "clone", "-q", str(new), "old")
    assert (notes(old), notes(new)) == ([NOTE], [NOTE])
    assert "Give with_tax a country." in summary(new)
    sidecar("forget", "--project", "--root", new)
    assert (notes(old), notes(new)) == ([NOTE], [])


def test_two_repositories_that_swap_paths_keep_their_own(old, new, tmp_path):
    remembering(old)
    make_project(new, BLOG)
    sidecar("memory", "add", "Posts are public.", "--root", new)
    for source, target in ((old, tmp_path / "aside"), (new, old), (tmp_path / "aside", new)):
        source.rename(target)
    assert (notes(old), notes(new)) == (["Posts are public."], [NOTE])


def test_a_repository_may_move_into_a_folder_of_its_own_name_and_back(old, tmp_path):
    worked_in(remembering(old))
    old.rename(tmp_path / "aside")
    os.renames(tmp_path / "aside", old / "inner")
    assert "Give with_tax a country." in summary(old / "inner")
    os.renames(old / "inner", tmp_path / "aside")
    (tmp_path / "aside").rename(old)
    assert "Give with_tax a country." in summary(old)


def test_memory_lasts_from_an_empty_folder_through_git_init_a_new_history_and_a_move(old, new):
    old.mkdir()
    sidecar("memory", "add", NOTE, "--root", old)
    write_files(old, SHOP)
    assert notes(old) == [NOTE]
    for message in ("first", "afresh"):
        remove_tree(old / ".git")
        git(old, "init", "-q")
        assert notes(old) == [NOTE]
        commit(old, message)
        assert notes(old) == [NOTE]
    across_file_systems(old, new)
    make_project(old, NAMESAKE)
    assert (notes(old), notes(new)) == ([], [NOTE])


def test_a_plain_folder_is_followed_after_all_its_files_were_edited(old, new):
    agent = Claude(remembering(old, with_git=False))
    let_the_clock_tick(old)
    for name in ("pricing.py", "cart.py", "stock.py"):
        agent.write(name, f"NAME = {name!r}\n")
    old.rename(new)
    assert notes(new) == [NOTE]


@pytest.mark.parametrize("is_repaired", [False, True])
@pytest.mark.parametrize("is_nested", [False, True])
def test_linked_work_trees_follow_their_repository(old, tmp_path, is_nested, is_repaired):
    remembering(old)
    new = tmp_path / "new"
    before, after = (root / ".claude" / "tree" if is_nested else tmp_path / "tree" for root in (old, new))
    git(old, "worktree", "add", "-q", "--detach", str(before))
    worked_in(find_project(str(before)))
    old.rename(new)
    if is_repaired:
        git(new, "worktree", "repair", str(after))
    assert notes(after) == [NOTE]
    assert "Give with_tax a country." in summary(after)
    assert "Give with_tax a country." not in summary(new)


def test_the_sessions_of_a_linked_work_tree_follow_when_it_moves_alone(old, new, tmp_path):
    remembering(old)
    git(old, "worktree", "add", "-q", "--detach", str(tmp_path / "tree"))
    worked_in(find_project(str(tmp_path / "tree")))
    git(old, "worktree", "move", str(tmp_path / "tree"), str(new))
    assert "Give with_tax a country." in summary(new)


def test_a_session_stays_with_its_moved_repository_while_it_works_elsewhere(old, new, tmp_path):
    worked_in(remembering(old))
    old.rename(new)
    assert notes(new) == [NOTE]
    make_project(old, BLOG)
    Claude(find_project(str(new)), cwd=tmp_path).prompt("Carry on.")
    assert "Carry on." in summary(new)


def test_a_session_is_not_resumed_in_a_stranger_that_got_the_old_folders_inode(old, new):
    worked_in(remembering(old))
    shutil.copytree(old, new)
    for entry in old.iterdir():
        remove_tree(entry) if entry.is_dir() else entry.unlink()
    make_project(old, BLOG)
    assert "cart.py:3" in Claude(find_project(str(new))).compact()


def test_a_pin_of_an_earlier_release_follows_too(old, new):
    project = remembering(old)
    worked_in(project)
    Path(pin_path(project.home, "s1")).write_text(f"{old}\0{old}", encoding="utf-8")
    old.rename(new)
    assert "deleted" not in Claude(find_project(str(new))).compact()
    assert Path(pin_path(project.home, "s1")).read_text(encoding="utf-8").startswith(str(new))


def test_what_was_erased_stays_erased_after_a_move_and_does_not_bind_a_stranger(old, new):
    remembering(old)
    sidecar("forget", "--project", "--root", old)
    old.rename(new)
    assert forgotten_until(make_project(old, BLOG), "s1") < 0 < forgotten_until(find_project(str(new)), "s1")


def test_a_moved_project_that_is_forgotten_keeps_its_settings_and_none_of_its_paths(old, new):
    project = remembering(old)
    Path(project.state_dir, "settings.conf").write_text("hint_tokens = 222", encoding="utf-8")
    across_file_systems(old, new)
    sidecar("forget", "--project", "--root", new)
    assert read_settings(find_project(str(new)))[0].hint_tokens == 222
    kept = b"".join(file.read_bytes() for file in Path(project.home).rglob("*") if file.is_file())
    assert bytes(old.parent) not in kept
    sidecar("memory", "add", NOTE, "--root", new)
    assert (notes(new), find_project(str(new)).key) == ([NOTE], project.key)


def test_forgetting_the_old_path_names_the_new_one_and_erases_nothing(old, new):
    remembering(old)
    old.rename(new)
    assert notes(new) == [NOTE]
    result = sidecar("forget", "--project", "--root", old)
    assert (result.exit_code, f"--root {new}" in result.output, notes(new)) == (1, True, [NOTE])


def test_a_journal_that_is_locked_during_the_move_is_caught_up_later(old, new):
    project = remembering(old)
    worked_in(project)
    with closing(sqlite3.connect(project.journal_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        old.rename(new)
        Claude(find_project(str(new)), "s2").read("cart.py")
    with Journal(find_project(str(new))) as journal:
        assert [info.root for info in journal.sessions()] == [str(new), str(new)]


def test_a_damaged_binding_loses_nothing(old, new):
    project = remembering(old)
    old.rename(new)
    assert notes(new) == [NOTE]
    for file in Path(project.home, BINDINGS).iterdir():
        file.write_text('{"key": ')
    assert notes(new) == [NOTE]


def test_parallel_hooks_after_a_move_lose_no_event(old, new):
    worked_in(remembering(old))
    old.rename(new)
    agent = Claude(find_project(str(new)))
    # The hook's process would give up at its deadline on a busy machine.
    script = (
        "import sys, time; from sidecar.hook.process import HookRun\n"
        "HookRun(time.time()).respond('claude', sys.argv[1].encode)"
    )
    read = {"tool_name": "Read", "tool_input": {"file_path": "cart.py"}, "tool_response": {}}
    payloads = [json.dumps(agent.payload("PostToolUse", tool_use_id=f"at-once-{n}", **read)) for n in range(6)]
    hooks = [subprocess.Popen([sys.executable, "-I", "-c", script, payload]) for payload in payloads]
    assert [hook.wait() for hook in hooks] == [0] * 6
    assert (len(agent.events(Prompted)), len(agent.events(Read))) == (1, 8)
    assert len(os.listdir(os.path.dirname(agent.project.state_dir))) == 1
