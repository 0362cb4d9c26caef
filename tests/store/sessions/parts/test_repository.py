import pytest

from store.sessions.events import Branched, Committed, Prompted, Referenced, Replied
from tests.support.sessions import folded


def named(*events):
    return [(each["kind"], number) for number, each in folded(*events).repository.references.items()]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Look at the comments on PR #7", [("pull", "7")]),
        ("看一下PR 44", [("pull", "44")]),
        ("Fix https://example.com/acme/shop/issues/3 please", [("issue", "3")]),
        ("See https://example.com/acme/shop/-/merge_requests/9", [("pull", "9")]),
        ("Take ticket SHOP-12", [("issue", "SHOP-12")]),
        ("There is a draft PR for this branch: `#158`.", [("pull", "158")]),
        ("Fix issue 2 and issue #3, then do PR 1 of the plan", []),
        ("The issue 10.5 seconds later is UTF-8", []),
        ("Merged: PR #11, PR #12, PR #13, PR #14, PR #15", []),
    ],
)
def test_pull_requests_and_issues_are_told_from_items_of_a_list(words, expected):
    assert named(Prompted(words)) == expected


def test_what_is_known_of_a_pull_request_adds_up():
    opened, commented = Referenced("pull", "12", "acme/shop", "opened", "Tax"), Referenced("issue", "12")
    assert folded(opened, commented, Replied("PR #12 is green.")).repository.references == {
        "12": {"kind": "pull", "repository": "acme/shop", "subject": "Tax", "action": "opened", "is_used": True}
    }


def test_an_amended_commit_and_a_deleted_branch_are_dropped():
    commits = [Committed("a" * 7, "One"), Committed("b" * 7, "Two"), Committed("c" * 7, "Better", amends=True)]
    repository = folded(Branched("old"), Branched("new"), *commits, Branched("old", "deleted")).repository
    assert [commit["subject"] for commit in repository.commits] == ["One", "Better"]
    assert (repository.branch, list(repository.branches), repository.commit_count) == ("new", ["new"], 2)


def test_a_long_session_keeps_only_the_latest():
    events = [
        each for n in range(500) for each in (Branched(f"b{n}"), Committed(f"{n}", "S"), Referenced("pull", f"{n}"))
    ]
    repository = folded(*events).repository
    assert max(map(len, (repository.branches, repository.commits, repository.references))) <= 12
    assert (repository.branch, repository.commit_count) == ("b499", 500)
