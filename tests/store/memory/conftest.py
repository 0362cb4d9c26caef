import pytest

from tests.support.indexing import refresh
from tests.support.projects import make_project

SHOP = """
--- shop/pricing.py
def with_tax(cents, country):
    rate = RATES[country]
    taxed = cents * (1 + rate)
    return round(taxed)


def in_euros(cents):
    return cents / 100


def in_dollars(cents):
    return cents / 100
--- shop/cart.py
class Cart:
    def total(self):
        return sum(self.prices)
--- settings.ini
[shop]
currency = EUR
country = DE
"""


@pytest.fixture
def shop(tmp_path, monkeypatch):
    project = make_project(tmp_path / "shop", SHOP)
    refresh(project)
    monkeypatch.chdir(project.root)
    return project
