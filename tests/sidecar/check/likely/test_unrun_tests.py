"""What the check says of the tests that reach a session's change."""

import pytest

from sidecar.commands.check import check_project
from store.sessions.events import Checked
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.projects import make_project

SHOP = """
--- cart.py
def total(prices):
    return sum(prices)
--- mail.py
def send():
    return 1
--- tests/test_cart.py
from cart import total

def test_total():
    assert total([1]) == 1
--- tests/test_bill.py
from cart import total

def test_bill():
    assert total([]) == 0
--- tests/test_mail.py
from mail import send

def test_send():
    assert send()
"""
COMMIT = "git -c user.name=a -c user.email=a@example.com commit -qam work"


def started(tmp_path, files):
    project = make_project(tmp_path, files)
    refresh(project)
    agent = Claude(project)
    agent.prompt("Round the total.")
    return agent


@pytest.fixture
def agent(tmp_path):
    agent = started(tmp_path, SHOP)
    agent.edit("cart.py", "sum(prices)", "round(sum(prices))")
    return agent


def passes(agent, command):
    return agent.tool("Bash", {"command": command}, tool_response={"stdout": "1 passed in 0.01s", "stderr": ""})


def fails(agent, command, node):
    error = f"Exit code 1\nFAILED {node} - assert 2 == 1\n1 failed, 1 passed in 0.01s"
    return agent.tool("Bash", {"command": command}, event="PostToolUseFailure", error=error)


def at_the_end(agent):
    agent.stop()
    found = agent.events(Checked)[-1].findings
    return [(each.kind, each.file_path, each.reason) for each in found if each.kind in ("untested", "failing")]


def test_the_tests_that_reach_the_change_are_named_with_one_command(agent):
    reason = "tests for this change that have not run since it was edited. Run `python -m pytest {} {}`"
    paths = ["tests/test_cart.py", "tests/test_bill.py"]
    assert at_the_end(agent) == [("untested", path, reason.format(*paths)) for path in paths]


def test_a_run_of_other_tests_draws_the_finding_in_the_form_that_worked(agent):
    told = passes(agent, ".venv/bin/pytest -q tests/test_mail.py")
    assert "Run `.venv/bin/pytest -q tests/test_cart.py tests/test_bill.py`" in told


def test_a_direct_test_that_a_run_left_out_is_still_named(agent):
    passes(agent, "pytest tests/test_cart.py")
    assert [path for _, path, _ in at_the_end(agent)] == ["tests/test_bill.py"]


@pytest.mark.parametrize("command", ["pytest", "make test", "pytest tests/test_cart.py tests/test_bill.py"])
def test_a_covering_run_that_passed_is_met_with_silence_until_the_next_edit(agent, command):
    passes(agent, command)
    assert at_the_end(agent) == []
    agent.edit("cart.py", "round(", "int(")
    assert [kind for kind, _, _ in at_the_end(agent)] == ["untested", "untested"]


def test_a_failing_test_is_named_until_it_passes(agent):
    fails(agent, "pytest", "tests/test_cart.py::test_total")
    assert at_the_end(agent) == [("failing", "tests/test_cart.py", "`test_total` still fails")]
    agent.edit("cart.py", "round(", "int(")
    assert at_the_end(agent)[0][2] == "`test_total` failed before the last edit, and has not run since"
    agent.edit("cart.py", "int(", "abs(")
    passes(agent, "pytest")
    assert at_the_end(agent) == []


def test_a_failure_that_the_change_does_not_reach_is_left_out(agent):
    fails(agent, "pytest", "tests/test_mail.py::test_send")
    assert at_the_end(agent) == []


def test_a_commit_says_once_that_tests_have_not_run(agent):
    passes(agent, "pytest")
    agent.edit("cart.py", "round(", "int(")
    told = agent.run(COMMIT) + agent.prompt("Next.")
    assert told.count("Run `") == 1 and "tests/test_cart.py" in told


def test_a_plain_go_run_does_not_cover_a_test_behind_a_tag(tmp_path):
    test = "//go:build db\n\npackage a\n\nfunc TestSum(t *testing.T) { Sum() }\n"
    source = "package a\n\nfunc Sum() int { return 1 }\n"
    agent = started(tmp_path, f"--- go.mod\nmodule m\n--- a/a.go\n{source}--- a/a_test.go\n{test}")
    agent.edit("a/a.go", "return 1", "return 2")
    assert "Run `go test -tags=db ./a`" in passes(agent, "go test ./...")
    passes(agent, "go test -tags=db ./a")
    assert at_the_end(agent) == []


def test_without_a_session_nothing_is_said_of_runs(agent):
    assert not [each for each in check_project(agent.project).findings if each.kind in ("untested", "failing")]


def test_the_test_files_that_one_command_has_no_room_for_are_counted(tmp_path):
    agent = started(tmp_path, SHOP)
    for number in range(8):
        agent.write(f"tests/test_{number}.py", "def test_it():\n    pass\n")
    found = at_the_end(agent)
    assert len(found) == 6 and "(and 2 more). Run `python -m pytest tests/test_7.py" in found[0][2]


@pytest.mark.parametrize(("others", "is_doubted"), [("", False), (" tests/test_mail.py", True)])
def test_a_failure_without_a_place_is_not_blamed_on_one_of_several_files(agent, others, is_doubted):
    arguments = {"command": f"pytest tests/test_cart.py{others} | tail -1"}
    agent.tool("Bash", arguments, tool_response={"stdout": "1 failed, 1 passed in 0.1s"})
    (reason,) = [reason for kind, _, reason in at_the_end(agent) if kind == "failing"]
    assert ("did not say in which" in reason) == is_doubted
