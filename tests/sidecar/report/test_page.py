from html.parser import HTMLParser
from pathlib import Path

from tests.support.agents import Claude
from tests.support.commands import sidecar
from tests.support.projects import git, make_project


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(file).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_file_stands_alone_and_holds_names_and_prompts_as_text(report, agent, markup):
    page = Page(report())
    assert f"Round the tax. {markup}" in page.text
    assert [tag for tag, _ in page.tags].count("script") == 3
    assert not [name for _, attributes in page.tags for name in attributes if name == "src" or name.startswith("on")]
    assert [attributes["href"] for _, attributes in page.tags if "href" in attributes] == ["data:,"]
    assert agent.project.root not in page.text


def test_the_timeline_tells_the_session_in_order(report):
    kinds = [attributes["class"] for tag, attributes in Page(report()).tags if tag == "li"]
    assert [kind for kind in kinds if kind != "hint"] == ["prompt", "read", "edit", "failed", "compaction", "summary"]


def test_the_latest_session_is_drawn_unless_another_is_named(report, agent):
    Claude(agent.project, "second-session").prompt("Ship it faster.")
    assert "Ship it faster." in Page(report()).text
    assert "Round the tax." in Page(report("--session", "first")).text
    assert "Ship it faster." not in Page(report("--session", "none")).text
    refused = sidecar("report", "--root", agent.project.root, "--session", "third")
    assert (refused.exit_code, "has no session 'third'" in refused.output) == (1, True)


def test_a_project_without_code_or_sessions_gets_a_report_outside_its_folder(tmp_path):
    project = make_project(tmp_path / "notes", "--- notes.md\ntext\n")
    assert "No source file" in Page(sidecar("report", "--root", project.root).stdout.strip()).text
    assert git(project.root, "status", "--porcelain") == ""
