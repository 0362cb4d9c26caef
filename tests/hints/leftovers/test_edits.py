from hypothesis import given
from hypothesis import strategies as st

from hints.leftovers.edits import Edit, LineChange, line_changes
from hints.leftovers.source import FileText

TEXTS = st.lists(st.sampled_from(["", *"abcdefghij"]), max_size=25)


@given(TEXTS, TEXTS)
def test_the_changes_turn_the_old_text_into_the_new(old, new):
    patched = list(old)
    for change in line_changes(old, new):
        start = change.new_start - 1
        assert patched[start : start + len(change.removed)] == change.removed
        patched[start : start + len(change.removed)] = change.added
    assert patched == new


@given(TEXTS, TEXTS)
def test_a_line_that_was_kept_is_found_again(old, new):
    edit = Edit(FileText("a", ""), FileText("a", ""), line_changes(old, new))
    kept = {number: edit.line_after(number) for number in range(1, len(old) + 1) if edit.line_after(number)}
    assert [old[number - 1] for number in kept] == [new[number - 1] for number in kept.values()]


def test_distant_edits_are_told_apart():
    assert line_changes(list("abcde"), list("xbcdey")) == [LineChange(1, ["a"], 1, ["x"]), LineChange(6, [], 6, ["y"])]
