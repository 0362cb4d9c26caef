"""Checks that a call on an inferred type draws at most a likely finding."""

from pathlib import Path

from sidecar.capture.disk.locator import DiskLocator
from sidecar.check.baseline import base_commit, read_change
from sidecar.check.context import CheckContext
from sidecar.check.sure.finder import broken_code
from tests.support.indexing import indexed

PROJECT = """
    --- cart.py
    class Cart:
        def add_item(self, item): ...
    --- use.py
    from cart import Cart
    def known(): Cart().add_item(1)
    def inferred(cart): cart.add_item(1)
    --- cart.rb
    class Cart
      def add_item(item); end
    end
    --- use.rb
    require_relative "cart"
    def known = Cart.new.add_item(1)
    def inferred(thing) = thing.add_item(1)
    --- cart.php
    <?php class Cart { function add_item($item) {} }
    --- use.php
    <?php
    function known() { (new Cart())->add_item(1); }
    function inferred($thing) { $thing->add_item(1); }
"""


def findings(root, old, new):
    code = indexed(root, PROJECT)
    for file in Path(root).glob("cart.*"):
        parameter = "$count" if file.suffix == ".php" else "count"
        file.write_text(file.read_text(encoding="utf-8").replace(old, new.format(parameter)), encoding="utf-8")
    locator = DiskLocator(code.project, code.project.root)
    context = CheckContext(locator, code, read_change(locator, base_commit(code.project.root)), 60)
    return {(each.file_path, each.line): each.sure for each in broken_code(context)}


def test_a_new_parameter_surely_breaks_a_known_call_and_likely_an_inferred_one(tmp_path):
    expected = {(f"use.{ending}", line): line == 2 for ending in ("py", "rb", "php") for line in (2, 3)}
    assert findings(tmp_path, "item)", "item, {})") == expected


def test_a_renaming_surely_breaks_only_the_known_call(tmp_path):
    sure = {place for place, is_sure in findings(tmp_path, "add_item", "put_item").items() if is_sure}
    assert sure == {("use.py", 2), ("use.rb", 2), ("use.php", 2)}
