import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.sessions.prose.messages import GAP, fitted, is_narration, sentences_of, split_sentences

REVIEW = """\
I will read the cart.
Let me write this up.

The cart's total is off by a cent. I compared forty orders with the invoices.

## Changes
- `cart.py`: rounds once
- `money.py`: has a new helper

## Findings
1. **Tax is rounded twice.** The second rounding is in [cart.py](/shop/cart.py:9).
2. Discounts ignore the currency.

The refund tests have not run yet."""


def gist(message, size=1000):
    return fitted(sentences_of(message), size)


def test_with_room_only_markup_and_narration_go():
    assert gist(REVIEW) == (
        "The cart's total is off by a cent. I compared forty orders with the invoices. Changes: • `cart.py`: rounds "
        "once • `money.py`: has a new helper; Findings: 1. Tax is rounded twice. The second rounding is in cart.py. "
        "2. Discounts ignore the currency. The refund tests have not run yet."
    )


def test_without_room_the_opening_open_work_and_numbered_items_stay():
    assert gist(REVIEW, 160) == (
        "The cart's total is off by a cent. […] Findings: 1. Tax is rounded twice. […] "
        "2. Discounts ignore the currency. The refund tests have not run yet."
    )


def test_an_item_is_never_shown_without_what_introduces_it():
    message = "I looked at three ways to speed this up.\n\nDo not do any of these:\n- Cache the remaining rates."
    assert all("Do not" in gist(message, size) for size in range(120) if "Cache" in gist(message, size))
    assert "Cache" in gist(message, 120)


def test_tables_short_code_and_unspaced_scripts_are_kept():
    assert gist("| # | Verdict |\n|---|---|\n| 1 | valid |") == "| # | Verdict | | 1 | valid |"
    assert "Verdict" not in gist("All the comments are checked.\n| # | Verdict |\n| 1 | valid, and mended |", 50)
    assert gist("Run it so:\n```sh\nTZ=UTC make test\n```") == "Run it so: `TZ=UTC make test`"
    assert (
        gist("原因是重複計算了稅額。其餘的部分我都檢查過了，沒有發現其他任何問題。", 15) == "原因是重複計算了稅額。 […]"
    )


@pytest.mark.parametrize("code", ["`rows[0](x)`", "`a ** b`", "src/**/a.py"])
def test_code_is_not_taken_for_markup(code):
    assert gist(f"The fault is in {code} here.") == f"The fault is in {code} here."


def test_a_sentence_does_not_end_in_code_brackets_or_an_abbreviation():
    line = "1. Use `a. b` here (see e.g. one. Or two). Then stop."
    assert split_sentences(line) == ["1. Use `a. b` here (see e.g. one. Or two).", "Then stop."]


def test_narration_is_told_from_a_finding():
    assert all(map(is_narration, ["Now let me check.", "I’m running the tests.", "Good, I'll fix it."]))
    assert not any(map(is_narration, ["Now the total is right.", "I'm seeing two roundings.", "It lets me in."]))


@given(
    st.lists(st.sampled_from([*"#*-|`>:.[]() \n。", "```", "**", "1. ", "word", GAP]), max_size=40), st.integers(0, 60)
)
def test_any_message_gives_one_line_of_about_the_size(pieces, size):
    text = gist("".join(pieces), size)
    assert "\n" not in text
    assert len(text.replace(GAP, "").strip()) <= size + text.count(GAP) + text.count(";")
