from hints.companions.delta import delta_of, find_word
from hints.companions.paths import role_of
from hints.companions.vocabulary import expected_owners

OLD = """\
def total(cart):
    price = net_price(cart)
    return None

def empty(cart):
    cart.clear()
    return None
"""


def test_a_replaced_name_is_gone_and_its_successor_is_fresh():
    delta = delta_of("cart.py", OLD, OLD.replace("net_price", "gross_price"))
    assert (delta.removed, delta.added) == (["price = net_price(cart)"], ["price = gross_price(cart)"])
    assert (delta.gone, delta.fresh, delta.old_lines, delta.new_lines) == (["net_price"], ["gross_price"], [2], [2])


def test_a_name_that_the_file_still_has_is_not_gone():
    delta = delta_of("cart.py", OLD + "net_price = 1\n", OLD)
    assert (delta.gone, delta.altered) == ([], ["net_price"])


def test_of_two_equal_lines_the_edited_one_is_found():
    delta = delta_of("cart.py", OLD, OLD.replace("clear()\n    return None", "clear()\n    return cart"))
    assert (delta.removed, delta.old_lines) == (["return None"], [7])


def test_indenting_and_moving_lines_changes_nothing():
    delta = delta_of("cart.py", OLD, "\n".join(f"  {line}" for line in reversed(OLD.split("\n"))))
    assert (delta.added, delta.removed, delta.fresh, delta.gone) == ([], [], [], [])


def test_a_word_is_found_only_where_it_stands_whole():
    assert [find_word(text, "net") for text in ("net", "network, net.", "a_net nets", "")] == [0, 9, -1, -1]


def test_a_new_name_is_expected_where_it_is_taken_from_unless_the_change_defines_it():
    new = "from shop.tax import vat_rate\nCart.new_total()\ndef own_helper(): pass\nself.own_helper()\n"
    owners = expected_owners([delta_of("a.py", "", new)], {"vat_rate", "new_total", "own_helper"})
    assert owners == {"vat_rate": "tax", "new_total": "Cart"}


def test_a_path_tells_its_role():
    roles = {
        "CHANGELOG": "log",
        "docs/releases/5.2.txt": "log",
        "doc/whatsnew/fragments/12.bugfix": "log",
        "src/history.py": "source",
        "news/models.py": "source",
        "news/templates/list.html": "other",
        "tests/test_cart.py": "test",
        "docs/ref/cart.txt": "docs",
        "README.md": "docs",
        "requirements.txt": "other",
        "Makefile": "other",
    }
    assert {path: role_of(path) for path in roles} == roles
