import pytest

from sidecar.capture import actions
from sidecar.capture.activity import Locator
from store.sessions.events import Branched, Committed, Referenced, UsedPlan

ADDRESS = "https://example.com/acme/shop/pull/12"
DOCUMENT = "git commit -q -m \"$(cat <<'EOF'\nRound once\n\nWhy.\nEOF\n)\""


def landmarks(command, output="", exit_code=0):
    events = actions.ran(command, output, exit_code, Locator("/shop")).events
    return [event for event in events if isinstance(event, Branched | Committed | Referenced | UsedPlan)]


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("git commit -am x", "[tax 1a2b3c4] Round\n 1 file", [Branched("tax"), Committed("1a2b3c4", "Round", "tax")]),
        ("git commit --amend", "[detached HEAD 1a2b3c4] Round", [Committed("1a2b3c4", "Round", "", True)]),
        (DOCUMENT, "", [Committed("", "Round once")]),
        (f"{DOCUMENT} && git log --oneline", "1a2b3c4 Round once\n5d6e7f8 Old", [Committed("1a2b3c4", "Round once")]),
        ("git checkout -q -b tax origin/main", "", [Branched("tax")]),
        ("git checkout tax", "Switched to branch 'tax'", [Branched("tax")]),
        ("git status -sb", "## v1.2...origin/v1.2 [ahead 1]", [Branched("v1.2")]),
        ("git branch --show-current", "tax\n", [Branched("tax")]),
        ("git checkout 1a2b3c4", "HEAD is now at 1a2b3c4 Old", [Branched("")]),
        ("git worktree add -b tax ../tax", "HEAD is now at 1a2b3c4 Old", [Branched("tax", "used", "../tax")]),
        ("git branch -D tax", "", [Branched("tax", "deleted")]),
        (
            "gh pr create --title Tax --body 'Like #3'",
            ADDRESS,
            [Referenced("pull", "12", "acme/shop", "opened", "Tax")],
        ),
        ("gh pr merge 12 --squash", "", [Referenced("pull", "12", "", "merged")]),
        ("gh pr merge 12 --auto", "", [Referenced("pull", "12")]),
        ("gh pr view", f"title:\tTax\nurl:\t{ADDRESS}", [Referenced("pull", "12", "acme/shop", "", "Tax")]),
        ("gh issue view -R acme/shop 5 --json body", "{}", [Referenced("issue", "5", "acme/shop")]),
        ("gh api repos/acme/shop/pulls/12/comments | jq .", "", [Referenced("pull", "12", "acme/shop")]),
        ("gh api 'repos/{owner}/{repo}/pulls/12'", "", [Referenced("pull", "12")]),
        ("gh pr view 5 -R https://me:word@example.com/acme/shop", "", [Referenced("pull", "5")]),
        ("glab mr view 4", "", [Referenced("pull", "4")]),
        ("cat /me/plans/tax.md", "", [UsedPlan("/me/plans/tax.md", "read")]),
    ],
)
def test_a_command_shows_its_commit_branch_pull_request_or_plan(command, output, expected):
    assert landmarks(command, output) == expected


@pytest.mark.parametrize(
    ("command", "output", "exit_code"),
    [
        ("git commit -qm Round", "hook refused", 1),
        ("git commit -m Round | tail -3", "hook refused", 0),
        ("git checkout -b tax | cat", "fatal: a branch named 'tax' already exists", 0),
        ("git checkout cart.py", "", 0),
        ("git status && git checkout -q tax", "On branch old", 0),
        ("cd /tmp/scratch && git commit -m x", "[main 1a2b3c4] x", 0),
        ("cd /tmp/scratch && git worktree add -b test ./test", "", 0),
        ("cat log.txt", "[tax 1a2b3c4] Round\nOn branch tax", 0),
        ("echo 'git commit -qm x; gh pr view 3'", "", 0),
        ("gh pr list", ADDRESS, 0),
    ],
)
def test_what_failed_or_happened_elsewhere_shows_nothing(command, output, exit_code):
    assert landmarks(command, output, exit_code) == []


def test_a_commit_stands_when_the_push_after_it_fails_and_a_refused_merge_is_none():
    assert Committed("1a2b3c4", "x", "tax") in landmarks("git commit -m x && git push", "[tax 1a2b3c4] x\nerror: no", 1)
    assert landmarks("gh pr merge 12", "X Pull request is not mergeable", 1) == [Referenced("pull", "12")]
