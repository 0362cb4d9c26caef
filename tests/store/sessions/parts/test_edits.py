from store.sessions.events import Edited, EditedElsewhere, Read, SymbolChange
from store.sessions.parts import edits
from tests.support.sessions import edit, folded

ONE, TWO, THREE = (digit * 40 for digit in "123")


def test_a_file_keeps_its_first_content_and_its_latest_change():
    session = folded(
        edit("a.py", "f", before=ONE, digest=TWO),
        Read("b.py"),
        Edited("a.py", "modified", (SymbolChange("g", "added"),), (3, 9), TWO, THREE),
    )
    assert session.edits.files == {
        "a.py": {
            "change": "modified",
            "symbols": {"f": "modified", "g": "added"},
            "has_more": False,
            "lines": [3, 9],
            "original": ONE,
            "digest": THREE,
            "versions": [ONE[:10], TWO[:10]],
            "delegated": False,
            "step": 3,
        }
    }
    assert (session.edits.reverts, session.edits.forgotten) == ([], 0)


def test_restoring_an_earlier_content_is_a_revert():
    session = folded(edit("a.py", "f", before=ONE, digest=TWO), edit("a.py", "f", before=TWO, digest=ONE))
    assert session.edits.reverts == [{"path": "a.py", "symbols": ["f"]}]


def test_writing_the_same_content_again_is_no_revert():
    assert folded(*[edit("a.py", before=ONE, digest=ONE)] * 3).edits.reverts == []


def test_a_file_that_was_added_and_removed_is_a_revert_and_no_edit():
    session = folded(Edited("a.py", "added"), Edited("a.py"), Edited("a.py", "removed"))
    assert (session.edits.files, session.edits.reverts) == ({}, [{"path": "a.py", "symbols": []}])


def test_the_changes_of_a_file_add_up_to_their_net_effect():
    histories = {"new": ["added", "modified"], "gone": ["modified", "removed"], "back": ["removed", "added"]}
    session = folded(*(Edited(path, change) for path, changes in histories.items() for change in changes))
    changes = {path: file["change"] for path, file in session.edits.files.items()}
    assert changes == {"new": "added", "gone": "removed", "back": "modified"}


def test_a_symbol_that_comes_back_is_modified_and_a_later_signature_or_removal_wins():
    session = folded(
        edit("a.py", "back", change="removed"),
        edit("a.py", "back", change="added"),
        edit("a.py", "widened"),
        edit("a.py", "widened", "dropped", change="signature"),
        edit("a.py", "dropped", change="removed"),
    )
    assert session.edits.files["a.py"]["symbols"] == {"back": "modified", "widened": "signature", "dropped": "removed"}


def test_a_file_is_a_subagents_only_if_subagents_made_every_edit():
    session = folded(Edited("theirs", agent="x"), Edited("both"), Edited("both", agent="x"))
    assert [file["delegated"] for file in session.edits.files.values()] == [True, False]


def test_the_oldest_files_make_room_and_are_counted(monkeypatch):
    monkeypatch.setattr(edits, "MAX_FILES", 2)
    session = folded(*map(Edited, "abacd"))
    assert (list(session.edits.files), session.edits.forgotten) == (["c", "d"], 2)


def test_files_outside_the_work_tree_are_listed_once_with_the_latest_last():
    assert folded(*map(EditedElsewhere, ["/a", "/b", "/a"])).edits.elsewhere == ["/b", "/a"]


def test_files_that_are_edited_again_count_once_until_there_are_too_many_to_tell(monkeypatch):
    monkeypatch.setattr(edits, "MAX_FILES", 2)
    monkeypatch.setattr(edits, "MAX_DROPPED", 2)
    twice, more = (folded(*map(Edited, paths)).edits for paths in ("abcdabcd", "abcde"))
    assert [(each.forgotten, each.is_undercounted) for each in (twice, more)] == [(2, False), (2, True)]
