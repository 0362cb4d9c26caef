"""The hint on an error that an earlier session overcame."""

import re
import sys
from pathlib import Path

import pytest

from sidecar.capture.activity import Locator
from sidecar.capture.shell.reading import command_activity
from store.sessions.commands.overcoming import follow
from store.sessions.events import Edited, Prompted
from tests.support.agents import Claude, Gemini
from tests.support.commands import sidecar
from tests.support.projects import make_project
from tests.support.transcripts import ClaudeTranscript

SHOP = """
--- tax.py
RATE = 0
--- report.py
from tax import RATE
print(100 / RATE)
"""
REPORT = f"{sys.executable} -B report.py"
FAILED = "FAILED tests/test_tax.py::test_rate - assert 19 == 20\n=== 1 failed in 0.1s ==="
PASSED = "=== 3 passed in 0.1s ==="


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "shop", SHOP)


def overcome(project):
    first = Claude(project, "first")
    first.run(REPORT)
    first.edit("tax.py", "0", "20")
    first.run(REPORT)
    Path(project.root, "tax.py").write_text("RATE = 0\n", encoding="utf-8")
    return first


def test_a_later_session_is_told_once_and_the_one_that_overcame_it_is_not(project):
    first = overcome(project)
    assert "this error" not in first.run(REPORT)
    later = Gemini(project, "later")
    told = later.run(REPORT)
    assert "In session first a command with this error passed after editing tax.py. The error was: " in told
    assert "ZeroDivisionError" in told and "this error" not in later.run(REPORT)


def test_another_error_of_the_same_command_gets_no_hint(project):
    overcome(project)
    Path(project.root, "tax.py").write_text("RATE = '0'\n", encoding="utf-8")
    assert "this error" not in Claude(project, "later").run(REPORT)


def test_the_note_goes_with_its_session_and_is_not_exported(project):
    overcome(project)
    assert "this error" not in sidecar("memory", "export", "--format", "jsonl", "--root", project.root).output
    assert "this error" in Claude(project, "told").run(REPORT)
    sidecar("forget", "--session", "first", "--root", project.root)
    assert "this error" not in Claude(project, "later").run(REPORT)
    assert b"editing tax.py" not in Path(project.journal_path).read_bytes()


def test_an_imported_session_teaches_too(project, monkeypatch):
    monkeypatch.setenv("SIDECAR_RETENTION_DAYS", "0")
    log = ClaudeTranscript(Path.home() / ".claude/projects/shop/old.jsonl", project.root)
    log.prompt("Run it")
    log.run("cat report.py && ./report.py", "bash: line 1: ./report.py: Permission denied")
    log.run("chmod +x report.py")
    log.run("./report.py")
    sidecar("import", "--root", project.root)
    assert "In session old a command with this error passed after running `chmod +x report.py`" in Claude(project).run(
        "./report.py"
    )


def remedies(*steps):
    """A step is an event, a command that worked, or a command with its output and exit code."""
    errors, found = [], []
    for step in steps:
        command, output, code = (step, "", 0) if isinstance(step, str) else step if type(step) is tuple else ("", "", 0)
        for event in command_activity(command, output, code, Locator("/shop")).events if command else [step]:
            found += [remedy.how for remedy in follow(errors, event)]
    return found


@pytest.mark.parametrize(
    ("failed", "error", "passed", "how"),
    [
        (
            "./app db:migrate",
            'Could not find command "db:migrate".',
            "./app db_migrate",
            "with `db_migrate` in place of `db:migrate`",
        ),
        ("bd status --short", "Error: unknown flag: --short", "bd status", "without `--short`"),
        (
            "git add a/[id].ts",
            "zsh: no matches found: a/[id].ts",
            "git add 'a/[id].ts'",
            "with quotes, as in `'a/[id].ts'`",
        ),
        ("python gen.py", "ModuleNotFoundError: No module named 'yaml'", "uv run python gen.py", "with `uv run` added"),
        ("gh pr view 7", 'Post "https://example.com/graphql": unexpected EOF', "gh pr view 7", "when it was run again"),
        ("./gen", "bash: protoc: command not found", ". env.sh && ./gen", "after running `. env.sh`"),
        ("git commit -m x", "error: the signing agent refused", "git commit --no-gpg-sign -m x", None),
        ("git add .env", "The following paths are ignored by .gitignore", "git add -f .env", None),
        ("./load one.csv", "cannot open one.csv: no such file", "./load other.json", None),
        ("./load --fast", "Error: unknown flag: --fast", "./load | tail -1", None),
        ("./load --fast", "error: script failed with exit code 1", "./load", None),
    ],
)
def test_a_command_spelled_another_way_counts_if_it_is_the_same_work_surely_passed_and_is_safe(
    failed, error, passed, how
):
    assert remedies((failed, error, 1), passed) == ([how] if how else [])


@pytest.mark.parametrize(
    ("between", "rerun", "how"),
    [
        ([Edited("tax.py")], ("pytest", PASSED, 0), "after editing tax.py"),
        (["pip install -e ."], ("pytest", PASSED, 0), "after running `pip install -e .`"),
        ([Edited("tax.py")], ("pytest tests/test_cart.py", PASSED, 0), None),
        ([Edited("tax.py")], ("pytest | head -1", "collecting ...", 0), None),
        ([Edited("tax.py"), "git stash"], ("pytest", PASSED, 0), None),
        ([Edited(f"{name}.py") for name in "abcde"], ("pytest", PASSED, 0), None),
        ([Edited("tax.py")], ("TZ=UTC pytest", PASSED, 0), None),
        ([Prompted("I mended it myself")], ("pytest", PASSED, 0), None),
    ],
)
def test_a_failing_test_is_overcome_only_when_it_is_seen_to_pass_after_a_few_known_steps(between, rerun, how):
    assert remedies(("pytest", FAILED, 1), *between, rerun) == ([how] if how else [])


def test_edits_are_not_credited_with_a_timeout_or_with_what_a_linter_asked_for():
    slow = FAILED.replace("assert 19 == 20", "TimeoutError: no reply from the ledger")
    unused = ("ruff check", "tax.py:1:8: F401 `os` imported but unused\nFound 1 error.", 1)
    clean = ("ruff check", "All checks passed!", 0)
    assert remedies(("pytest", slow, 1), Edited("tax.py"), ("pytest", PASSED, 0)) == []
    assert remedies(unused, Edited("tax.py"), clean) == []
    assert remedies(unused, Edited("ruff.toml"), clean) == ["after editing ruff.toml"]


def test_errors_differ_by_the_values_that_they_name_and_not_by_places_or_times():
    def keys(output):
        errors = []
        for event in command_activity("pytest", output, 1, Locator("/shop")).events:
            follow(errors, event)
        return errors[0]["keys"]

    assert keys(FAILED) == keys(FAILED.replace("0.1s", "7.5s")) != keys(re.sub("19", "0", FAILED))
