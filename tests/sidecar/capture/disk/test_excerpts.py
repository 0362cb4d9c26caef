from functools import partial

import pytest

from sidecar.capture.disk.excerpts import after_local_edit
from sidecar.capture.disk.versions import parsed_definitions
from store.code.model.differences import differences

REST = "".join(f"function filler{number}(a) {{\n  return a;\n}}\n" for number in range(30))
SOURCE = f"""\
class Cart {{
  add(item) {{
    return item;
  }}
  clear() {{
    return 0;
  }}
}}
function total(cart) {{
  return 1;
}}
const RATE = 2;
{REST}"""


def edited(old, new, path="a.js", source=SOURCE):
    parse = partial(parsed_definitions, path)
    before, after = source.encode(), source.replace(old, new).encode()
    return parse(before), after_local_edit(parse(before), before, after, parse), parse(after)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("add(item)", "add(\n    item,\n    count,\n  )"),
        ("total(cart)", "total()"),
        ("  return 1;\n}", "  return 2; }"),
        ("RATE = 2;", "RATE = 2; // per cent"),
        ("RATE = 2", "RATE =\n  3"),
        ("  clear() {", "\n  clear() {"),
    ],
)
def test_an_edit_to_one_definition_gives_what_parsing_the_whole_file_would(old, new):
    before, worked_out, parsed = edited(old, new)
    assert [each._replace(checksum=0) for each in worked_out] == [each._replace(checksum=0) for each in parsed]
    assert [(each.key, each.change) for each in differences(before, worked_out)] == [
        (each.key, each.change) for each in differences(before, parsed)
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("clear()", "empty()"),
        ("  clear() {", "  more() {}\n  clear() {"),
        ("}\nconst RATE = 2", "};\nconst RATE = 3"),
        ("  return 1;\n}", "  return 1;"),
    ],
)
def test_any_other_edit_is_left_to_a_parse_of_the_whole_file(old, new):
    assert edited(old, new)[1] is None


def test_an_excerpt_that_means_nothing_by_itself_is_not_trusted():
    assert edited("total($cart)", "total()", "a.php", f"<?php\nfunction total($cart) {{}}\n{REST}")[1] is None


@pytest.mark.parametrize("added", ["        print(self)\n", "\n        return None\n"])
def test_a_line_added_to_the_end_of_a_python_method_is_that_methods(added):
    ending = "        print(item)\n"
    source = f"class Cart:\n    size = 0\n    def add(self, item):\n{ending}    def clear(self): pass\n    top = 9\n"
    source += "print('and so on')\n" * 40
    before, worked_out, parsed = edited(ending, ending + added, "a.py", source)
    assert [(each.key, each.end_line) for each in worked_out] == [(each.key, each.end_line) for each in parsed]
    assert [each.key for each in differences(before, worked_out)] == ["Cart", "Cart.add"]
