import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.code.model.headings import headings

MARKDOWN = "---\ntitle: x\n---\n# C#\n```sh\n# a comment\n```\n### Deep ##\nUnderlined\n---\n"
RESTRUCTURED = "=====\nTitle\n=====\n\nPart\n====\n\nDetail\n------\n\nNext\n====\n"
YAML = "name: ci\n# note\njobs:\n  test:\n    steps:\n      - run: make\n"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.md", MARKDOWN, ["4 C#", ".8 Deep", ".9 Underlined"]),
        ("a.rst", RESTRUCTURED, ["2 Title", ".5 Part", "..8 Detail", ".11 Next"]),
        ("a.toml", "[tool]\nx = [\n  [1],\n]\n[[tool.item]]\n", ["1 [tool]", "5 [[tool.item]]"]),
        ("a.yml", YAML, ["1 name", "3 jobs", ".4 test"]),
        ("a.json", '{\n  "name": "x",\n  "scripts": {\n    "test": "y"\n  }\n}\n', ['2 "name"', '3 "scripts"']),
        ("Makefile", "test: lint\n\tpytest\n", ["1 test: lint"]),
        ("a.sh", "build() {\n  make\n}\n", ["1 build()"]),
        ("empty.txt", "", []),
    ],
)
def test_text_without_a_parser_has_a_skeleton(path, text, expected):
    assert [f"{'.' * each.level}{each.line} {each.title}" for each in headings(path, text)] == expected


@given(st.sampled_from(["a.md", "a.rst", "a.ini", "a.yml"]), st.text("#=-`[]{: a\t\n"))
def test_every_heading_is_on_the_line_that_it_names(path, text):
    assert all(each.title in text.split("\n")[each.line - 1] for each in headings(path, text))
