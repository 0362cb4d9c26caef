import pytest
from inline_snapshot import snapshot

from tests.support.graphs import edges

PYTHON = """
    --- carts.py
    class Cart:
        def add_item(self, item): ...
        def price(self): ...
        def close(self): ...
    class Quote:
        def price(self): ...
        def sign_off(self): ...
    class Client:
        def send_request(self): return self.session.send_request()
    --- tests/fakes.py
    class FakeCart:
        def add_item(self, item): ...
        def pretend_full(self): ...
    --- use.py
    from carts import Cart, Quote
    import library
"""


def called(project):
    """The calls that the file `use` makes, without their paths."""
    ends = (each.split(" -> ") for each in edges(project) if each.startswith("use"))
    return [f"{source.partition(':')[2]} -> {target.partition(':')[2]}" for source, target in ends]


def test_the_members_used_on_a_parameter_say_which_type_it_has():
    project = """
    def buy(thing): thing.add_item(1); thing.price(); thing.close()
    def offer(thing): thing.sign_off(); thing.price()
    def named(old_quote): old_quote.price()
    class Till:
        def __init__(self, held): self.held = held
        def scan(self): self.held.add_item(1); self.held.price()
    """
    assert called(PYTHON + project) == snapshot(
        [
            "buy -> Cart.add_item",
            "buy -> Cart.price",
            "buy -> Cart.close",
            "offer -> Quote.sign_off",
            "offer -> Quote.price",
            "named -> Quote.price",
            "Till.scan -> Cart.add_item",
            "Till.scan -> Cart.price",
        ]
    )


@pytest.mark.parametrize(
    "body",
    [
        "thing.price()",  # Two types have it.
        "cart.close()",  # So has a file.
        "thing.add_item(1)",  # One name may be chance.
        "cart.add_item(1, 2)",
        "cart.add_item(1); cart.of_no_type()",
        "client.send_request()",  # Ours only wraps a library's.
        "cart.pretend_full()",
        "library.cart.add_item(1)",
    ],
)
def test_weak_or_contrary_evidence_links_nothing(body):
    assert called(f"{PYTHON}\n    def use(thing, cart, client): {body}") == []


def test_what_a_file_passes_to_its_own_functions_gives_their_parameters_a_type():
    project = """
    def finish(first, thing): thing.close()
    def hand_on(thing, depth): hand_on(thing, depth - 1); finish(1, thing=thing)
    class Till:
        def __init__(self, held): self.held = held
        def pay(self): self.held.price(); self._sum(Cart())
        def _sum(self, thing): thing.price()
    class Other:
        def _sum(self, thing): thing.price()
    hand_on(Cart(), 3), Till(Quote())
    """
    assert [each for each in called(PYTHON + project) if each.endswith(("close", "price"))] == snapshot(
        ["finish -> Cart.close", "Till.pay -> Quote.price", "Till._sum -> Cart.price"]
    )


def test_javascript_infers_both_ways_and_leaves_the_platforms_members_alone():
    project = """
    --- cart.js
    export class Cart { addItem(item) {} close() {} addEventListener() {} }
    --- use.js
    import { Cart } from './cart.js'
    export function buy(cart) { cart.addItem(1) }
    export function listen(thing) { thing.addEventListener('click'); thing.close() }
    function finish(thing) { thing.close() }
    finish(new Cart())
    """
    assert called(project) == snapshot(["buy -> Cart.addItem", "finish -> Cart.close", " -> finish", " -> Cart"])


def test_ruby_links_the_declaration_that_the_candidates_share():
    project = """
    --- nodes.rb
    class Node; def write_to(out); end; end
    class Text < Node; def write_to(out); end; def size; end; end
    class Tag < Node; def write_to(out); end; def size; end; end
    --- use.rb
    def all(nodes) = nodes.each { |each| each.write_to(1) }
    def either(flag) = (flag ? Text.new : Tag.new).write_to(1)
    def tested(thing)
      thing.size if thing.is_a?(Text)
    end
    def matched(thing)
      case thing
      when Tag then thing.size
      when Text, String then thing.size
      end
    end
    def unknown(thing) = thing.size
    """
    assert [each for each in called(project) if "." in each] == snapshot(
        [
            "all -> Node.write_to",
            "either -> Node.write_to",
            "either -> Text.write_to?",
            "either -> Tag.write_to?",
            "tested -> Text.size",
            "matched -> Tag.size",
        ]
    )


def test_a_mixin_calls_what_only_the_class_that_includes_it_defines():
    project = """
    --- report.rb
    class Report; include Printing; def page_title; end; end
    class Stranger; def page_title; end; end
    --- use.rb
    module Printing; def show = page_title; end
    """
    assert called(project) == snapshot(["Printing.show -> Report.page_title"])


def test_php_infers_from_members_and_from_its_own_calls():
    project = """
    --- Cart.php
    <?php class Cart { public $owner; function addItem($item) {} function close() {} }
    --- use.php
    <?php function buy($things) { foreach ($things as $each) $each->addItem(1); }
    function shut($thing) { $thing->close(); }
    class Till {
        function pay(Cart $cart) { $this->finish($cart); }
        private function finish($thing) { $thing->close(); }
    }
    """
    assert called(project) == snapshot(["buy -> Cart.addItem", "Till.pay -> Till.finish", "Till.finish -> Cart.close"])
