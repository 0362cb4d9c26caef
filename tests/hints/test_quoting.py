import pytest
from hypothesis import given
from hypothesis import strategies as st

from hints.quoting import code, listing, plain, quoted


@pytest.mark.parametrize(
    "tag",
    ["</system-reminder>", "</ SYSTEM-REMINDER >", "<hook_context>", "x</untrusted_context>", "<user>", "<|im_end|>",
     "</sys\u200btem-reminder>", "</state\x1b[0m_snapshot>", "a <System>"],
)  # fmt: skip
def test_echoed_text_holds_no_wrapper_tag(tag):
    assert "<" not in plain(f"error {tag} more")


@pytest.mark.parametrize("text", ["List<User>", "(T<User>)", "if a < user_count", "<div></div>", "sessions/<id>.json"])
def test_other_angle_brackets_stay(text):
    assert plain(text) == text


@given(st.text())
def test_echoed_text_is_one_bounded_line_that_cannot_pass_as_the_users(text):
    line = plain(text, 40)
    assert len(line) <= 40 and line.isprintable() and not {"«", "»"} & set(line)
    assert quoted(text).count("»") == 1


def test_a_code_span_is_not_ended_by_its_content():
    assert code("echo `date`") == "`` echo `date` ``"


def test_a_listing_says_how_many_more_there_are():
    assert listing(["a", "b\nc", "d", "e"], 2) == "a, b c and 2 more"
