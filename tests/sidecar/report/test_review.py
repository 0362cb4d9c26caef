"""The review of a session, and its agreement with the recovery text, the check and the list of sessions."""

import json
import re
from functools import partial

from inline_snapshot import snapshot

from sidecar.commands.check import check_project
from sidecar.commands.current_index import current_index
from sidecar.report.review import reviews_of
from store.sessions.parts.edits import MAX_REVERTS, MAX_SYMBOLS
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import commit, write_files
from tests.support.reviewed_shop import TAG, UNITTEST, work


def reviews(agent):
    """The reviews of all sessions, the latest first."""
    with Journal(agent.project) as journal, current_index(agent.project) as code:
        chosen = [info for info in journal.sessions() if not info.key.agent_id]
        return reviews_of(chosen, journal, code, partial(check_project, agent.project))


def answer(agent, *command):
    return sidecar(*command, "--root", agent.project.root).stdout


def fates(review):
    """For each step that failed, what became of each of its tests."""
    return [
        {problem.subject.rpartition(".")[2]: fate for failure in step.failures for problem, fate in failure.problems}
        for step in review.steps
        if step.failures
    ]


def places(review):
    return {(each.file_path, each.line, each.sure) for *_, found in review.findings.groups for each in found}


def test_the_review_agrees_with_the_recovery_text_the_check_and_the_list_of_sessions(agent):
    work(agent)
    (review,) = reviews(agent)
    sections = dict(re.findall(r"(?m)^## (\w+).*\n((?:- .*\n)+)", answer(agent, "summary")))
    states = {file.path: file.state for file in review.changes}
    assert states == {
        "billing/credits.py": "new",
        "billing/taxes.py": "edited",
        "shipping/parcels.py": "edited",
        f"shipping/{TAG}&.py": "deleted",
        "billing/refunds.py": "reverted",
    }
    assert review.changed_count == sections["Edited"].count("\n")
    for file in review.changes:
        (line,) = (each for each in (sections["Edited"] + sections["Tried"]).splitlines() if file.path in each)
        assert all(word in line for word in [*file.remarks, *filter(None, file.symbols)])
        assert file.state in line or file.state == "edited"

    (own,) = (failure for failure in review.failures.standing if not failure.agent)
    ((problem, _),) = own.problems
    assert sections["Still"].count("\n") == 1 and "1 failing test" in sections["Still"]
    assert all(words in sections["Still"] for words in (own.command, problem.subject, problem.text))
    ((hash_, subject, _),) = review.commits
    assert f'{hash_} "{subject}"' in sections["Branch"]
    assert [f"- «{rule['text']}»\n" for rule in review.session.rules.kept] == [sections["Standing"]]

    checked = json.loads(answer(agent, "check", "--json"))
    assert review.findings.verdicts[0].text == checked["summary"]
    assert places(review) >= {(each["file_path"], each["line"], each["sure"]) for each in checked["findings"]}
    broken = {f"{path}:{line}" for path, line, is_sure in places(review) if is_sure}
    assert broken == set(re.findall(r"[\w/.]+:\d+", sections["Broken"])) != set()

    (listed,) = json.loads(answer(agent, "sessions", "--json"))
    read = [path for path, mark in review.marks.items() if mark.ranges]
    assert (review.usage.files_read, review.title) == (listed["files_read"], listed["title"])
    assert len(read) == listed["files_read"] == 4


def test_a_subagent_has_its_reads_its_failure_and_its_report(agent):
    work(agent)
    (review,) = reviews(agent)
    assert review.subagents == [("helper", "tester", "", "Shipping fails.", ["web/app.py", "admin/app.py"], [], 1)]
    assert review.marks["web/app.py"][:2] == ("read", "by a subagent")
    assert [failure.agent for failure in review.failures.standing] == ["", "helper"]
    assert fates(review) == snapshot(
        [{"test_rate": "fixed", "test_refund": "stands"}, {"test_refund": "stands"}, {"test_ship": "stands"}]
    )
    assert [step.kind for step in review.steps if step.kind != "hint"] == snapshot(
        [
            "prompt",
            "read",
            "read",
            "failed",
            "edit",
            "failed",
            "commit",
            "command",
            "edit",
            "edit",
            "edit",
            "edit",
            "command",
            "read",
            "read",
            "failed",
            "report",
            "edit",
            "compaction",
            "summary",
        ]
    )


def test_a_subagents_failure_is_listed_once_and_goes_when_its_parent_mends_it(agent):
    helper = Claude(agent.project, agent.key.session_id, "helper")
    agent.run(f"{UNITTEST} tests.test_shipping")
    helper.run(f"{UNITTEST} tests.test_shipping")
    helper.edit("shipping/routes.py", "...", "return 'lost'")
    (review,) = reviews(agent)
    assert (review.failures.total, [step.kind for step in review.steps].count("edit")) == (1, 1)
    agent.edit("shipping/routes.py", "'lost'", "'sent'")
    agent.run(f"{UNITTEST} tests.test_shipping")
    (review,) = reviews(agent)
    assert (review.failures.standing, len(review.failures.fixed)) == ([], 1)
    assert fates(review) == [{"test_ship": "fixed"}] * 2


def test_a_failure_is_not_called_fixed_because_its_test_was_deleted(agent):
    output = "Exit code 1\nFAILED tests/test_shipping.py::test_ship - assert None\n1 failed in 0.01s"
    agent.tool("Bash", {"command": "pytest -q"}, event="PostToolUseFailure", error=output)
    agent.run("rm tests/test_shipping.py")
    (review,) = reviews(agent)
    assert (fates(review), review.failures.standing, review.failures.fixed) == ([{"test_ship": "gone"}], [], [])


def test_what_the_session_broke_is_found_after_any_commit_until_it_is_mended(agent):
    agent.edit("billing/refunds.py", "def refund():", "def refund(order):")
    agent.run("git commit -am 'Refund an order'")
    broken = ("tests/test_billing.py", 10, True)
    (review,) = reviews(agent)
    assert (broken in places(review), review.findings.from_session) == (True, 0)
    assert [each.command.split()[2:3] for each in review.findings.verdicts] == [[], ["--base"]]
    commit(agent.project.root, "Someone else's")
    (review,) = reviews(agent)
    assert (places(review), review.findings.from_session) == ({broken}, 1)
    write_files(agent.project.root, "--- tests/test_billing.py\n")
    assert reviews(agent)[0].findings.broken == 0


def test_an_earlier_session_is_not_blamed_for_a_later_ones_work(agent):
    agent.prompt("Explain the refunds.")
    Claude(agent.project, "second-session").edit("billing/refunds.py", "def refund():", "def refund(order):")
    assert [(each.findings.broken, each.findings.is_checked) for each in reviews(agent)] == [(1, True), (0, False)]


def test_what_the_session_has_forgotten_is_still_accounted_for(agent):
    agent.write("many.py", "".join(f"def f{n}(): ...\n" for n in range(MAX_SYMBOLS + 1)))
    scratch = [f"scratch{n}.txt" for n in range(MAX_REVERTS + 1)]
    for path in scratch:
        agent.write(path, "text\n")
    agent.run(f"rm {' '.join(scratch)}")
    many, *gone = reviews(agent)[0].changes
    assert (len(many.symbols), many.has_more_symbols) == (MAX_SYMBOLS, True)
    assert [file[:3] for file in gone] == [(path, "reverted", ["created, now gone"]) for path in scratch]
