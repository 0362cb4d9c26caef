import json

import pytest

from store import jsonc


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{"url": "http://a/*b*/", "n": [1, 2]}', {"url": "http://a/*b*/", "n": [1, 2]}),
        ('{"url": "http://a/*b*/", // why\n /* and */ "n": [1, 2,],}', {"url": "http://a/*b*/", "n": [1, 2]}),
        ('{"a": 1, "a": 2,}', {"a": 2}),
        ("// nothing yet", {}),
        ("", {}),
    ],
)
def test_comments_and_trailing_commas_do_not_change_the_value(text, value):
    assert jsonc.loads(text) == value


def test_a_fault_is_placed_in_the_text_as_it_was_written():
    with pytest.raises(json.JSONDecodeError, match="Expected ',' or '}': line 2 column 19"):
        jsonc.loads('{\n/* note */ "a": 1 "b": 2}')


def test_endless_nesting_is_a_fault_like_any_other():
    with pytest.raises(json.JSONDecodeError, match="Nested too deeply"):
        jsonc.loads("[" * 200_000)
