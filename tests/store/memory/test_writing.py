from inline_snapshot import snapshot

from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.tools import ask, ask_json


def test_a_repeat_merges_and_raises_the_confidence(shop):
    first = ask_json(shop, "remember", text="Prices are whole cents.", kind="constraint")
    again = ask_json(shop, "remember", text="All prices must be in whole cents", kind="constraint")
    assert (again["id"], again["status"]) == (first["id"], "merged")
    assert again["note"]["confidence"] > first["note"]["confidence"]


def test_the_same_words_of_another_kind_or_about_other_code_stay_apart(shop):
    variants = [{}, {"kind": "decision"}, {"about": "with_tax"}, {"about": "in_euros"}]
    assert [ask_json(shop, "remember", text="Never return a float.", **given)["id"] for given in variants] == [
        1,
        2,
        3,
        4,
    ]


def test_a_conflict_is_shown_and_the_writer_can_replace_it(shop):
    ask(shop, "remember", text="Round the tax up.", about="with_tax", kind="decision")
    ask(shop, "remember", text="Agreed with the accountant.", about="with_tax")
    new = {"text": "Never round the tax up.", "about": "with_tax", "kind": "decision"}
    assert ask(shop, "remember", **new) == snapshot("""\
Kept as note 3 (decision, on shop/pricing.py::with_tax).
May conflict with note 1 (decision, on shop/pricing.py::with_tax): Round the tax up.
On the same code, note 2 (lesson, on shop/pricing.py::with_tax): Agreed with the accountant.
If one of those no longer holds, repeat this call with replaces=<its id>.\
""")
    assert ask(shop, "remember", **new, replaces=1) == snapshot("""\
Merged into note 3 (decision, on shop/pricing.py::with_tax).
It reads: Never round the tax up.
It replaces note 1.
On the same code, note 2 (lesson, on shop/pricing.py::with_tax): Agreed with the accountant.
If one of those no longer holds, repeat this call with replaces=<its id>.\
""")
    told = Claude(shop).read("shop/pricing.py")
    assert "Never round" in told
    assert "Round the tax up." not in told


def test_a_replacement_inherits_the_notes_kind_and_code(shop):
    ask(shop, "remember", text="Round up.", about="with_tax", kind="decision")
    note = ask_json(shop, "remember", text="Round down.", replaces="1")["note"]
    assert (note["kind"], note["about"]) == ("decision", "shop/pricing.py::with_tax")


def test_unhelpful_ratings_silence_a_note_and_a_helpful_one_brings_it_back(shop):
    ask(shop, "remember", text="Round once.", about="with_tax")
    assert ask(shop, "remember", unhelpful="1") == snapshot(
        "The confidence of note 1 (lesson, on shop/pricing.py::with_tax) is now 0.47."
    )
    sidecar("memory", "rate", 1, "unhelpful")
    assert "Round once" not in Claude(shop, "s1").read("shop/pricing.py")
    ask(shop, "remember", helpful="note 1")
    assert "Round once" in Claude(shop, "s2").read("shop/pricing.py")


def test_a_bad_call_names_its_fault_and_keeps_nothing(shop):
    calls = [
        {},
        {"text": "x" * 2001},
        {"text": "A.", "about": "with_taxes"},
        {"text": "A.", "about": "shop/absent.py"},
        {"text": "A.", "about": ".."},
        {"text": "A.", "replaces": "7"},
        {"text": "A.", "helpful": "9" * 20},
    ]
    assert [ask(shop, "remember", **given).replace(shop.root, "ROOT") for given in calls] == snapshot(
        [
            "error: A note needs `text`: what a later session should know, in a sentence or two.",
            "error: A note holds 2,000 characters and this has 2,001. Shorten or split it.",
            """\
error: No symbol 'with_taxes' is defined in this project. Try explore, or path:line. Near matches:
  shop.pricing.with_tax (shop/pricing.py:1)\
""",
            "error: There is no file or folder 'shop/absent.py'. Did you mean shop/cart.py, shop/pricing.py?",
            "error: '..' is outside the project. Give a path below ROOT.",
            "error: There is no note '7'. `sidecar memory` lists the notes with their ids.",
            "error: There is no note '99999999999999999999'. `sidecar memory` lists the notes with their ids.",
        ]
    )
    assert sidecar("memory", "--json").output == "[]\n"
