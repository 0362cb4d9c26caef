import subprocess
import sys

import pytest

from store.code.index import link_pool, update
from store.code.index.indexer import Indexer
from store.code.index.sources import CommitTree
from store.code.query.reader import open_index
from tests.support.indexing import contents_of, rebuilt
from tests.support.projects import make_project

RING = """
--- m{0}.py
from m{1} import f{1}
def f{0}(): f{1}(lost())
--- web/t{0}.ts
import {{ g{1} }} from '@app/t{1}';
export function g{0}() {{ g{1}(); }}
"""
CONFIG = '--- tsconfig.json\n{"compilerOptions": {"paths": {"@app/*": ["./web/*"]}}}\n'
TWO_LANGUAGES = CONFIG + "".join(RING.format(n, (n + 1) % 9) for n in range(9))


@pytest.fixture
def children(monkeypatch):
    """Makes a few files enough for several workers, and lists those that start."""
    started, start_child = [], link_pool.start_child

    def start(*arguments):
        started.append(start_child(*arguments))
        return started[-1]

    monkeypatch.setattr(link_pool, "FILES_PER_WORKER", 2)
    monkeypatch.setattr(link_pool, "BATCH_FILES", 2)
    monkeypatch.setattr(link_pool, "start_child", start)
    return started


@pytest.mark.parametrize("from_commit, share", [(False, 1), (True, 1), (False, 0.1)])
def test_workers_find_the_edges_that_one_process_finds(tmp_path, children, monkeypatch, from_commit, share):
    monkeypatch.setattr(link_pool, "MOST_SHARE", share)
    project = make_project(tmp_path / "app", TWO_LANGUAGES)
    alone = rebuilt(project, tmp_path / "other")
    monkeypatch.setattr(update.EdgeFinder, "find", None)  # Nothing may be left for the indexing process.
    with Indexer(project, CommitTree(project.root, "HEAD") if from_commit else None, workers=3) as indexer:
        assert indexer.refresh().linked == 18
    assert len(children) == 3 if share == 1 else len(children) > 3
    assert contents_of(project) == contents_of(alone)
    assert list(open_index(project).file_links("web/t1.ts")[0]) == ["web/t2.ts"]


def test_what_dead_workers_leave_is_resolved_without_them(tmp_path, children, monkeypatch):
    def start_dying(*_):
        return subprocess.Popen([sys.executable, "-c", ""], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    monkeypatch.setattr(link_pool, "start_child", start_dying)
    project = make_project(tmp_path / "app", TWO_LANGUAGES)
    with Indexer(project, workers=2) as indexer:
        indexer.refresh()
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


def test_an_interruption_ends_the_workers_and_the_next_refresh_completes(tmp_path, children):
    def interrupt(progress):
        if progress.stage == "linking":
            raise KeyboardInterrupt

    project = make_project(tmp_path / "app", TWO_LANGUAGES)
    with Indexer(project, workers=2) as indexer:
        with pytest.raises(KeyboardInterrupt):
            indexer.refresh(progress=interrupt)
        assert children and all(child.poll() is not None for child in children)  # One may have been replaced by now.
        indexer.refresh()
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))
