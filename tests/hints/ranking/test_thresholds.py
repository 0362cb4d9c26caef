"""The hints that name files, as an agent gets them through the real hook."""

import pytest
from inline_snapshot import snapshot

from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.recordings import TASK, make_shop


@pytest.fixture
def agent(tmp_path):
    project, _ = make_shop(tmp_path)
    refresh(project)
    return Claude(project)


def test_a_request_with_enough_to_go_on_is_told_where_to_start(agent):
    assert agent.prompt(TASK) == snapshot(
        "[sidecar] Likely place to start: shop/cart.py:9 Cart.total (named in the request)."
    )


@pytest.mark.parametrize("prompt", ["hello", "commit this and push it", "what is the total so far?"])
def test_small_talk_gets_no_hint(agent, prompt):
    assert agent.prompt(prompt) == ""


def test_related_code_is_named_once(agent):
    assert agent.read("shop/cart.py", 9, 10) == snapshot(
        "[sidecar] Related, not yet opened: shop/discounts.py:1 apply_coupon (called in what you read in cart.py)."
    )
    assert agent.read("shop/cart.py", 9, 10) == ""
    assert "discounts.py" not in agent.edit("shop/cart.py", "sum(self.prices), coupon", "0, coupon")


@pytest.mark.parametrize(("setting", "value"), [("HINTS", "off"), ("HINTS", "quiet"), ("HINT_TOKENS", "10")])
def test_settings_silence_a_hint_that_is_not_sure(agent, monkeypatch, setting, value):
    monkeypatch.setenv(f"SIDECAR_{setting}", value)
    assert agent.read("shop/cart.py", 9, 10) == ""


def grep(agent, pattern, *files):
    response = {"mode": "files_with_matches", "filenames": files, "numFiles": len(files)}
    return agent.tool("Grep", {"pattern": pattern}, tool_response=response)


def test_of_a_search_s_many_hits_the_definition_is_named(agent):
    agent.prompt("the voucher makes the sum a cent too high")
    hits = "shop/cart.py", "shop/discounts.py", "tests/test_cart.py"
    assert "Likely worth opening: shop/discounts.py:1 apply_coupon" in grep(agent, "apply_coupon|test_total", *hits)


def test_a_search_with_few_hits_needs_no_hint(agent):
    agent.prompt("the voucher makes the sum a cent too high")
    assert grep(agent, "apply_coupon", "shop/cart.py", "shop/discounts.py") == ""


def test_being_a_hit_is_no_reason_to_name_a_file(agent):
    agent.prompt("have a look around")
    assert grep(agent, "ret.rn", "shop/receipts.py", "shop/shipping.py", "shop/tax.py") == ""


def test_a_short_request_that_names_a_symbol_is_enough(agent):
    assert agent.prompt("speed up parcel_weight") == snapshot(
        "[sidecar] Likely place to start: shop/shipping.py:1 parcel_weight (named in the request)."
    )


def test_a_name_from_an_earlier_prompt_is_not_put_down_to_the_latest(agent):
    agent.prompt("speed up parcel_weight")
    agent.prompt("and mind the rounding as well")
    assert agent.session().trail.leads["shop/shipping.py"]["reason"] == "named in an earlier request"


def test_a_hint_does_not_merely_repeat_the_prompt_s_path(agent):
    assert "receipt.html" not in agent.prompt("tidy templates/receipt.html")


def test_in_mid_session_a_start_hint_needs_grounds(agent):
    agent.read("shop/tax.py")
    chatter = "Thanks, that looks right to me, so the next thing that I would like us to think about some more is "
    assert agent.prompt(chatter + "whether each and every item is right") == ""
    assert "shop/discounts.py:1 apply_coupon" in agent.prompt(chatter + "how apply_coupon rounds its result")


@pytest.mark.parametrize(
    "prompt",
    [
        "Fix the tax in total(). Never edit tests/test_cart.py",
        "Fix the tax in total() without touching tests/test_cart.py or shop/tax.py.",
        "Don't modify `shop/tax.py`, `tests/test_cart.py`, just fix the tax in total()",
        "Fix the tax in total(), and leave tests/test_cart.py alone.",
        "tests/test_cart.py is off limits. Fix the tax in total().",
    ],
)
def test_a_forbidden_file_is_no_place_to_start(agent, prompt):
    hint = agent.prompt(prompt)
    assert "shop/cart.py:9 Cart.total (named in the request)" in hint
    assert [path for path in ("tests/test_cart.py", "shop/tax.py") if path in prompt and path in hint] == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Fix total() in shop/cart.py. Do not change the other methods of shop/cart.py.",
        "Don't forget to change total() in shop/cart.py",
    ],
)
def test_a_file_that_is_asked_for_is_not_taken_as_forbidden(agent, prompt):
    agent.prompt(prompt)
    assert agent.session().trail.leads["shop/cart.py"]["line"] == 9
