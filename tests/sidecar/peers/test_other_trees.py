import json

import pytest
from inline_snapshot import snapshot

from tests.support.agents import Claude, Gemini
from tests.support.commands import sidecar
from tests.support.peers import at_work, of_others, second_tree
from tests.support.projects import commit, git, write_files

PRICING, REPORT = "shop/pricing.py", "shop/report.py"


@pytest.fixture
def ann(project):
    return at_work(Claude, project, "aaaaaaaa-1", "Give the pricing functions better names.")


@pytest.fixture
def bob(project):
    return at_work(Gemini, second_tree(project), "bbbbbbbb-2", "Extend the report.")


def use_discount(agent):
    used = "from shop.pricing import discount\n\n\ndef heading():\n    return discount(1)"
    return of_others(agent.edit(REPORT, 'def heading():\n    return "Sales"', used))


def test_using_what_another_renamed_is_told_once(project, ann, bob):
    ann.edit(PRICING, "def discount", "def rebate")
    assert use_discount(bob).replace(project.root, "MAIN") == snapshot("""\
In the work tree MAIN, another agent (claude session aaaaaaaa) renamed `discount` (shop/pricing.py) to `rebate` \
moments ago. You use it at shop/report.py:5, which may break when the two are merged. Its task, which is not yours: \
"Give the pricing functions better names."\
""")
    assert of_others(bob.edit(REPORT, "discount(1)", "discount(2)") + bob.prompt("Call `discount` again.")) == ""


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("discount(cents)", "discount(cents, code)", "changed the signature of `discount` (shop/pricing.py) to `def"),
        ("def discount(cents):\n    return cents - 100\n", "", "removed `discount` (shop/pricing.py)"),
    ],
)
def test_a_new_signature_or_a_removal_is_told_even_once_it_is_committed_there(project, ann, bob, old, new, told):
    ann.edit(PRICING, old, new)
    commit(project.root)
    assert told in use_discount(bob)


def test_a_use_in_a_new_file_is_told_though_the_client_does_not_call_it_new(ann, bob):
    ann.edit(PRICING, "def discount", "def rebate")
    text = "from shop.pricing import discount\n\nSALE = discount(1)\n"
    write_files(bob.project.root, f"--- shop/sale.py\n{text}")
    told = Claude(bob.project, "terse").tool("Write", {"file_path": "shop/sale.py", "content": text}, tool_response={})
    assert "You use it at shop/sale.py:3" in told


def test_a_move_names_the_new_file(ann, bob):
    ann.write("shop/offers.py", "def discount(cents):\n    return cents - 100\n")
    ann.edit(PRICING, "def discount(cents):\n    return cents - 100\n", "")
    assert "moved `discount` (shop/pricing.py) to shop/offers.py" in use_discount(bob)


def test_a_use_from_before_the_renaming_is_told_at_the_next_step(ann, bob):
    assert use_discount(bob) == ""
    ann.edit(PRICING, "def discount", "def rebate")
    assert "to `rebate`" in bob.read("README.md")


def test_editing_the_symbol_itself_is_told(ann, bob):
    ann.edit(PRICING, "def discount", "def rebate")
    assert "You have edited it here" in bob.edit(PRICING, "100", "200")


def test_a_request_that_names_the_symbol_as_code_is_told(ann, bob):
    ann.edit(PRICING, "def discount", "def rebate")
    ann.edit(PRICING, "def with_tax", "def gross")
    assert of_others(bob.prompt("Show the discount in the report.")) == ""
    assert "renamed `with_tax` (shop/pricing.py) to `gross`" in bob.prompt("Use with_tax in the report.")


@pytest.mark.parametrize(("old", "new"), [("100", "200"), ("discount(cents)", "discount(cents, code=None)")])
def test_a_change_that_breaks_no_user_is_no_news(ann, bob, old, new):
    ann.edit(PRICING, old, new)
    assert use_discount(bob) == ""


def test_a_namesake_and_an_untouched_use_are_no_news(ann, bob):
    ann.edit(PRICING, "def discount", "def rebate")
    ann.edit(PRICING, "def with_tax", "def gross")
    said = bob.edit(REPORT, 'return "Sales"', "return discount()\n\n\ndef discount():\n    return 0")
    assert of_others(said + bob.edit("shop/cart.py", "len(prices)", "len(prices) + 1") + bob.read(PRICING)) == ""


@pytest.mark.parametrize("ending", ["taken back", "merged", "ended"])
def test_a_renaming_that_is_past_is_no_news(project, ann, bob, ending):
    ann.edit(PRICING, "def discount", "def rebate")
    if ending == "taken back":
        git(project.root, "checkout", ".")
    elif ending == "merged":
        git(bob.project.root, "merge", "-q", commit(project.root))
    else:
        ann.end()
    assert use_discount(bob) == ""


def test_the_listing_shows_who_is_active_where_and_the_overlaps(project, ann, bob):
    ann.edit(PRICING, "def discount", "def rebate")
    use_discount(bob)
    third = at_work(Claude, project, "cccccccc-3", "Raise the tax rate.")
    third.edit(PRICING, "1.19", "1.20")
    at_work(Claude, project, "dddddddd-4", "Look around.").end()
    shown = sidecar("sessions", "--root", project.root).output
    assert shown.partition("\n\n")[2].replace(project.root, "MAIN").replace(bob.project.root, "SECOND") == snapshot("""\
Active in MAIN (main): cccccccc, aaaaaaaa
Active in SECOND (second): bbbbbbbb

Overlaps:
  cccccccc edited shop/pricing.py, where aaaaaaaa has uncommitted changes (rebate, discount)
  bbbbbbbb uses discount (shop/pricing.py), which aaaaaaaa has renamed in MAIN
  aaaaaaaa edited shop/pricing.py, where cccccccc has uncommitted changes (with_tax)
""")
    listed = json.loads(sidecar("sessions", "--root", project.root, "--json").output)
    assert [(each["state"], [it["kind"] for it in each["overlaps"]]) for each in listed] == snapshot(
        [("ended", []), ("active", ["edited"]), ("active", ["uses"]), ("active", ["edited"])]
    )


def test_a_method_is_told_from_a_namesake_of_another_type(project, ann):
    ledger = "export class Ledger {\n  add(n: number) { return n; }\n}\n"
    page = (
        'import { Ledger } from "./ledger";\n\nexport function show(it: Ledger, all: Set<number>) {\n  return 0;\n}\n'
    )
    write_files(project.root, f"--- ledger.ts\n{ledger}--- page.ts\n{page}")
    commit(project.root)
    other = at_work(Claude, second_tree(project), "other", "Show the ledger.")
    ann.edit("ledger.ts", "add(", "book(")
    assert of_others(other.edit("page.ts", "return 0", "return all.add(1)")) == ""
    assert "renamed `Ledger.add` (ledger.ts) to `book`" in other.edit("page.ts", "all.add", "it.add")
