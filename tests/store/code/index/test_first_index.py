import pytest

from store.code.index import focus, update
from store.code.index.focus import by_focus, set_focus
from store.code.index.indexer import Indexer
from store.code.query.reader import open_index
from tests.support.indexing import contents_of, index_until, rebuilt
from tests.support.projects import make_project, write_files

SHOP = """
    --- notes.md
    The basket has a total.
    --- api/view.py
    from shop.cart import total
    def show(): return total()
    --- shop/cart.py
    def total(): pass
    --- shop/stock.py
    def count(): pass
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(update, "MANY_FILES", 1)
    monkeypatch.setattr(update, "COMMIT_SECONDS", -1)
    return make_project(tmp_path / "app", SHOP)


def test_all_words_and_the_history_come_before_any_symbol(project):
    reader = index_until(project, "parsing", 1)
    assert sorted(reader.holding("total")) == ["api/view.py", "notes.md", "shop/cart.py"]
    assert reader.history_head()
    assert reader.symbols_named("total") == []


@pytest.mark.parametrize("stop", [("reading", 3), ("parsing", 1), ("parsing", 3), ("linking", 2)])
@pytest.mark.parametrize("edit", ["", "--- shop/cart.py\ndef other(): pass\n--- shop/stock.py\nimport api.view\n"])
def test_an_interrupted_first_index_is_completed_like_a_rebuilt_one(project, tmp_path, monkeypatch, stop, edit):
    index_until(project, *stop)
    write_files(project.root, edit)
    with Indexer(project, workers=1) as indexer:
        indexer.refresh(["shop/cart.py"])
        indexer.refresh()
    assert open_index(project).changed_since(0) == [] or edit
    monkeypatch.setattr(update, "MANY_FILES", 100)
    assert contents_of(project) == contents_of(rebuilt(project, tmp_path / "other"))


def test_each_file_counts_once(project):
    with Indexer(project, workers=1) as indexer:
        assert indexer.refresh() == (4, 4, 4, 3)


def test_the_files_nearest_to_the_session_are_parsed_first(project):
    project.make_dirs()
    set_focus(project, ["shop/stock.py"])
    reader = index_until(project, "parsing", 3)
    assert [bool(reader.symbols_named(name)) for name in ("count", "total", "show")] == [True, True, False]


def test_a_focus_that_is_set_meanwhile_orders_what_is_left(project, monkeypatch):
    monkeypatch.setattr(focus, "LOOK_EVERY", 1)
    project.make_dirs()
    paths = by_focus(project, ["a/1.py", "a/2.py", "b/1.py", "b/c/1.py", "b/c/2.py"])
    assert next(paths) == "a/1.py"
    set_focus(project, ["b/c/2.py"])
    assert list(paths) == ["b/c/2.py", "b/c/1.py", "b/1.py", "a/2.py"]
