import os
import time
from pathlib import Path

from sidecar.state.housekeeping import tidy_daily
from store.code.db.facts_cache import DAY, KEEP_DAYS
from store.code.index.orphans import remove_orphans
from store.project import find_project
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import git, make_project
from tests.support.systems import remove_tree

LATER = (KEEP_DAYS + 1) * DAY


def indexed_project(root):
    project = make_project(root, f"--- {root.name}.py\ndef {root.name}(): pass\n")
    refresh(project)
    return project


def databases(project):
    return {str(path) for path in Path(project.cache_dir).glob("*.db")}


def test_a_deleted_repositorys_index_goes_after_a_week_and_its_journal_stays(tmp_path):
    gone, kept = indexed_project(tmp_path / "gone"), indexed_project(tmp_path / "kept")
    Claude(gone).prompt("Keep this")
    remove_tree(gone.root)
    remove_orphans(gone.home, time.time())
    assert databases(gone) == {gone.index_path, gone.facts_path}
    for path in databases(gone) | databases(kept):
        os.utime(path, (time.time() - LATER,) * 2)
    tidy_daily(gone.home)
    assert (databases(gone), list(Path(gone.cache_dir).glob("index-*"))) == (set(), [])
    assert os.path.exists(gone.journal_path)
    assert databases(kept) == {kept.index_path, kept.facts_path}


def test_the_facts_stay_while_another_work_tree_has_an_index(tmp_path):
    project = indexed_project(tmp_path / "main")
    git(project.root, "worktree", "add", "-q", str(tmp_path / "linked"))
    refresh(find_project(str(tmp_path / "linked")))
    remove_tree(tmp_path / "linked")
    remove_orphans(project.home, time.time() + LATER)
    assert databases(project) == {project.index_path, project.facts_path}
