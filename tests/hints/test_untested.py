import pytest

from hints.untested import untested_edits
from tests.support.indexing import indexed
from tests.support.sessions import edit, folded, passed

SHOP = """
    --- shop/cart.py
    def total(): ...
    --- tests/unit/test_cart.py
    from shop.cart import total
    def test_total():
        total()
    --- tests/unit/test_tax.py
    def test_tax(): ...
"""


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECAR_HOME", str(tmp_path_factory.mktemp("state")))
        return indexed(tmp_path_factory.mktemp("shop"), SHOP, with_git=False)


@pytest.mark.parametrize(
    ("command", "reaches"),
    [
        ("pytest", True),
        ("pytest tests/unit", True),
        ("pytest unit/test_cart.py", True),
        ("pytest tests/unit/test_cart.py::test_total", True),
        ("python -m unittest tests.unit.test_cart.CartTests.test_total", True),
        ("pytest tests/unit/test_tax.py", False),
        ("python -m unittest tests.unit.test_tax", False),
    ],
)
def test_an_edit_is_untested_only_under_a_command_that_ran_its_tests(code, command, reaches):
    session = folded(passed(command), edit("shop/cart.py"))
    assert untested_edits(session, code) == ({command: ["shop/cart.py"]} if reaches else {})
