import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.code.index import indexer as indexing
from store.code.index.indexer import Indexer
from store.code.index.sources import CommitTree, WorkTree
from store.code.query.reader import open_index
from store.code.query.statistics import statistics
from store.project import Project, find_project
from tests.support.indexing import contents_of, indexed, rebuilt, refresh
from tests.support.projects import commit, git, make_project, write_files

CALLER_AND_CALLEE = """
    --- callee.py
    def total():
        "Adds up."
    --- caller.py
    from callee import total

    def report():
        return total()
"""


def callers(reader, path, key):
    return [edge.symbol.qualified_name for edge in reader.incoming(reader.symbol(path, key), ["calls"])]


def test_editing_only_the_callee_keeps_its_callers(tmp_path):
    reader = indexed(tmp_path / "app", CALLER_AND_CALLEE)
    write_files(reader.project.root, '--- callee.py\n\n\ndef total():\n    "Sums."\n')
    assert refresh(reader.project).linked == 1
    assert callers(reader, "callee.py", "total") == ["caller.report"]
    assert contents_of(reader.project) == contents_of(rebuilt(reader.project, tmp_path / "other"))


def test_a_script_without_an_extension_is_added_edited_and_removed(tmp_path):
    reader = indexed(tmp_path / "app", CALLER_AND_CALLEE)
    for name in ("run", "start"):
        script = f"--- tool\n#!/usr/bin/env python3\nfrom callee import total\ndef {name}(): total()\n"
        write_files(reader.project.root, script)
        refresh(reader.project)
        assert len(callers(reader, "callee.py", "total")) == 2
        assert contents_of(reader.project) == contents_of(rebuilt(reader.project, tmp_path / name))
    Path(reader.project.root, "tool").unlink()
    refresh(reader.project)
    assert callers(reader, "callee.py", "total") == ["caller.report"]


def test_a_definition_that_arrives_later_gains_its_callers(tmp_path):
    reader = indexed(tmp_path, "--- a.ts\nimport { late } from './b';\nfunction go() { late(); }\n--- b.ts\n")
    write_files(tmp_path, "--- b.ts\nexport function late() {}\n")
    refresh(reader.project, ["b.ts"])
    assert [edge.symbol.name for edge in reader.incoming(reader.symbol("b.ts", "late"), ["calls"])] == ["go"]


def test_a_removed_symbol_leaves_its_calls_dangling_and_its_past_known(tmp_path):
    reader = indexed(tmp_path, CALLER_AND_CALLEE)
    before = reader.file("callee.py").digest
    write_files(tmp_path, "--- callee.py\n")
    refresh(reader.project, ["callee.py"])
    assert [(edge.kind, edge.line) for edge in reader.dangling("callee.py", "total")] == [("imports", 1), ("calls", 4)]
    assert reader.changed_since(0) == ["callee.py"]
    assert reader.digest_at("callee.py", 0) == before
    assert [definition.key for definition in reader.definitions_of("callee.py", before)] == ["", "total"]


def test_a_new_work_tree_parses_only_what_differs(tmp_path):
    reader = indexed(tmp_path / "main", CALLER_AND_CALLEE)
    git(reader.project.root, "worktree", "add", "-q", "../topic")
    write_files(tmp_path / "topic", "--- extra.py\ndef extra(): pass\n")
    refreshed = refresh(find_project(str(tmp_path / "topic")))
    assert (refreshed.changed, refreshed.parsed) == (3, 1)
    assert reader.symbols_named("extra") == []


def test_indexing_leaves_the_repository_as_it_was(tmp_path):
    indexed(tmp_path, CALLER_AND_CALLEE)
    assert git(tmp_path, "status", "--porcelain", "--ignored") == ""


def test_an_index_moves_between_commits_of_a_bare_repository(tmp_path):
    project = make_project(tmp_path / "app", CALLER_AND_CALLEE)
    write_files(project.root, "--- callee.py\ndef other(): pass\n")
    commit(project.root)
    git(tmp_path, "clone", "-q", "--bare", "app", "bare")
    replayed = Project(str(tmp_path / "bare"), str(tmp_path / "bare"), project.home)
    source = CommitTree(replayed.root, "HEAD")
    with Indexer(replayed, source) as indexer:
        indexer.refresh()
        source.move_to("HEAD~")
        assert indexer.refresh().parsed == 1
    assert callers(open_index(replayed), "callee.py", "total") == ["caller.report"]


PYTHON = [
    "",
    "def make():\n    return Thing()\nclass Thing:\n    def run(self): pass\n",
    "from pkg.a import *\nfrom pkg.b import make as build\ndef use():\n    build().run()\n    Thing().run()\n",
    "from pkg.b import Thing as Base\nclass Thing(Base):\n    def go(self):\n        self.run()\n"
    "def make(x) -> Thing: ...\n",
    "from .a import Thing, make\nshared = make()\n",
    "import pkg\nfrom pkg import b\ndef run():\n    pkg.shared.run()\n    b.make().go()\n",
    "from a import make\nclass Thing(make().Thing):\n    def run(self):\n        super().run()\n",
]
TYPESCRIPT = [
    "",
    "export class Box { open() {} }\nexport function pack(): Box { return new Box(); }\n",
    "export * from './x';\nexport * from './y';\n",
    "import { pack, Box } from './';\nexport class Crate extends Box { open() { pack().open(); } }\n",
    "import { Crate, pack as p } from '@/y';\nexport const pack = () => new Crate();\np().open();\n",
]
PAGES = ["", "export default function Page() {}\n", "export { pack as default } from '../x';\n"]
MANIFESTS = ["{}", '{"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["web/*"]}}}']
TEXTS = {
    **dict.fromkeys(["pkg/__init__.py", "pkg/a.py", "pkg/b.py", "a.py", "main.py"], PYTHON),
    **dict.fromkeys(["web/index.ts", "web/x.ts", "web/y.ts", "web/y/index.ts"], TYPESCRIPT),
    **dict.fromkeys(["web/pages/a.tsx", "web/pages/_app.tsx", "web/app/page.tsx"], PAGES),
    "web/next.config.js": [""],
    "tsconfig.json": MANIFESTS,
    "notes.md": ["make a box", "run"],
}
paths = st.sampled_from(sorted(TEXTS))
steps = st.one_of(
    paths.flatmap(lambda path: st.tuples(st.just("write"), st.just(path), st.sampled_from(TEXTS[path]))),
    st.tuples(st.just("delete"), paths, st.none()),
    st.tuples(st.just("rename"), paths, paths),
    st.tuples(st.just("switch"), st.just(""), st.sampled_from(["main", "topic"])),
)
trees = st.fixed_dictionaries({path: st.sampled_from(texts) for path, texts in TEXTS.items()})


def take(root, action, path, argument):
    """Returns the paths that a watcher would report."""
    file = root / path
    if action == "switch":
        commit(root)
        git(root, "checkout", "-q", argument)
        return None
    if action == "write":
        write_files(root, f"--- {path}\n{argument}")
    elif action == "delete":
        file.unlink(missing_ok=True)
    elif file.exists():
        (root / argument).parent.mkdir(parents=True, exist_ok=True)
        file.replace(root / argument)
        return [path, argument]
    return [path]


@settings(max_examples=20)
@given(trees, st.lists(steps, min_size=3, max_size=10))
def test_an_updated_index_equals_a_rebuilt_one(tree, changes):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "app")
        project = make_project(root, "".join(f"--- {path}\n{text}\n" for path, text in tree.items()))
        project = project._replace(home=str(Path(folder, "home")))
        git(root, "branch", "topic")
        with Indexer(project, workers=1) as indexer:
            indexer.refresh()
            for change in changes:
                indexer.refresh(take(root, *change))
            assert indexer.refresh().changed == 0
        assert contents_of(project) == contents_of(rebuilt(project, Path(folder, "other")))


def test_what_another_process_indexes_during_a_listing_is_not_undone(tmp_path):
    project = indexed(tmp_path / "app", "--- callee.py\ndef total(): pass\n--- old.py\n").project

    class Overtaken(WorkTree):
        def list(self, within=None):
            listing = super().list(within)
            write_files(project.root, "--- new.py\ndef fresh(): pass\n--- callee.py\ndef other(): pass\n")
            Path(project.root, "old.py").unlink()
            with Indexer(project, workers=1) as other:
                other.refresh(["new.py", "callee.py", "old.py"], wait=0)
            return listing

    with Indexer(project, Overtaken(project), workers=1) as indexer:
        assert indexer.refresh().changed == 0
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


@pytest.mark.parametrize("meanwhile", ["ignored", "deleted"])
def test_a_listing_does_not_bring_back_a_file_that_another_process_saw_go(tmp_path, meanwhile):
    project = indexed(tmp_path / "app", "--- kept.py\n").project
    write_files(project.root, "--- passing.py\n")

    class Overtaken(WorkTree):
        def list(self, within=None):
            listing, self.list = super().list(within), super().list
            if meanwhile == "ignored":
                write_files(project.root, "--- .gitignore\npassing.py\n")
            else:
                Path(project.root, "passing.py").unlink()
            refresh(project, [".gitignore" if meanwhile == "ignored" else "passing.py"])
            return listing

    with Indexer(project, Overtaken(project), workers=1) as indexer:
        indexer.refresh()
    assert open_index(project).file("passing.py") is None


def test_an_edit_is_taken_in_during_ranking_and_ranked_the_next_time(tmp_path, monkeypatch):
    project, find_ranks = make_project(tmp_path / "app", CALLER_AND_CALLEE), indexing.find_ranks

    def overtaken(connection):
        ranks = find_ranks(connection)
        write_files(project.root, "--- new.py\nfrom callee import total\ndef more(): total()\n")
        with Indexer(project, workers=1) as other:
            other.refresh(["new.py"], wait=0)
        return ranks

    with monkeypatch.context() as patched:
        patched.setattr(indexing, "find_ranks", overtaken)
        refresh(project)
    assert statistics(open_index(project)).files == 3
    refresh(project)
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


def test_pages_become_routes_while_a_file_shows_that_they_are_next_js(tmp_path):
    reader = indexed(tmp_path / "app", "--- pages/about.jsx\nexport default function About() {}\n")
    write_files(reader.project.root, "--- next.config.js\n")
    refresh(reader.project, ["next.config.js"])
    assert callers(reader, "pages/about.jsx", "About") == ["pages/about.jsx::GET /about"]
    Path(reader.project.root, "next.config.js").unlink()
    refresh(reader.project, ["next.config.js"])
    assert callers(reader, "pages/about.jsx", "About") == []
    assert contents_of(reader.project) == contents_of(rebuilt(reader.project, tmp_path / "other"))


def test_editing_a_data_file_links_none_of_the_code_around_it_again(tmp_path):
    reader = indexed(tmp_path, "--- shop/a.go\npackage shop\nfunc A() { B() }\n--- shop/prices.json\n[1]\n")
    write_files(tmp_path, "--- shop/prices.json\n[2]\n--- main.py\nimport shop\n")
    refresh(reader.project, ["main.py"])
    assert refresh(reader.project, ["shop/prices.json"])[1:] == (1, 1, 0)
