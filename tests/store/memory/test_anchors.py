import json
import os
from pathlib import Path

import pytest

from store.project import find_project
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import git
from tests.support.systems import LONG_AGO, give_creation_times
from tests.support.tools import ask

PRICING = Path("shop/pricing.py")


def standing():
    (note,) = json.loads(sidecar("memory", "--all", "--json").output)
    return note["about"], note["state"]


def rewrite(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("def with_tax", "import math\n\n\ndef with_tax", ("shop/pricing.py::with_tax", "current")),
        ("cents / 100", "cents / 100.0", ("shop/pricing.py::with_tax", "current")),
        ("round(taxed)", "int(taxed)", ("shop/pricing.py::with_tax", "changed")),
        ("with_tax", "gross", ("shop/pricing.py::gross", "current")),
        ("with_tax(cents, country)", "gross(cents, country, day)", ("shop/pricing.py::gross", "changed")),
    ],
)
def test_a_note_tracks_its_symbol_through_an_edit(shop, old, new, expected):
    ask(shop, "remember", text="Round once.", about="with_tax")
    rewrite(PRICING, old, new)
    assert standing() == expected


def test_a_removed_symbol_is_not_taken_for_its_lookalike_and_its_note_returns_with_it(shop):
    ask(shop, "remember", text="For display only.", about="in_euros")
    rewrite(PRICING, "def in_euros(cents):\n    return cents / 100\n", "")
    assert standing() == ("shop/pricing.py::in_euros", "gone")
    assert "For display" not in Claude(shop).read(str(PRICING))
    git(shop.root, "checkout", ".")
    assert standing() == ("shop/pricing.py::in_euros", "current")


def test_a_method_follows_its_renamed_class(shop):
    ask(shop, "remember", text="Excludes tax.", about="Cart.total")
    rewrite(Path("shop/cart.py"), "Cart", "Basket")
    assert standing() == ("shop/cart.py::Basket.total", "current")


@pytest.mark.parametrize(
    ("about", "old", "new", "expected"),
    [
        ("with_tax", "shop/pricing.py", "shop/money.py", "shop/money.py::with_tax"),
        ("shop/pricing.py", "shop/pricing.py", "money.py", "money.py"),
        ("settings.ini", "settings.ini", "shop.ini", "shop.ini"),
    ],
)
@pytest.mark.parametrize("is_opened", [False, True])
def test_a_note_follows_a_renamed_file(shop, about, old, new, expected, is_opened):
    ask(shop, "remember", text="Agreed with the accountant.", about=about)
    git(shop.root, "mv", old, new)
    if is_opened:
        assert f"on {expected}: Agreed" in Claude(shop).read(new)
    assert standing() == (expected, "current")


def test_a_note_follows_a_renamed_file_where_a_move_leaves_its_times_alone(shop, monkeypatch):
    give_creation_times(monkeypatch)
    os.utime(PRICING, (LONG_AGO, LONG_AGO))
    ask(shop, "remember", text="Agreed with the accountant.", about="with_tax")
    git(shop.root, "mv", "shop/pricing.py", "shop/money.py")
    assert standing() == ("shop/money.py::with_tax", "current")


def test_a_note_follows_a_function_that_the_agent_moves_in_two_edits(shop):
    ask(shop, "remember", text="Round once.", about="with_tax")
    agent, function = Claude(shop), PRICING.read_text(encoding="utf-8").partition("\n\n\n")[0]
    agent.edit(str(PRICING), function, "")
    assert "on shop/tax.py::with_tax: Round once." in agent.write("shop/tax.py", function)


def test_work_trees_share_notes_and_each_judges_them_by_its_own_code(shop, tmp_path):
    ask(shop, "remember", text="Round once.", about="with_tax")
    git(shop.root, "worktree", "add", "-q", str(tmp_path / "other"))
    rewrite(tmp_path / "other" / PRICING, "round(", "int(")
    assert "which has changed since: Round once." in Claude(find_project(str(tmp_path / "other")), "s2").read(
        str(PRICING)
    )
    assert "with_tax: Round once." in Claude(shop).read(str(PRICING))
