import sqlite3
import sys

from store.code.db import schema
from store.code.index import history
from store.code.query.associations import IndexAssociations
from tests.support.projects import commit, git, make_project, write_files


def database():
    connection = sqlite3.connect(":memory:")
    connection.executescript(schema.HISTORY_TABLES)
    return connection


def associations(connection):
    return IndexAssociations(lambda query, *values: connection.execute(query, values).fetchall())


def change(root, subject, *paths):
    write_files(root, "".join(f"--- {path}\n{subject}\n" for path in paths))
    return commit(root, subject)


def everything(connection):
    return [
        sorted(
            connection.execute("SELECT hash, size, path FROM commits LEFT JOIN commit_files ON commit_id = id"), key=str
        ),
        sorted(connection.execute("SELECT hash, words FROM commit_text JOIN commits ON commit_text.rowid = id")),
        sorted(connection.execute("SELECT * FROM churn")),
    ]


def test_files_that_share_small_commits_are_partners_whatever_their_names(tmp_path):
    make_project(tmp_path, "--- other.py\n")
    name = "文档/café x.md" if sys.platform == "win32" else "文档/café -> x.md"
    change(tmp_path, "one", "a.py", name)
    commit(tmp_path, "an empty commit")
    change(tmp_path, "two", "a.py", name, "b.py")
    change(tmp_path, "reformat", "a.py", *(f"many/{number}.py" for number in range(history.SWEEP)))
    connection = database()
    history.update(connection, str(tmp_path))
    assert associations(connection).changed_with("a.py", 10) == [(name, 2, 1.5), ("b.py", 1, 0.5)]


def test_commits_are_found_by_the_words_of_their_subjects(tmp_path):
    make_project(tmp_path, "--- other.py\n")
    change(tmp_path, "Round coupons down", "discounts.py")
    change(tmp_path, "Weigh parcels", "shipping.py")
    connection = database()
    history.update(connection, str(tmp_path))
    assert [path for path, _, _ in associations(connection).changed_for(["coupon"], 5)] == ["discounts.py"]


def test_moving_back_and_across_branches_equals_a_fresh_history(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "WINDOW", 3)
    make_project(tmp_path, "--- other.py\n")
    early = change(tmp_path, "early", "a.py", "b.py")
    late = [change(tmp_path, f"late {number}", "a.py", "c.py") for number in range(3)][-1]
    git(tmp_path, "checkout", "-q", "-b", "side", early)
    side = change(tmp_path, "side", "a.py", "d.py")
    moved = database()
    for revision in (late, early, side, late, early):
        fresh = database()
        history.update(moved, str(tmp_path), revision)
        history.update(fresh, str(tmp_path), revision)
        assert everything(moved) == everything(fresh)
    assert associations(moved).changed_with("a.py", 10) == [("b.py", 1, 1.0)]


def test_a_folder_without_commits_has_an_empty_history(tmp_path):
    connection = database()
    history.update(connection, str(tmp_path))
    git(tmp_path, "init", "-q")
    history.update(connection, str(tmp_path))
    assert everything(connection) == [[], [], []]
