import pytest

from sidecar.check.likely.leftovers.twins import twins
from tests.support.leftovers import edited, places, run_finder

BODY = """\
    subtotal = sum_of_prices(order.lines, order.currency);
    discount = discount_for(order.customer, subtotal);
    shipping = shipping_cost(order.address, order.weight);
    total = round_to_cents(subtotal - discount + shipping);
    record_in_ledger(order.number, order.customer, total);
    notify_accounting(order.number, order.currency, total);
"""
FIX = ("order.customer, subtotal", "order.customer, subtotal, today()")
FUNCTIONS = {
    "py": "def {}(order):\n{}",
    "js": "function {}(order) {{\n{}}}\n",
    "go": "package shop; func {}(order Order) {{\n{}}}\n",
    "rs": "fn {}(order: Order) {{\n{}}}\n",
    "rb": "def {}(order)\n{}end\n",
    "c": "void {}(struct order order) {{\n{}}}\n",
}


def shop(*paths):
    function = FUNCTIONS[paths[0].rpartition(".")[2]]
    return "".join(f"--- {path}\n{function.format(f'bill{number}', BODY)}" for number, path in enumerate(paths))


@pytest.mark.parametrize("extension", FUNCTIONS)
def test_the_copy_that_was_not_edited_is_named(tmp_path, extension):
    own, twin = f"web.{extension}", f"batch.{extension}"
    [finding], _ = run_finder(twins, edited(tmp_path, shop(own, twin), (own, *FIX)))
    assert (finding.kind, finding.sure, finding.file_path, finding.line) == ("twin", False, twin, 3)
    assert finding.reason == f"may need the same edit as `bill0` ({own}): the old lines also stand here"


@pytest.mark.parametrize("index", ["behind", "absent"])
def test_a_twin_is_found_whatever_the_index_holds(tmp_path, index):
    assert places(twins, edited(tmp_path, shop("a.py", "b.py"), ("a.py", *FIX), index=index)) == ["b.py:3"]


def test_a_twin_in_the_same_file_is_named(tmp_path):
    files = f"{shop('a.py')}\nasync def later(order):\n{BODY}"
    assert places(twins, edited(tmp_path, files, ("a.py", *FIX))) == ["a.py:11"]


def test_lines_that_were_inserted_into_one_copy_are_missed_in_the_other(tmp_path):
    edit = ("a.py", "    total =", "    check_limit(order)\n    total =")
    assert places(twins, edited(tmp_path, shop("a.py", "b.py"), edit)) == ["b.py:5"]


def test_copies_that_were_both_edited_are_left_alone(tmp_path):
    assert places(twins, edited(tmp_path, shop("a.py", "b.py"), ("a.py", *FIX), ("b.py", *FIX))) == []


def test_one_equal_line_is_a_twin_only_of_an_edit_that_was_repeated(tmp_path):
    files = shop("a.py", "b.py") + "--- c.py\nstart()\ndiscount = discount_for(order.customer, subtotal);\n"
    assert places(twins, edited(tmp_path / "once", files, ("a.py", *FIX))) == ["b.py:3"]
    assert places(twins, edited(tmp_path / "twice", files, ("a.py", *FIX), ("b.py", *FIX))) == ["c.py:2"]


@pytest.mark.parametrize("others", [["tests/test_a.py"], ["examples/a.py"], ["b.py", "c.py", "d.py", "e.py"]])
def test_tests_examples_and_idioms_are_no_twins(tmp_path, others):
    assert places(twins, edited(tmp_path, shop("a.py", *others), ("a.py", *FIX))) == []


def test_reformatting_is_no_edit(tmp_path):
    edit = ("a.py", "(order.customer, subtotal)", "(\n        order.customer,\n        subtotal,\n    )")
    assert places(twins, edited(tmp_path, shop("a.py", "b.py"), edit)) == []


@pytest.mark.parametrize(
    ("extension", "head", "entry", "tail"),
    [
        ("go", "package shop\n\nimport (", '"example.com/shop/internal/{}"', ")"),
        ("py", "from shop.internal import (", "{}_of_the_whole_shop,", ")"),
        ("ts", "import {", "{}_of_the_whole_shop,", '} from "./internal";'),
        ("rs", "use shop::internal::{", "{}_of_the_whole_shop,", "};"),
    ],
)
def test_files_that_import_alike_are_no_twins(tmp_path, extension, head, entry, tail):
    names = "accounting billing currencies discounts invoices ledgers payments receipts shipping taxation".split()
    text = "\n".join([head, *(f"    {entry.format(name)}" for name in names), tail, ""])
    old, new = (f"    {entry.format(name)}\n" for name in ("invoices", "journals"))
    files = f"--- a.{extension}\n{text}--- b.{extension}\n{text}"
    assert places(twins, edited(tmp_path, files, (f"a.{extension}", old, old + new))) == []
