import pytest
from inline_snapshot import snapshot

from hints.advice import RULES, advise
from hints.situation import Sources
from store.sessions.events import Compacted, Hinted, Prompted, Queried, Read
from store.sessions.session import Session
from store.settings import Settings
from tests.support.indexing import indexed
from tests.support.sessions import FixedDisk, edit, failed, folded, passed

USERS = "".join(
    f"--- shop/user{n}.py\nfrom shop.money import cents\ndef use{n}():\n    return cents({n})\n" for n in range(12)
)
SHOP = f"""\
--- shop/money.py
def cents(amount):
    return round(amount * 100)
--- shop/cart.py
from shop.money import cents
def total(items):
    return cents(sum(items))
--- shop/checkout.py
from shop.cart import total
def pay(items):
    return total(items)
--- tests/test_cart.py
from shop.cart import total
def test_total():
    assert total([1]) == 100
{USERS}"""
TOTAL = Queried("understand", "shop.cart.total", ("shop/cart.py", "total"), ("shop.cart.total",))
RANKED = ("start", "related", "searched")


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECAR_HOME", str(tmp_path_factory.mktemp("state")))
        return indexed(tmp_path_factory.mktemp("shop"), SHOP, with_git=False)


def hints_during(code, *events, disk=None, **settings):
    """What is said after each event, apart from the ranker's suggestions."""
    session, said = Session(), []
    for event in events:
        session.apply(event)
        for hint in advise(session, [event], code, Settings(**settings), Sources(disk=disk)):
            session.apply(hint)
            said += [hint.text] if hint.rule not in RANKED else []
    return said


def test_rule_names_are_distinct():
    assert len({rule.name for rule in RULES}) == len(RULES)


def test_an_area_explored_again_is_told_apart_into_new_and_seen(code):
    first = Queried("explore", "cart", symbols=("shop.cart.total",))
    again = first._replace(symbols=("shop.cart.total", "shop.checkout.pay"))
    assert hints_during(code, first, again, again) == snapshot(
        ["You explored `cart` before. New this time: shop.checkout.pay. Already seen: shop.cart.total."]
    )


def test_a_symbol_asked_for_again_comes_with_its_unexamined_neighbours(code):
    assert hints_during(code, Read("shop/checkout.py"), TOTAL, TOTAL) == snapshot(
        [
            "You already asked about `total`. Its neighbours that you have not examined: "
            "cents (shop/money.py:1), test_total (tests/test_cart.py:2)."
        ]
    )


def test_nothing_counts_as_asked_before_across_a_compaction(code):
    assert hints_during(code, TOTAL, Compacted(), TOTAL) == []


def test_an_impact_on_edited_files_is_pointed_out(code):
    impact = TOTAL._replace(tool="prepare_change", files=("shop/cart.py", "shop/checkout.py", "tests/test_cart.py"))
    assert hints_during(code, edit("shop/cart.py"), impact) == []
    assert hints_during(code, edit("shop/checkout.py"), impact) == snapshot(
        ["This impact reaches files that you already edited: shop/checkout.py. Check those edits again."]
    )


def test_the_tenth_query_brings_an_unseen_key_symbol_near_the_work(code):
    others = [Queried("explore", f"area {number}") for number in range(9)]
    assert hints_during(code, *others[:8], TOTAL) == []
    assert hints_during(code, *others, TOTAL) == snapshot(
        ["A key symbol used by shop/cart.py that you have not seen: cents (shop/money.py:1)."]
    )
    assert hints_during(code, Read("shop/money.py"), *others, TOTAL) == []


def test_a_file_changed_on_disk_is_named_once(code):
    disk = FixedDisk({"shop/cart.py": "new", "shop/money.py": "same"})
    reads = [Read("shop/money.py", digest="same"), Read("shop/cart.py", digest="old"), Read("gone.py", digest="x")]
    assert hints_during(code, *reads, Prompted("go on"), disk=disk) == snapshot(
        [
            "Changed on disk since you read it: shop/cart.py. Read again before editing.",
            "Changed on disk since you read it: gone.py (deleted). Read again before editing.",
        ]
    )


def test_the_same_failure_with_nothing_changed_is_a_loop(code):
    first, again = failed("pytest -x", "1 failed in 0.2s"), failed("pytest -x | tail", "1 failed in 0.3s")
    assert hints_during(code, first, passed("cat shop/cart.py"), again, again) == snapshot(
        [
            "`pytest -x` has failed the same way 2 times with nothing changed in between. "
            "Change the code or the approach before you run it again."
        ]
    )


@pytest.mark.parametrize("between", [edit("shop/cart.py"), passed("pip install x"), Prompted("I started the database")])
def test_a_retry_after_a_change_is_no_loop(code, between):
    assert hints_during(code, failed("make"), between, failed("make")) == []


def test_a_different_error_is_no_loop(code):
    assert hints_during(code, failed("make", "no rule"), failed("make", "disk full")) == []


def test_code_edited_since_its_tests_ran_is_named_when_the_agent_moves_on(code):
    tests, commit = passed("pytest tests/test_cart.py"), passed("git add -A")
    assert hints_during(code, tests, edit("shop/cart.py"), Read("shop/cart.py")) == []
    assert hints_during(code, tests, edit("shop/cart.py"), tests, commit) == []
    assert hints_during(code, tests, edit("shop/user1.py"), edit("README.md"), commit) == []
    assert hints_during(code, tests, edit("shop/cart.py"), commit, commit) == snapshot(
        ["Edited since its tests last ran: shop/cart.py. Run `pytest tests/test_cart.py`."]
    )


def test_a_hint_is_said_again_in_a_new_window(code):
    assert len(hints_during(code, TOTAL, TOTAL, TOTAL, Compacted(), TOTAL, TOTAL)) == 2


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({}, 2),
        ({"hints": "quiet"}, 1),
        ({"hints": "off"}, 0),
        ({"hint_tokens": 5}, 0),
        ({"session_hint_tokens": 50}, 1),
    ],
)
def test_the_settings_are_honoured_and_warnings_go_last(code, settings, count):
    assert len(hints_during(code, TOTAL, TOTAL, failed("make"), failed("make"), **settings)) == count


def rules_that_speak(code, before, events, disk=None, max_tokens=None, **settings):
    session = folded(*before, *events)
    return [hint.rule for hint in advise(session, events, code, Settings(**settings), Sources(disk=disk), max_tokens)]


def test_one_reply_holds_only_the_two_most_urgent_hints(code):
    before, events = [Read("shop/user1.py", digest="old"), TOTAL, failed("make")], [failed("make"), TOTAL]
    unchanged, changed = FixedDisk({"shop/user1.py": "old"}), FixedDisk({"shop/user1.py": "new"})
    assert rules_that_speak(code, before, events, unchanged, hint_tokens=1000) == ["loop", "symbol_again"]
    assert rules_that_speak(code, before, events, changed, hint_tokens=1000) == ["loop", "changed_on_disk"]


@pytest.mark.parametrize(
    ("spent", "suggestion", "warning"), [(600, ["symbol_again"], ["loop"]), (700, [], ["loop"]), (1000, [], [])]
)
def test_the_end_of_a_windows_budget_is_reserved_for_warnings(code, spent, suggestion, warning):
    earlier = Hinted("note", "1", "An earlier hint.", (), spent)
    assert rules_that_speak(code, [earlier, TOTAL], [TOTAL], session_hint_tokens=1000) == suggestion
    assert rules_that_speak(code, [earlier, failed("make")], [failed("make")], session_hint_tokens=1000) == warning


@pytest.mark.parametrize("limit", ["hint_tokens", "max_tokens"])
def test_the_hints_of_one_reply_share_its_budget(code, limit):
    before, events = [TOTAL, failed("make")], [failed("make"), TOTAL]
    warning, suggestion = advise(folded(*before, *events), events, code, Settings())
    both = warning.tokens + suggestion.tokens
    assert rules_that_speak(code, before, events, **{limit: both}) == ["loop", "symbol_again"]
    assert rules_that_speak(code, before, events, **{limit: warning.tokens + 5}) == ["loop"]


def test_a_repeated_question_says_so_when_nothing_is_left_to_see(code):
    overview = Queried("explore", "", symbols=("shop.cart.total",))
    assert hints_during(code, overview, overview) == [
        "You explored the project before. Nothing here is new. Already seen: shop.cart.total."
    ]
    reads = [Read(path) for path in ("shop/checkout.py", "shop/money.py", "tests/test_cart.py")]
    assert hints_during(code, *reads, TOTAL, TOTAL) == [
        "You already asked about `total`. You have examined its neighbours too."
    ]


def test_a_key_symbol_is_also_sought_near_the_files_of_a_search(code):
    others = [Queried("explore", f"area {number}") for number in range(9)]
    (hint,) = hints_during(code, *others, Queried("explore", "cart", files=("shop/cart.py",)))
    assert hint.endswith("cents (shop/money.py:1).")
