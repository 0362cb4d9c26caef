"""What a session has no room or time for is counted where its absence would read as good news."""

from contextlib import closing

import pytest

from hints.finish import user_notice
from hints.summary.compose import summarize
from sidecar.check.sure import watch
from store.code.query.reader import IndexReader
from store.memory import notebook
from store.sessions.events import Finding, Planned, Prompted, Stated, Todo
from store.sessions.parts import files
from tests.support.agents import Claude
from tests.support.indexing import refresh
from tests.support.past import found, talk
from tests.support.projects import make_project
from tests.support.runs import session_of, shell
from tests.support.sessions import edit
from tests.support.tools import ask

SHOP = "--- pricing.py\ndef rate(cents):\n    return cents\n--- cart.py\nfrom pricing import rate\n" + "rate(1)\n" * 3


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, SHOP)


def recovery(project, *steps):
    with closing(IndexReader(project)) as code:
        return summarize(session_of(Prompted("Mend the shop."), *steps), code)


def test_a_turn_whose_check_ran_out_of_time_does_not_end_in_silence(project, monkeypatch):
    monkeypatch.setattr("sidecar.check.sure.scene.MAX_SECONDS", -1)
    monkeypatch.setattr("sidecar.check.sure.review.LEAST_FILES", 0)
    agent = Claude(project)
    agent.prompt("Give rate a country.")
    agent.edit("pricing.py", "def rate(cents):", "def rate(cents, country):")
    assert "Not checked for broken code: 1 changed symbol with users that were not read" in agent.stop()[1]
    assert "Not checked: 1 changed symbol with users that were not read" in agent.compact()


def test_the_line_for_the_user_does_not_give_a_cut_count_as_the_whole():
    likely = [Finding("old_name", False, "a.md", line, "is old") for line in (2, 3)]
    assert user_notice([], likely, [], surplus=True).startswith("at least 2 places possibly left undone")


def test_the_reminder_at_a_commit_counts_the_places_beyond_those_kept(project, monkeypatch):
    monkeypatch.setattr(watch, "MAX_MISFITS", 1)
    agent = Claude(project)
    agent.prompt("Give rate a country.")
    agent.edit("pricing.py", "def rate(cents):", "def rate(cents, country):")
    told = agent.run("git -c user.name=a -c user.email=a@example.com commit -qam work")
    assert "2 more places not listed" in told


def test_tests_are_not_called_unrun_once_their_run_has_made_room_for_others(tmp_path):
    project = make_project(tmp_path, f"{SHOP}--- test_pricing.py\nfrom pricing import rate\ndef test_it(): rate(1)\n")
    refresh(project)
    agent = Claude(project)
    agent.edit("pricing.py", "return cents", "return cents + 1")
    runs = ["pytest test_pricing.py", *(f"pytest other/test_{number}.py" for number in range(12))]
    for command in runs:
        agent.tool("Bash", {"command": command}, tool_response={"stdout": "1 passed", "stderr": ""})
    answer = ask(project, "prepare_change")
    assert "have not run" not in answer and "more test commands have run since than are kept" in answer


def test_failures_that_made_room_for_others_are_counted(project):
    runs = [shell(f"pytest t/test_{n}.py", f"FAILED t/test_{n}.py::test_it - no\n1 failed", 1) for n in range(23)]
    assert "12 failing commands, 3 earlier failures no longer followed" in recovery(project, *runs)


def test_a_failed_ci_job_is_seen_behind_many_that_passed(project):
    rows = "".join(f"test {n}\tpass\t1m\thttps://example.com\n" for n in range(70))
    look = shell("gh pr checks 7", f"{rows}lint\tfail\t1m\thttps://example.com\n", 1)
    assert "1 failed CI job: `lint`" in recovery(project, look)


def test_a_long_plan_keeps_its_next_todos_and_counts_the_rest(project):
    plan = Planned(tuple(Todo(str(n), f"Step {n}", "pending") for n in range(130)), whole=True)
    text = recovery(project, plan)
    assert "- Step 0\n" in text and "105 todos" in text


def test_an_edit_of_many_symbols_says_that_there_are_others(project):
    assert "other symbols too" in recovery(project, edit("a.py", *(f"f{n}" for n in range(13))))
    assert "other symbols too" not in recovery(project, edit("a.py", *(f"f{n}" for n in range(12))))


def test_dead_ends_beyond_those_shown_are_counted(project):
    assert "Left out: 2 attempts" in recovery(project, *(Stated("dead_end", f"Way {n} fails.") for n in range(5)))


def test_the_context_counts_the_files_that_it_no_longer_keeps(project, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILES", 1)
    agent = Claude(project)
    agent.read("pricing.py")
    agent.read("cart.py")
    assert "older entries no longer kept: 1" in ask(project, "get_session_context")


def test_a_reminder_counts_the_rules_that_it_has_no_room_for(project):
    agent = Claude(project)
    agent.prompt(" ".join(f"Never use {word} in cart.py." for word in ("floats", "globals", "print", "eval", "sleep")))
    assert "Left out: 2 earlier rules on it" in agent.read("cart.py")


def test_a_rule_of_the_user_is_not_pushed_out_by_later_notes(project, monkeypatch):
    monkeypatch.setattr(notebook, "MOST_READ", 1)
    Claude(project).prompt("From now on, never use floats for money in this project.")
    for text in ("The cart is cached.", "Invoices are numbered by year."):
        assert not ask(project, "remember", text=text).startswith("error")
    assert "never use floats" in Claude(project, "s2").start()


def test_the_past_is_searched_to_the_end_of_a_long_prompt_and_of_a_list_of_failures(project):
    failures = "".join(f"FAILED t/test_a.py::test_{name} - no\n" for name in [*"abcdefg", "walrus"])
    talk(project, "long", "Some pasted words. " * 1500 + "Mend the zebra.", "Done.", 0, *shell("pytest", failures, 1))
    assert found(project, "zebra") == found(project, "test_walrus") == ["long"]
    assert "last 100 words went unused" in ask(project, "get_session_summary", search="the " * 599 + "zebra")


@pytest.mark.parametrize("is_mended", [False, True])
def test_names_that_there_was_no_time_for_are_looked_up_at_the_end_of_the_turn(tmp_path, monkeypatch, is_mended):
    agent = Claude(make_project(tmp_path, "--- a.go\npackage a\nfunc A() int { return 1 }\n"))
    agent.prompt("Return the spare.")
    with monkeypatch.context() as hurried:
        hurried.setattr("sidecar.check.sure.scene.MAX_SECONDS", -1)
        agent.edit("a.go", "return 1", "return spare")
        assert "Not checked: 1 edited file with new names that there was no time to look up." in agent.compact()
    if is_mended:
        agent.write("b.go", "package a\nvar spare = 2\n")
    assert ("`spare`" in agent.stop()[0]) != is_mended
    assert "Not checked" not in agent.compact()
