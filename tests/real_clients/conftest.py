import pytest

from tests.real_clients.scripted_model import ScriptedModel
from tests.support.projects import make_project

SHOP = """
--- shop/pricing.py
def with_tax(cents):
    return round(cents * 1.19)
--- shop/cart.py
from shop.pricing import with_tax


def total(prices):
    return with_tax(sum(prices))
--- lint.py
raise SystemExit("A line is too long.")
--- test_cart.py
from shop.cart import total

assert total([1000]) == 1190
"""


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path / "my shop", SHOP)


@pytest.fixture
def agent(request, shop, tmp_path):
    """Parametrized with the client's class."""
    with ScriptedModel() as model:
        yield request.param(model, shop, tmp_path)
