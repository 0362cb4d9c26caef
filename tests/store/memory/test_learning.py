import json

import pytest

from store.sessions.events import Edited, Ran
from store.sessions.session import Session
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import write_files
from tests.support.tools import ask_json

NO_MODULE = "ModuleNotFoundError: No module named 'shop'"


def failed(command, error=NO_MODULE, code=1):
    return Ran(command, True, code, error)


def passed(command):
    return Ran(command, False, 0)


def report(agent, event):
    if event.failed:
        error = f"Exit code {event.exit_code}\n{event.error}"
        return agent.tool("Bash", {"command": event.command}, event="PostToolUseFailure", error=error)
    return agent.tool("Bash", {"command": event.command}, tool_response={"stdout": "3 passed"})


@pytest.mark.parametrize(
    ("events", "remedy"),
    [
        ([failed("pytest -q"), passed("PYTHONPATH=. pytest -q 2>&1 | tail -5")], ["PYTHONPATH=. pytest -q"]),
        ([failed("python a.py", "", 127), passed("ls"), passed("python3 a.py")], ["python3 a.py"]),
        ([failed("npm test", 'Missing script: "test"'), failed("jest", "", 127), passed("npx vitest")], ["npx vitest"]),
        ([failed("make check", "No rule to make target 'check'"), passed("make lint")], ["make lint"]),
        ([failed("pytest"), passed("pip install -e ."), passed("pytest")], ["pip install -e .", "pytest"]),
        ([failed("pytest a.py", "assert 1 == 2"), passed("pytest b.py")], None),
        ([failed("pytest a.py", "assert 1 == 2"), passed("pytest a.py | tail")], None),
        ([failed("pytest"), Edited("a.py"), passed("python -m pytest")], None),
        ([failed("pytest"), passed("git commit -m wip")], None),
        ([failed("grep -r x ."), passed("grep -ri x .")], None),
    ],
)
def test_only_a_success_that_mends_the_failure_is_its_remedy(events, remedy):
    session = Session()
    for event in events:
        session.apply(event)
    assert session.lessons.latest.get("fix", {}).get("detail") == remedy


def test_the_remedy_is_offered_when_a_later_session_fails_the_same_way(shop):
    first = Claude(shop, "s1")
    report(first, failed("pytest tests"))
    report(first, passed("uv run pytest tests"))
    assert "`pytest tests` failed; what worked was `uv run pytest tests`." in report(
        Claude(shop, "s2"), failed("pytest")
    )


def test_the_test_command_that_passed_serves_later_sessions(shop):
    write_files(
        shop.root, "--- tests/test_tax.py\nfrom shop.pricing import with_tax\ndef test_it(): with_tax(1, 'DE')\n"
    )
    for session_id in ("s1", "s1", "s2"):
        report(Claude(shop, session_id), passed("uv run pytest tests/test_cart.py"))
    (note,) = json.loads(sidecar("memory", "--json").output)
    assert (note["kind"], note["origin"], note["confidence"]) == ("test", "journal", 0.6)

    assert "Tests passed with `uv run pytest" in Claude(shop, "s3").edit("shop/cart.py", "sum(", "max(")
    assert ask_json(shop, "prepare_change", symbol="with_tax")["test_command"] == "uv run pytest tests/test_tax.py"


def test_a_similar_request_is_pointed_to_where_the_earlier_one_ended(shop):
    first = Claude(shop, "s1")
    first.prompt("Receipts show the wrong symbol for Swiss francs")
    first.prompt("yes, go on")
    first.edit("settings.ini", "EUR", "CHF")
    similar = Claude(shop, "s2")
    similar.prompt("Receipts show a wrong symbol for yen")
    assert (
        similar.session().trail.leads["settings.ini"]["reason"] == "edited for a similar request in an earlier session"
    )
    assert "settings.ini" not in Claude(shop, "s3").prompt("Speed up the nightly import of orders")
