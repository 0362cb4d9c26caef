import pytest
from inline_snapshot import snapshot

from hints.tokens import estimate
from tests.support.projects import make_project
from tests.support.tools import ask, ask_json

SHOP = '''
--- shop/__init__.py
from shop.prices import total
--- shop/prices.py
TAX = 0.2


def total(items, discount=0):
    """The sum to pay."""
    return rounded(sum(items) * (1 + TAX) - discount)


def rounded(amount):
    return round(amount, 2)


def unused():
    pass
--- shop/carts.py
from shop import total as price


class Cart:
    def __init__(self, items):
        self.items = items

    def total(self):
        return price(self.items)


class GiftCart(Cart):
    def total(self):
        return 0


def checkout(cart: Cart, other):
    other.unused()
    return cart.total(), map(price, [])
--- tests/test_prices.py
from shop.prices import total


def test_total():
    assert total([1]) and total([2])
'''


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path, SHOP)


def test_a_function_comes_with_its_source_and_both_sides(shop):
    assert ask(shop, "understand", symbol="shop.prices.total") == snapshot(
        '''\
shop.prices.total (function, key symbol) shop/prices.py:4-6
```
def total(items, discount=0):
    """The sum to pay."""
    return rounded(sum(items) * (1 + TAX) - discount)
```
callers (2 in 2 files):
  shop/carts.py: Cart.total 9
  tests/test_prices.py: test_total 5
other uses (1 in 1 file):
  shop/carts.py: checkout 19
callees:
  shop/prices.py: rounded 9
uses:
  shop/prices.py: TAX 1\
'''
    )


def test_json_has_the_same_content(shop):
    assert ask_json(shop, "understand", symbol="rounded") == snapshot(
        {
            "qualified_name": "shop.prices.rounded",
            "note": "",
            "definition": {
                "file_path": "shop/prices.py",
                "start_line": 9,
                "end_line": 10,
                "signature": "def rounded(amount)",
                "doc": "",
                "source": """\
def rounded(amount):
    return round(amount, 2)\
""",
                "source_note": "",
            },
            "name": "rounded",
            "kind": "function",
            "is_key_symbol": False,
            "callers": [
                {
                    "name": "total",
                    "qualified_name": "shop.prices.total",
                    "file_path": "shop/prices.py",
                    "line": 6,
                    "confidence": "resolved",
                    "kind": "calls",
                }
            ],
            "unresolved_calls": 0,
            "callees": [],
            "connected_symbols": [],
            "alternatives": [],
        }
    )


def test_a_class_comes_with_its_subclasses(shop):
    assert ask(shop, "understand", symbol="Cart") == snapshot(
        """\
shop.carts.Cart (class) shop/carts.py:4-9
```
class Cart:
    def __init__(self, items):
        self.items = items

    def total(self):
        return price(self.items)
```
no direct calls found
other uses (1 in 1 file):
  shop/carts.py: checkout 17
extended by:
  shop/carts.py: GiftCart 12\
"""
    )


@pytest.mark.parametrize(
    ("spelling", "meant"),
    [
        ("shop.total", "shop.prices.total"),
        ("prices.total", "shop.prices.total"),
        ("`shop.prices.total()`", "shop.prices.total"),
        ("shop/prices.py::total", "shop.prices.total"),
        ("prices.py:6", "shop.prices.total"),
        ("{root}/shop/prices.py#L4", "shop.prices.total"),
        ("shop/carts.py::Cart::total", "shop.carts.Cart.total"),
        ("shop/carts.py:6", "shop.carts.Cart.__init__"),
        ("GiftCart.__init__", "shop.carts.Cart.__init__"),
        ("shop/carts.py", "shop.carts"),
        ("shop.carts", "shop.carts"),
        ("@shop/carts.py", "shop.carts"),
        ("file://{root}/shop/prices.py:6", "shop.prices.total"),
        ("self.rounded(round(x), 2)", "shop.prices.rounded"),
        ("def rounded(amount: float) -> float:", "shop.prices.rounded"),
        ("export default async function checkout", "shop.carts.checkout"),
        ("&mut Cart<Item, List<T>>", "shop.carts.Cart"),
        ("carts.(*Cart).total", "shop.carts.Cart.total"),
        ("func (c *Cart[T]) total(a int) error {{", "shop.carts.Cart.total"),
    ],
)
def test_every_spelling_reaches_its_one_symbol(shop, spelling, meant):
    answer = ask_json(shop, "understand", symbol=spelling.format(root=shop.root))
    assert (answer["qualified_name"], answer["alternatives"]) == (meant, [])


def test_an_ambiguous_name_says_so_at_any_budget(shop):
    assert ask(shop, "understand", symbol="total").splitlines()[:3] == snapshot(
        [
            "shop.prices.total (function, key symbol) shop/prices.py:4-6",
            "'total' is ambiguous (3 matches); chose the most used. Alternatives:",
            "  shop/carts.py: Cart.total 8 (method), GiftCart.total 13 (method)",
        ]
    )
    assert "ambiguous" in ask(shop, "understand", symbol="total", max_tokens=60)


def test_a_call_through_the_base_may_reach_the_override(shop):
    callers = ask_json(shop, "understand", symbol="GiftCart.total")["callers"]
    assert [(each["name"], each["confidence"]) for each in callers] == [("checkout", "possible")]


def test_an_unresolved_call_is_given_with_its_place_and_counted(shop):
    assert ask(shop, "understand", symbol="unused").splitlines()[-1] == snapshot("  shop/carts.py: checkout 18?")
    assert ask_json(shop, "understand", symbol="unused")["unresolved_calls"] == 1


def test_what_is_not_found_is_explained(shop):
    asked = ["roundde", "shop/prices.py::chekout", "shop/prices.py:99", "lib/prices.py:1", "zzz"]
    assert [ask(shop, "understand", symbol=symbol) for symbol in asked] == snapshot(
        [
            """\
error: No symbol 'roundde' is defined in this project. Try explore, or path:line. Near matches:
  shop.prices.rounded (shop/prices.py:9)\
""",
            """\
error: shop/prices.py defines no 'chekout'. Try outline. Near matches:
  shop.carts.checkout (shop/carts.py:17)\
""",
            "error: shop/prices.py has lines 1 to 14, so there is no line 99.",
            "error: There is no file or folder 'lib/prices.py'. Did you mean shop/prices.py?",
            "error: No symbol 'zzz' is defined in this project. Try explore, or path:line.",
        ]
    )


@pytest.mark.parametrize("asked", ["nope.py", "nope.py:12", "nope.py::Cart.total", "nope.py:total"])
def test_a_missing_file_is_not_taken_for_a_symbol(shop, asked):
    assert ask(shop, "understand", symbol=asked) == (
        "error: There is no file or folder 'nope.py'. Give a path from the project's root."
    )


def test_a_missing_files_namesakes_are_its_alternatives(shop):
    near = ask_json(shop, "understand", symbol="lib/prices.py")["alternatives"]
    assert [each["file_path"] for each in near] == ["shop/prices.py"]


def test_a_member_named_like_a_file_ending_is_still_a_symbol(tmp_path):
    project = make_project(tmp_path, "--- data.json\n--- web.py\nclass Reply:\n    def json(self): ...\n")
    assert "web.Reply.json" in ask(project, "understand", symbol="response.json")


@pytest.mark.parametrize("path", ["self.py", "notes (1).py", "new plan.py"])
def test_a_files_name_is_not_read_as_source(tmp_path, path):
    project = make_project(tmp_path, f"--- {path}\ndef run(): ...\n")
    for asked in (path, f"{path}:1", f"{path}::run()"):
        assert ask_json(project, "understand", symbol=asked)["definition"]["file_path"] == path


def test_a_folder_is_sent_to_the_tools_that_take_one(tmp_path):
    project = make_project(tmp_path, "--- web/app.ts\n")
    assert ask(project, "understand", symbol="web/") == "error: 'web' is a folder. Give it to outline or explore."


def test_a_rust_path_names_its_last_part_and_not_its_crate(tmp_path):
    project = make_project(
        tmp_path,
        """
        --- crates/util/Cargo.toml
        [package]
        name = "net-util"
        --- crates/util/src/lib.rs
        pub mod sync;
        --- crates/util/src/sync/mod.rs
        mod token;
        pub use token::Token;
        --- crates/util/src/sync/token.rs
        pub struct Token;
        """,
    )
    for asked in ("net_util::sync::Token", "crate::sync::Token", "crate::sync::token::Token"):
        assert ask_json(project, "understand", symbol=asked)["name"] == "Token"
    assert ask(project, "understand", symbol="net_util::sync::Absent").startswith("error: No symbol")


def test_a_misspelt_member_is_matched_within_its_owner(shop):
    near = ask_json(shop, "understand", symbol="GiftCart.totla")["alternatives"]
    assert [each["qualified_name"] for each in near] == ["shop.carts.GiftCart.total"]


def test_typescript_is_found_through_barrels_and_specifiers(tmp_path):
    project = make_project(
        tmp_path,
        """
        --- tsconfig.json
        {"compilerOptions": {"baseUrl": ".", "paths": {"@app/*": ["src/*"]}}}
        --- src/models/index.ts
        export * from './user';
        --- src/models/user.ts
        export class User {}
        --- src/main.ts
        import {
          User,
        } from '@app/models';
        new User();
        """,
    )
    assert ask_json(project, "understand", symbol="@app/models")["definition"]["file_path"] == "src/models/index.ts"
    answer = ask_json(project, "understand", symbol="src/models/index.ts::User")
    assert answer["qualified_name"] == "src/models/user.ts::User"


WEB = """
--- urls.py
from django.urls import path
def show(request, id): pass
urlpatterns = [path("users/<int:id>/", show)]
--- server.js
const app = require('express')();
function save(request) {}
app.get('/orders/:id', (request) => save(request));
app.post('/orders/:id', save);
Meteor.methods({ 'cards.insert'(title) {} });
--- client.js
Meteor.call('cards.insert', 'x');
"""


def test_a_route_or_a_method_is_found_by_its_string(tmp_path):
    project = make_project(tmp_path, WEB)
    asked = ["/api/users/42/", "users/<int:id>/", "POST /orders/7?a=b", "GET /orders/:id", "cards.insert"]
    found = [ask_json(project, "understand", symbol=symbol)["definition"] for symbol in asked]
    assert [f"{each['file_path']}:{each['start_line']}" for each in found] == [
        *["urls.py:3"] * 2,
        *(f"server.js:{line}" for line in (4, 3, 5)),
    ]
    assert ask(project, "understand", symbol="/orders/7") == snapshot("""\
GET /orders/:id (route) server.js:3-3
'/orders/7' is ambiguous (2 matches); chose the first. Alternatives:
  server.js: POST /orders/:id 4 (route)
```
app.get('/orders/:id', (request) => save(request));
```
an entry point: requests reach it
callees:
  server.js: save 2
uses:
  server.js: app 1\
""")
    assert ask(project, "prepare_change", symbol="save") == snapshot("""\
server.save (function) server.js:2
risk medium (34/100): no test is known to reach it; 2 direct users in 1 file; reaches 2 entry points
direct:
  server.js: GET /orders/:id 3, POST /orders/:id 4\
""")


@pytest.fixture
def crowded(tmp_path):
    body = "".join(f"    value = value + {n}\n" for n in range(150))
    calls = "".join(f"--- user{n}.py\nfrom lib import long\ndef use():\n    long(1)\n    long(2)\n" for n in range(40))
    return make_project(tmp_path, f"--- lib.py\ndef long(value):\n{body}{calls}")


def test_pages_hold_every_call_once(crowded):
    calls, offset = [], 0
    while offset is not None:
        answer = ask_json(crowded, "understand", symbol="long", offset=offset, max_tokens=900)
        assert (answer["truncated"], answer["shown"], answer["total_results"]) == (True, len(answer["callers"]), 80)
        calls += [(each["file_path"], each["line"]) for each in answer["callers"]]
        offset = answer.get("next_offset")
    assert len(calls) == len(set(calls)) == 80


def test_source_gives_way_to_the_signature_then_the_name(crowded):
    answers = {budget: ask(crowded, "understand", symbol="long", max_tokens=budget) for budget in (4000, 500, 90, 25)}
    assert all(estimate(answer) <= budget for budget, answer in answers.items())
    assert "truncated" not in answers[4000]
    assert "value + 3\n" in answers[500] and "value + 149" not in answers[500]
    assert answers[90].splitlines()[1:3] == ["def long(value)", "Source left out: lines 1-151."]
    assert answers[25].startswith("lib.long") and "def long" not in answers[25]


def test_a_declaration_in_a_header_gives_way_to_its_body(tmp_path):
    project = make_project(
        tmp_path,
        """
--- db.h
class Db { public: int Get(int key); };
--- db.cc
#include "db.h"
int Db::Get(int key) { return key; }
int run(Db* db) { return db->Get(1); }
""",
    )
    answer = ask_json(project, "understand", symbol="Db::Get")
    assert answer["definition"]["source"] == "int Db::Get(int key) { return key; }"
    assert [each["file_path"] for each in answer["alternatives"]] == ["db.h"]
    assert [each["name"] for each in answer["callers"]] == ["run"]
    assert ask_json(project, "understand", symbol="db.h::Get")["definition"]["file_path"] == "db.h"


@pytest.mark.parametrize(("interface", "types"), [("Reader", "Disk 2; Pipe 3"), ("Store", "Disk 2")])
def test_a_go_interface_lists_the_types_that_have_its_methods(tmp_path, interface, types):
    project = make_project(
        tmp_path,
        """
--- use.go
package a
type Reader interface { Read() }
type Closer interface { Close() }
type Store interface { Reader; Closer }
--- types.go
package a
type Disk struct{}
type Pipe struct{}
func (Pipe) Read() {}
--- disk.go
package a
func (Disk) Read() {}
func (Disk) Close() {}
""",
    )
    listed = ask(project, "understand", symbol=interface).partition("types.go: ")[2].partition("\n")[0]
    assert all(each in listed for each in types.split("; ")) and ("Pipe" in listed) == ("Pipe" in types)
