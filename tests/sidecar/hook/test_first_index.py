import pytest

from store.code.early import outlining
from store.code.index import update
from store.code.index.focus import by_focus
from tests.support.agents import Claude
from tests.support.indexing import index_until
from tests.support.projects import make_project

SHOP = """
    --- api/view.py
    from shop.prices import apply_discount
    def show(): return apply_discount(1)
    --- shop/prices.py
    RATE = 2
    def apply_discount(price): return price / RATE
    --- shop/stock.py
    def count(): pass
"""
REQUEST = "Fix the rounding bug in `apply_discount`, which gives fractions of a cent."


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(update, "MANY_FILES", 1)
    monkeypatch.setattr(update, "COMMIT_SECONDS", -1)
    monkeypatch.setattr(outlining, "OUTLINING_SECONDS", 600)
    monkeypatch.setattr(outlining, "WAIT_SECONDS", 0)
    return make_project(tmp_path, SHOP)


def test_a_prompt_gets_its_hint_before_any_file_is_parsed_and_steers_the_indexer(project):
    paths = index_until(project, "parsing", 1).paths()
    assert "shop/prices.py:2 apply_discount (named in the request)" in Claude(project).prompt(REQUEST)
    assert next(by_focus(project, paths)) == "shop/prices.py"


def test_a_request_is_not_judged_by_the_words_of_only_some_files(project):
    index_until(project, "reading", 3)
    agent = Claude(project)
    assert (agent.prompt(REQUEST), agent.session().trail.surveyed) == ("", False)


def test_a_read_steers_the_indexer(project):
    paths = index_until(project, "parsing", 1).paths()
    Claude(project).read("shop/stock.py")
    assert next(by_focus(project, paths)) == "shop/stock.py"
