import json

import pytest

from store.sessions.events import Edited
from tests.support.runs import session_of, shell, still_failing


def checks(**states):
    rows = (f"{name}\t{state}\t1m\thttps://ci.example/actions/runs/77/job/1\t" for name, state in states.items())
    return shell("gh pr checks 12", "\n".join(rows), int("fail" in states.values()))


LOG = shell(
    "gh run view 77 --log-failed | tail -n 40",
    "test\tRun pytest\t2026-01-01T10:00:00.1Z FAILED tests/test_cart.py::test_total - assert 1 == 2\n"
    "test\tRun pytest\t2026-01-01T10:00:00.2Z ##[error]Process completed with exit code 1.",
)
PASS = shell("pytest tests", "3 passed in 1s")


def test_a_failed_job_is_listed_and_a_reviewing_bot_is_not():
    assert still_failing(checks(lint="fail", test="pass", reviewbot="fail")) == {"gh pr checks 12": ["lint"]}


def test_the_json_of_a_pull_request_is_read():
    jobs = [{"name": "lint", "conclusion": "FAILURE"}, {"name": "test", "conclusion": ""}]
    look = shell("gh pr view 12 --json statusCheckRollup", json.dumps({"statusCheckRollup": jobs}))
    assert still_failing(look) == {"gh pr checks 12": ["lint"]}


def test_only_the_latest_run_of_a_workflow_counts():
    def listing(*states):
        rows = (f"completed\t{state}\tTitle\tCI\ttax\tpush\t{90 - age}\t1m" for age, state in enumerate(states))
        return shell("gh run list --branch tax", "\n".join(rows))

    assert not still_failing(listing("success", "failure"))
    assert still_failing(listing("failure", "success")) == {"gh run view 90 --log-failed": ["CI"]}


def test_the_log_of_a_job_says_what_failed_in_it():
    assert still_failing(checks(test="fail"), LOG) == {"gh run view 77 --log-failed": ["test", "test_total"]}


@pytest.mark.parametrize(
    "later",
    [[checks(test="pass")], [Edited("cart.py"), PASS], [shell("git push")], [shell("git push"), LOG]],
    ids=["passes in CI", "mended here", "pushed", "its old log is read again"],
)
def test_a_failure_in_ci_ends(later):
    assert not still_failing(LOG, *later)


def test_a_job_that_is_running_again_is_not_taken_for_a_pass():
    assert still_failing(checks(test="fail"), checks(test="pending", lint="pass")) == {"gh pr checks 12": ["test"]}


def test_what_fails_only_in_ci_is_not_settled_here():
    (failure,) = session_of(LOG, PASS, Edited("cart.py"), PASS).commands.failures.values()
    assert failure["passes_here"]
