from store.sessions.events import Compacted, Edited, Prompted, Read
from tests.support.sessions import folded


def test_a_file_keeps_when_and_how_it_was_last_opened():
    session = folded(Read("a.py", None, "old"), Prompted("Go on"), Compacted(), *[Read("a.py", (2, 4), "new")] * 2)
    when = {"step": 5, "turn": 1, "window": 1, "windows": 2}
    assert session.files.opened == {"a.py": when | {"reads": 3, "whole": False, "ranges": [[2, 4]], "digest": "new"}}


def test_only_the_lines_that_were_read_or_written_whole_have_been_seen():
    files = folded(Read("part", (2, 4)), Read("whole"), Edited("whole"), Edited("new", "added"), Edited("old")).files
    assert [files.has_seen("part", line) for line in range(1, 6)] == [False, True, True, True, False]
    assert [files.has_seen(path, 9) for path in ("whole", "new", "old", "other")] == [True, True, False, False]
    assert files.read() == ["part", "whole"]


def test_ranges_are_merged_when_they_touch_on_either_side_and_not_across_a_gap():
    session = folded(*(Read("a.py", lines) for lines in [(10, 12), (7, 9), (14, 15), (1, 5)]))
    assert session.files.opened["a.py"]["ranges"] == [[7, 12], [14, 15], [1, 5]]


def test_a_window_holds_the_files_opened_in_it_that_still_exist():
    removals = [Edited(path, "removed") for path in ("c", "never opened")]
    session = folded(Read("a"), Compacted(), Read("b"), Read("c"), Edited("d", digest="known"), *removals)
    assert (session.files.in_window(0), session.files.in_window(1)) == (["a"], ["d", "b"])
    assert session.files.opened["d"]["digest"] == "known"
