import pytest

from store.sessions.events import Edited, Prompted, Ran
from store.sessions.parts.lessons import REMEDY_WINDOW
from tests.support.sessions import failed, folded, passed

REQUEST = Prompted("Fix the cart total")
NOT_FOUND = failed("pytest tests", "pytest: command not found", 127)
WORKS = "python -m pytest tests"


def lesson(kind, *events):
    found = folded(*events).lessons.latest.get(kind)
    assert not found or found["kind"] == kind
    return found and (found["subject"], found["detail"], found["step"])


def test_a_request_leads_to_the_files_that_are_left_edited():
    edits = [Edited("a"), Prompted("yes, go on"), Edited("b"), Edited("scratch"), Edited("scratch", "removed")]
    assert lesson("task", Edited("before"), REQUEST, *edits, Edited("a")) == (REQUEST.text, ["a", "b"], 7)
    assert lesson("task", Edited("a")) is None


def test_only_a_test_command_that_surely_passed_is_learned():
    assert lesson("test", passed("pytest -q 2>&1 | tail -5")) == ("pytest -q", [], 1)
    assert lesson("test", passed("cd a\nrm -r build\npytest")) == ("cd a && pytest", [], 1)
    secret = passed("TOKEN=[redacted] pytest")
    assert lesson("test", failed("pytest"), Ran("pytest"), passed("ruff check"), secret) is None


def test_the_first_wrong_try_is_remedied_by_the_command_that_worked():
    second_try = failed("py.test tests", "py.test: command not found", 127)
    assert lesson("fix", NOT_FOUND, second_try, Edited("a"), passed(WORKS)) == ("pytest tests", [WORKS], 4)


def test_what_prepared_for_a_command_is_its_remedy():
    history = [failed("npm test"), passed("npm install"), passed("node other.js"), passed("npm test")]
    assert lesson("fix", *history) == ("npm test", ["npm install", "npm test"], 4)


@pytest.mark.parametrize(
    "history",
    [
        [failed("pytest"), passed("pytest")],
        [failed("pytest"), passed("pytest"), passed("pip install x"), passed("pytest")],
        [failed("npm test"), passed("npm install"), Edited("a"), passed("npm test")],
        [failed("pytest tests/a.py"), passed("pytest tests/b.py")],
        [NOT_FOUND, passed("ruff check")],
        [NOT_FOUND, passed("pip install pytest")],
        [failed("python a.py", "usage: a.py NAME", 2), passed("python b.py")],
        [NOT_FOUND, *(passed(f"./step{number}") for number in range(REMEDY_WINDOW)), passed(WORKS)],
    ],
    ids=["retry", "over", "edited", "other tests", "other work", "preparing", "other script", "too late"],
)
def test_no_remedy_is_learned_from_a_success_that_does_not_explain_the_failure(history):
    assert lesson("fix", *history) is None


@pytest.mark.parametrize("misuse", [failed("mytool check", "Unknown option", 2), failed("mytool check", "", 126)])
def test_a_misused_program_is_remedied_by_its_right_use(misuse):
    assert lesson("fix", misuse, passed("mytool verify")) == ("mytool check", ["mytool verify"], 2)
