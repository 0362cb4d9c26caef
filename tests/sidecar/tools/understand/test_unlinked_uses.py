import pytest
from inline_snapshot import snapshot

from hints.tokens import estimate
from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

SHOP = """
--- shop/carts.py
class Cart:
    def __exit__(self, *error): ...
    def __hash__(self): ...
    def apply_coupon(self, code): ...
    def grand_total(self): ...
    def line_count(self): ...
    def join(self): ...
def on_start(): ...
def from_scala(): ...
def from_stub(): ...
def never_called(): ...
def make_token(): ...
--- shop/use.py
import os
from secrets import make_token
from shop.carts import Cart
def redeem(thing):
    thing.apply_coupon("X")  # never_called is gone
    with Cart():
        return getattr(thing, "line_count"), "see never_called for more", os.path.join("a"), make_token()
--- shop/views.py
from http.server import BaseHTTPRequestHandler
class Page(BaseHTTPRequestHandler):
    def do_GET(self): ...
class Printer:
    def show(self, node): getattr(self, "show_" + node.kind)(node)
    def show_name(self, node): ...
--- shop/stubs.py
# @generated
from shop import carts
carts.from_stub()
--- templates/cart.html
<p>{{ cart.grand_total }}</p>
--- settings.yaml
# on_start is the hook
hook: shop.carts.on_start
--- Job.scala
object Job { py.from_scala() }
--- README.md
Call `never_called()`.
"""


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path, SHOP)


def uses(project, symbol):
    return ask(project, "understand", symbol=symbol).rpartition("```\n")[2]


def test_the_places_that_spell_a_name_are_given_as_possible(shop):
    names = ("apply_coupon", "line_count", "grand_total", "on_start", "from_scala", "from_stub")
    assert {name: uses(shop, name).splitlines()[2] for name in names} == snapshot(
        {
            "apply_coupon": "  shop/use.py: redeem 5?",
            "line_count": "  shop/use.py: redeem 7? (string)",
            "grand_total": "  templates/cart.html: 1?",
            "on_start": "  settings.yaml: 2?",
            "from_scala": "  Job.scala: 1?",
            "from_stub": "  shop/stubs.py: 3?",
        }
    )
    assert ask_json(shop, "understand", symbol="apply_coupon")["possible_uses"] == snapshot(
        [
            {
                "name": "redeem",
                "qualified_name": "shop.use.redeem",
                "file_path": "shop/use.py",
                "line": 5,
                "confidence": "possible",
                "form": "code",
            }
        ]
    )


@pytest.mark.parametrize("name", ["never_called", "make_token", "Cart.join"])
def test_prose_comments_and_a_librarys_namesake_are_no_use(shop, name):
    assert uses(shop, name).splitlines()[0] == "no callers found in this project, nor any use of its name"


def test_a_caller_that_spells_no_name_is_named(shop):
    names = ("__exit__", "__hash__", "do_GET", "show_name")
    assert {name: uses(shop, name).partition("\nmember of")[0] for name in names} == snapshot(
        {
            "__exit__": """\
callers (1 in 1 file):
  shop/use.py: redeem 6
also, the language may call it for `with`\
""",
            "__hash__": "no resolved callers, but the language may call it for one of its protocols",
            "do_GET": "no resolved callers, but a base class or its library may call it",
            "show_name": "no resolved callers, but its name may be put together at run time",
        }
    )


def test_no_verdict_of_safety_stands_beside_a_possible_use(shop):
    assert ask(shop, "prepare_change", symbol="apply_coupon", new_signature="(code, user)") == snapshot("""\
shop.carts.Cart.apply_coupon (method) shop/carts.py:4
risk medium (25/100): its reach is not fully known, as other places may use its name; \
no test is known to reach it; 1 unresolved call of the same name
checked 0 calls by shape, not type; 1 possible call by name would not fit
possible uses by name (1):
  shop/use.py: redeem 5?\
""")
    assert ask_json(shop, "prepare_change", symbol="on_start")["risk_level"] == "medium"
    assert "nothing breaks" not in ask(shop, "prepare_change", symbol="__exit__", new_signature="(a)")
    assert "nothing breaks" in ask(shop, "prepare_change", symbol="never_called", new_signature="(a)")


def test_unused_gives_the_place_that_spares_a_symbol(shop):
    assert ask(shop, "query_graph", query="unused", path="shop/carts.py") == snapshot("""\
0 symbols unused within this project
spared, though without callers: named in text 8, called implicitly 1, unresolved uses 1
among them, with a place that spells the name:
  shop/carts.py: apply_coupon 4 (shop/use.py:5?), grand_total 5 (templates/cart.html:1?), \
line_count 6 (shop/use.py:7?), on_start 8 (settings.yaml:2?), \
from_scala 9 (Job.scala:1?), from_stub 10 (shop/stubs.py:3?)\
""")


def test_a_query_without_callers_gives_the_places(shop):
    assert ask(shop, "query_graph", query="callers", symbol="grand_total") == snapshot("""\
shop.carts.Cart.grand_total (shop/carts.py:5): 0 callers within 2 hops
possible uses by name (1):
  templates/cart.html: 1?\
""")


def test_a_call_behind_a_syntax_error_is_a_possible_use(tmp_path):
    project = make_project(tmp_path, "--- a.c\nvoid flush(void) {}\n--- b.c\n#define DONE() flush()\nint @ x(\n")
    assert "b.c" in uses(project, "flush")


def test_a_common_name_is_counted_and_only_the_likeliest_places_are_shown(tmp_path):
    others = "".join(f"--- app/m{n}.py\ndef f(x):\n    x.save()\n    x.save()\n" for n in range(40))
    files = "--- cart.py\nclass Cart:\n    def save(self): ...\n--- pay.py\ndef pay(cart): cart.save(), cart.xy\n"
    project = make_project(tmp_path, files + others)
    assert uses(project, "Cart.save") == snapshot("""\
no resolved callers
possible uses by name (1 of 81):
  pay.py: pay 1?
member of:
  cart.py: Cart 1\
""")
    for budget in (40, 80, 120):
        assert estimate(ask(project, "understand", symbol="Cart.save", max_tokens=budget)) <= budget
