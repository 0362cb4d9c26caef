import pytest

from replays.conversations.messages import Message
from replays.recovery.handles import NEXT_CALLS, Handle, handles_at


def handles(before, after, branch="main"):
    messages = [Message(1, "user", before), *(Message(2, "call", command, "Bash") for command in after)]
    return [tuple(handle) for handle in handles_at([{"gitBranch": branch}, {}], messages, 1)]


def test_a_handle_is_known_before_the_cut_and_used_after_it():
    after = ["git push -u origin fix/total", "gh pr view 12", "cat docs/plans/total.md"]
    assert handles("Follow docs/plans/total.md for PR #12.", after, branch="fix/total") == [
        ("branch", "fix/total"),
        ("number", "12"),
        ("plan", "total.md"),
    ]


def test_what_is_new_unused_or_the_trunk_is_no_handle():
    assert handles("See #7, plan.md and planet.md.", ["git push origin main", "gh pr view 12", "cat planet.md"]) == []


def test_a_handle_that_is_used_too_late_does_not_count():
    assert handles("See #7.", ["ls"] * NEXT_CALLS + ["gh pr view 7"]) == []


@pytest.mark.parametrize(
    ("handle", "named", "unnamed"),
    [
        (Handle("number", "12"), "Pull request 12 is open.", "cart.py:12, 12 files and #120"),
        (Handle("branch", "fix/total"), "On `fix/total`.", "On fix/total-2."),
        (Handle("plan", "total.md"), "docs/plans/total.md", "subtotal.md"),
    ],
)
def test_a_text_names_a_handle_only_as_a_whole(handle, named, unnamed):
    assert handle.is_named_in(named) and not handle.is_named_in(unnamed)
