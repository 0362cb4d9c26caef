import pytest

from tests.support.commands import sidecar
from tests.support.projects import make_project

SHOP = """
--- main.py
def start(): ...
--- lib/money.py
def rounded(): ...
--- shop/main.py
def serve(): ...
--- shop/carts/store.py
def carts(): ...
--- web/carts/store.py
def other(): ...
"""


@pytest.mark.parametrize(
    ("words", "opening"),
    [
        (["outline", "../lib/money.py"], "lib/money.py"),
        (["outline", "lib/money.py"], "lib/money.py"),
        (["outline", "main.py"], "main.py"),
        (["outline", "./main.py"], "shop/main.py"),
        (["outline", "carts"], "shop/carts/store.py"),
        (["explore", "."], "shop/: 2 files"),
        (["explore", ".."], "app/: 5 files"),
        (["understand", "../lib/money.py:1"], "money.rounded (function"),
        (["understand", "carts"], "shop.carts.store.carts (function"),
    ],
)
def test_a_path_may_be_given_from_the_working_directory(tmp_path, monkeypatch, words, opening):
    monkeypatch.chdir(make_project(tmp_path / "app", SHOP).absolute("shop"))
    assert sidecar(*words).output.startswith(opening)
