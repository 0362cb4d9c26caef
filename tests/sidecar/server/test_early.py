import asyncio
from contextlib import contextmanager

import pytest
from filelock import FileLock

from store.code.early import index as early
from store.code.index import update
from store.code.live import index as live
from tests.support.indexing import index_until
from tests.support.projects import make_project, write_files
from tests.support.tools import ask, served

SHOP = """
    --- shop/cart.py
    class Cart:
        def total(self, tax):
            "Adds up the prices."
            return self.count() * tax
        def count(self): return 1
        def __len__(self): return 1
    --- shop/till.py
    from shop.cart import Cart
    def ring(): return Cart().total(2)
    def count(): pass
    --- tests/test_till.py
    from shop.till import ring
    def test_ring(): assert ring()
    --- pages/cart.html
    {{ cart.total }}
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(early, "LEAST_BYTES", 0)
    monkeypatch.setattr(live, "FIRST_WAIT_SECONDS", 120)
    return make_project(tmp_path / "app", SHOP)


@contextmanager
def never_indexed(project):
    project.make_dirs()
    with FileLock(project.index_path + ".lock"):
        yield


@pytest.mark.anyio
async def test_two_servers_answer_as_the_whole_index_will_while_neither_can_index(project):
    questions = [
        ("understand", {"symbol": "Cart.total"}),
        ("understand", {"symbol": "shop/till.py:2", "format": "json"}),
        ("outline", {"path": "shop/till.py", "hops": 1}),
        ("query_graph", {"query": "callers", "symbol": "total"}),
        ("prepare_change", {"symbol": "ring", "new_signature": "ring(now)"}),
    ]
    with never_indexed(project):
        async with served(project) as one, served(project) as other:
            said = [await (one, other)[n % 2](tool, **arguments) for n, (tool, arguments) in enumerate(questions)]
    whole = [await asyncio.to_thread(ask, project, tool, **arguments) for tool, arguments in questions]
    assert "ring 2" in said[0]
    assert said == [text.replace(", key symbol", "") for text in whole]


@pytest.mark.anyio
async def test_an_early_answer_names_what_it_lacks(project, monkeypatch):
    monkeypatch.setattr(update, "MANY_FILES", 0)
    index_until(project, "parsing", 1).close()
    with never_indexed(project):
        async with served(project) as call:
            implied = await call("understand", symbol="__len__")
            ambiguous = await call("understand", symbol="count")
            impact = await call("prepare_change", symbol="Cart.total", new_signature="total(self)")
    assert implied.startswith("Still indexing (") and "so this may lack: uses of __len__" in implied
    assert "may lack: the ranks that choose among namesakes" in ambiguous
    assert "may lack: the best choice of tests to run." in impact and "shop/till.py:2 ring" in impact


@pytest.mark.anyio
async def test_an_early_answer_has_the_files_as_they_are_now(project):
    with never_indexed(project):
        async with served(project) as call:
            await call("understand", symbol="ring")
            write_files(project.root, "--- shop/new.py\nfrom shop.till import ring\ndef again(): ring()\n")
            assert "shop/new.py: again 2" in await call("understand", symbol="ring")


@pytest.mark.anyio
async def test_a_search_that_finds_nothing_before_the_index_does_not_blame_the_words(project, monkeypatch):
    monkeypatch.setattr(live, "FIRST_WAIT_SECONDS", 1)  # It waits all that time for words that never come.
    with never_indexed(project):
        async with served(project) as call:
            answer = await call("explore", area="zebra crossing")
    assert "Nothing found yet" in answer and "Try other words" not in answer
