import pytest
from inline_snapshot import snapshot

from hints.tokens import estimate
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project
from tests.support.tools import ask, ask_json, served

SHOP = '''
--- shop/carts.py
"""Carts. They hold items."""
import json
from lib.money import rounded

__all__ = ["Cart", "LIMIT"]
LIMIT = 50


class Cart:
    """What a customer is about to buy."""

    currency: str = "EUR"

    def __init__(self, items):
        self.items = items

    def total(self, *, discount: float = 0) -> float:
        """The sum to pay. Never negative."""
        def net(item):
            return item.price - discount
        return rounded(sum(map(net, self.items)))

    def _dump(self):
        return json.dumps(self.items)


def helper():
    pass
--- shop/test_carts.py
def test_total(): ...
--- shop/logo.png
not text
--- lib/money.py
from base.numbers import digits

def rounded(amount):
    """To whole cents."""
    return round(amount, digits())

def _half_up(amount): ...
--- base/numbers.py
def digits():
    """How many."""
--- web/index.ts
import React, { useState } from "react";
export { Cart as Basket } from "./cart";
export * from "./prices";

/** What a button takes. */
export interface Props { label: string; wide?: boolean }

export const Button = (props: Props): string => props.label;

function hidden(): void {}
--- web/index.test.ts
describe("Button", () => {
  it("shows its label", () => {});
});
'''


@pytest.fixture
def shop(tmp_path):
    return make_project(tmp_path, SHOP)


def test_a_python_file_at_three_depths(shop):
    assert ask(shop, "outline", path="shop/carts.py") == snapshot("""\
shop/carts.py (28 lines) # Carts
imports: json lib.money
exports: Cart, LIMIT
6 LIMIT = 50
9-24 class Cart # What a customer is about to buy.
 12 currency: str; items
 14 __init__(items)
 17 total(*, discount: float = 0) -> float # The sum to pay
 23 _dump()
27 def helper()\
""")
    assert ask(shop, "outline", path="shop/carts.py", depth="exports") == snapshot("""\
shop/carts.py (28 lines) # Carts
exports: Cart, LIMIT
6 LIMIT = 50
9-24 class Cart # What a customer is about to buy.
 12 currency: str; items
 14 __init__(items)
 17 total(*, discount: float = 0) -> float # The sum to pay\
""")
    assert ask(shop, "outline", path="shop/carts.py", depth="names") == snapshot("""\
shop/carts.py (28 lines)
6 LIMIT
9 Cart: __init__ total _dump
27 helper\
""")


def test_typescript_shows_re_exports_and_test_cases(shop):
    assert ask(shop, "outline", path="web/index.ts") == snapshot("""\
web/index.ts (10 lines)
imports: react ./cart ./prices
exports: Props, Button, Basket, * from ./prices
6 interface Props # What a button takes.
 6 label: string; wide?: boolean
8 Button = (props: Props): string
10 function hidden(): void\
""")
    assert "hidden" not in ask(shop, "outline", path="web/index.ts", depth="exports")
    assert ask(shop, "outline", path="web/index.test.ts") == snapshot("""\
web/index.test.ts (3 lines)
1 Button
 2 shows its label\
""")


def test_nearer_files_get_more_depth(shop):
    assert ask(shop, "outline", path="shop") == snapshot("""\
shop/carts.py (28 lines) # Carts
imports: json lib.money
exports: Cart, LIMIT
6 LIMIT = 50
9-24 class Cart # What a customer is about to buy.
 12 currency: str; items
 14 __init__(items)
 17 total(*, discount: float = 0) -> float # The sum to pay
 23 _dump()
27 def helper()
shop/test_carts.py (1 line)
1 test_total
depends on:
lib/money.py (7 lines)
3 def rounded(amount) # To whole cents.
2 steps away:
base/numbers.py (2 lines)
1 digits
not shown: 1 binary\
""")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"path": "Cart"}, {"shop/carts.py": 0, "lib/money.py": 1, "base/numbers.py": 2}),
        ({"path": "shop/carts.py", "hops": 1}, {"shop/carts.py": 0, "lib/money.py": 1}),
        ({"path": "**/*.test.ts"}, {"web/index.test.ts": 0}),
        ({"path": "lib, base/numbers.py"}, {"lib/money.py": 0, "base/numbers.py": 0}),
        ({"path": "money.py"}, {"lib/money.py": 0}),
    ],
)
def test_a_scope_is_a_symbol_a_glob_or_several_paths(shop, arguments, expected):
    skeletons = ask_json(shop, "outline", **arguments)["skeletons"]
    assert {each["file_path"]: each["distance"] for each in skeletons} == expected


def test_a_tight_budget_lowers_depth_before_it_drops_a_file(shop):
    answers = {budget: ask(shop, "outline", path="shop", max_tokens=budget) for budget in (170, 130, 80)}
    for budget, answer in answers.items():
        assert estimate(answer) <= budget
        assert all(name in answer for name in ("carts.py", "test_carts.py", "money.py", "numbers.py"))
    assert answers[130] == snapshot("""\
shop/carts.py (28 lines)
6 LIMIT
9 Cart: __init__ total _dump
27 helper
  shop/: test_carts.py
depends on:
  lib/money.py: rounded, _half_up
2 steps away:
  base/: numbers.py
not shown: 1 binary
truncated: detail left out; raise max_tokens for all\
""")
    assert "of 4 files; offset=" in ask(shop, "outline", path="shop", max_tokens=45)


def test_a_long_file_loses_docs_then_signatures_and_is_then_paged(tmp_path):
    source = "".join(f'def step_{n}(first, second):\n    """Does the next step of the work."""\n' for n in range(30))
    project = make_project(tmp_path, f"--- long.py\n{source}")
    endings = [ask(project, "outline", path="long.py", max_tokens=n).splitlines()[-2:] for n in (450, 200)]
    assert [note for note, _ in endings] == ["Doc lines left out.", "Depth lowered to names."]
    assert ask(project, "outline", path="long.py", max_tokens=50) == snapshot("""\
long.py (60 lines)
1 step_0 step_1 step_2 step_3 step_4 step_5 step_6 step_7
17 step_8 step_9 step_10 step_11
truncated: shown 12 of 30 symbols; offset=12 for more\
""")
    assert ask(project, "outline", path="long.py", offset=29) == snapshot("""\
long.py (60 lines)
59 def step_29(first, second) # Does the next step of the work.
truncated: shown 30-30 of 30 symbols\
""")


def test_braces_stand_for_several_paths(tmp_path):
    project = make_project(tmp_path, "".join(f"--- web/{name}.ts\nlet x;\n" for name in "abcd"))
    found = ask_json(project, "outline", path="web/{a, b}.ts,web/c.ts")["skeletons"]
    assert [each["file_path"] for each in found] == ["web/a.ts", "web/b.ts", "web/c.ts"]


def test_an_empty_project_says_so(tmp_path):
    project = make_project(tmp_path, "")
    assert ask(project, "outline", path=".") == f"error: No files are indexed in {project.root}."


def test_a_wrong_path_is_explained(shop):
    assert [ask(shop, "outline", path=path) for path in ("shop/cart.py", "shop/logo.png", "lib, nowhere/")] == snapshot(
        [
            "error: There is no file or folder 'shop/cart.py'. Did you mean shop/carts.py, shop/test_carts.py?",
            "error: shop/logo.png has no outline: it is left out of the index as binary.",
            "error: There is no file or folder 'nowhere'. Give a path from the project's root.",
        ]
    )
    assert "outside the project" in ask(shop, "outline", path="../elsewhere")


def test_a_bare_name_is_a_missing_file_if_it_has_a_file_s_extension(shop):
    for name in ("nope.py", "nope.rs", "nope.png"):
        assert ask(shop, "outline", path=name).startswith(f"error: There is no file or folder '{name}'.")
    assert ask(shop, "outline", path="Cart.nope").startswith("error: No symbol")


@pytest.mark.anyio
async def test_an_unchanged_skeleton_is_referred_to_until_a_compaction(shop):
    agent = Claude(shop)
    refresh(shop)
    async with served(shop) as call:

        async def outline(**arguments):
            arguments["path"] = "shop/carts.py"
            return await call("outline", agent.announce("outline", **arguments), **arguments)

        assert "total(*, discount" in await outline()
        assert (await outline()).startswith("Unchanged since outlined above: shop/carts.py. Pass resend=true")
        assert "total(*, discount" in await outline(resend=True)
        agent.edit("shop/carts.py", "def helper", "def assist")
        assert "def assist" in await outline()
        agent.compact()
        assert "total(*, discount" in await outline()
