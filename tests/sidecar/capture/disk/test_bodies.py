import pytest

from sidecar.capture.disk.bodies import after_body_edit
from sidecar.capture.disk.versions import parsed_definitions
from store.code.model.differences import differences

SOURCE = b"""\
class Cart:
    def add(
        self,
        item,
    ):
        def check():
            return item

        self.last = item
        return check()

    def clear(self):
        pass
"""


def edited(old, new):
    source = SOURCE.replace(old, new)
    before = parsed_definitions("a.py", SOURCE)
    return before, after_body_edit(before, SOURCE, source), parsed_definitions("a.py", source)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"return item", b"item += 1\n            return item"),
        (b"check()\n\n", b"1\n\n"),
        (b"pass", b"x = 1\n        pass"),
    ],
)
def test_an_edit_inside_a_body_gives_what_the_parser_would(old, new):
    before, worked_out, parsed = edited(old, new)
    assert [each._replace(checksum=0) for each in worked_out] == [each._replace(checksum=0) for each in parsed]
    assert [each.key for each in differences(before, worked_out)] == [each.key for each in differences(before, parsed)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"item,", b"item, count,"),
        (b"def check", b"def test"),
        (b"self.last", b"last"),
        (b"pass", b"pass\n    def more(self): ..."),
    ],
)
def test_any_other_edit_is_left_to_the_parser(old, new):
    assert edited(old, new)[1] is None
