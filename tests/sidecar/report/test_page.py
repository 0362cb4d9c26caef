import re
from html.parser import HTMLParser
from pathlib import Path

from sidecar.commands import report as command
from sidecar.report import review
from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import git, make_project
from tests.support.reviewed_shop import MARKUP, UNITTEST, report_of


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(file).read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    @property
    def sessions(self):
        """The names of the sessions, the one that is shown first."""
        return [attributes["data-session"] for _, attributes in self.tags if attributes.get("class") == "review"]


def page_of(project, tmp_path, *arguments):
    return Page(report_of(project, tmp_path / "report.html", *arguments))


def test_the_file_stands_alone_and_holds_all_that_a_session_said_as_text(agent, tmp_path):
    agent.prompt(f"Round the tax. {MARKUP}")
    agent.write("billing/a&b 'c'.py", "def odd(): ...\n")
    agent.run(f"echo '{MARKUP}'; exit 3")
    agent.stop(f"See `{MARKUP}` in billing/taxes.py:3.")
    page = page_of(agent.project, tmp_path)
    assert f"Round the tax. {MARKUP}" in page.text
    assert [tag for tag, _ in page.tags].count("script") == 3
    assert not [name for _, attributes in page.tags for name in attributes if name == "src" or name.startswith("on")]
    addresses = {attributes["href"] for _, attributes in page.tags if "href" in attributes}
    assert {each for each in addresses if not each.startswith("#")} == {"data:,"}
    assert "#session=first-se&view=billing/taxes.py&lines=3" in addresses
    assert "#session=first-se&view=billing/a%26b%20%27c%27.py&symbol=odd" in addresses
    assert agent.project.root not in page.text


def test_a_failing_test_is_linked_though_its_runner_names_no_file_and_it_has_a_namesake(agent, tmp_path):
    agent.write("tests/test_other.py", "class Shipping:\n    def test_ship(self): ...\n")
    agent.run(f"{UNITTEST} tests.test_shipping")
    addresses = [each["href"] for _, each in page_of(agent.project, tmp_path).tags if each.get("class") == "name"]
    assert set(addresses) == {"#session=first-se&view=tests/test_shipping.py&symbol=Shipping.test_ship"}


def test_the_latest_session_leads_and_a_named_one_is_alone_in_the_file(agent, tmp_path):
    agent.prompt("Round the tax.")
    Claude(agent.project, "second-session").prompt("Ship it faster.")
    assert page_of(agent.project, tmp_path).sessions == ["second-s", "first-se"]
    named = page_of(agent.project, tmp_path, "--session", "first")
    assert (named.sessions, "Ship it faster." in named.text) == (["first-se"], False)
    assert "Not in this file: 1 other session." in named.text
    assert "Round the tax." not in page_of(agent.project, tmp_path, "--session", "none").text
    refused = sidecar("report", "--root", agent.project.root, "--session", "third")
    assert (refused.exit_code, "has no session 'third'" in refused.output) == (1, True)


def test_the_page_counts_the_sessions_steps_and_characters_that_it_leaves_out(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "MAX_SESSIONS", 1)
    monkeypatch.setattr(review, "MAX_STEPS", 2)
    latest = Claude(agent.project, "second-session")
    latest.prompt("x" * 1000)
    for path in ("web/app.py", "admin/app.py", "jobs.yml"):
        latest.read(path)
    text = page_of(agent.project, tmp_path).text
    assert re.search(r"Left out: \d earlier steps", text)
    assert f"{'x' * 240}… 760 more characters {'x' * 760}" in text
    assert "Not in this file: 1 other session." in text


def test_outside_git_the_page_says_that_nothing_was_checked(tmp_path):
    project = make_project(tmp_path / "loose", "--- a.py\ndef f(): ...\n", with_git=False)
    Claude(project).prompt("Look around.")
    text = page_of(project, tmp_path).text
    assert "– broken" in text and "Not checked. loose is not in a git repository" in text
    assert project.root not in text


def test_a_project_without_code_or_sessions_gets_a_report_outside_its_folder(tmp_path):
    project = make_project(tmp_path / "notes", "--- notes.md\ntext\n")
    assert "No source file" in Page(sidecar("report", "--root", project.root).stdout.strip()).text
    assert git(project.root, "status", "--porcelain") == ""
