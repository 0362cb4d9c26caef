import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecar.install import jsonc

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.sampled_from(["// no", "/* no */", ",]"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text(max_size=3), VALUES, max_size=4), VALUES, st.sampled_from([None, 2, 4, "\t"]))
def test_putting_and_removing_a_value_gives_the_same_text_back(data, value, indent):
    text = json.dumps(data, indent=indent)
    added = jsonc.put(text, ["outer", "inner", 0], value)
    assert json.loads(added) == {**data, "outer": {"inner": [value]}}
    assert jsonc.remove(added, ["outer", "inner", 0]) == text


def test_a_new_value_is_laid_out_like_its_neighbours():
    assert jsonc.put('{\n\t"a": 1 // one\n}', ["b", 0], 2) == '{\n\t"a": 1, // one\n\t"b": [\n\t\t2\n\t]\n}'


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{\n "a": 1, // one\n "x": 0, "b": 2\n}', '{\n "a": 1, // one\n  "b": 2\n}'),
        ('{\n "a": 1, // one\n "x": 0 }', '{\n "a": 1 // one\n  }'),
        ('{\n // about b\n "x": 0,\n "b": 2,\n}', '{\n // about b\n "b": 2,\n}'),
    ],
)
def test_removing_keeps_the_comments_and_neighbours(text, left):
    assert jsonc.remove(text, ["x"]) == left


def test_a_container_that_holds_a_comment_stays():
    assert jsonc.remove('{"a": [/* mine */ 1]}', ["a", 0]) == '{"a": [/* mine */]}'


@pytest.mark.parametrize(
    "text", ['{"a": ', "{a: 1}", '{"a" 1}', '{"a": 1 "b": 2}', "{} {}", "{/* open", "[,]", "[" * 9999]
)
def test_broken_text_is_refused_with_its_position(text):
    with pytest.raises(json.JSONDecodeError, match="line 1 column"):
        jsonc.loads(text)
