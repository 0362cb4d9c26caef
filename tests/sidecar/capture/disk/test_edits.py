from pathlib import Path

import pytest

from sidecar.capture.disk import observer, sweep
from store.sessions.events import Edited, Read
from tests.support.agents import Claude, Codex, Gemini, let_the_clock_tick
from tests.support.indexing import refresh
from tests.support.projects import commit, git, make_project
from tests.support.systems import symlink

FILES = """
    --- .gitignore
    build/
    --- calc.py
    class Calc:
        def add(self, a, b):
            return a - b

        def mul(self, a, b):
            return a * b
    --- lib/names.py
    def name():
        return "old"
    --- notes.md
    old
"""
REWRITE = """python3 - <<EOF
import pathlib
[file] = pathlib.Path("lib").iterdir()
file.write_text(file.read_text().replace("old", "new"))
EOF"""


def edits(agent):
    return [
        " ".join([edit.change, edit.path, *(f"{key}:{change}" for key, change in edit.symbols)])
        for edit in agent.events(Edited)
    ]


@pytest.fixture(params=["indexed", "git alone", "index alone"])
def project(request, tmp_path):
    project = make_project(tmp_path / "my project", FILES, with_git=request.param != "index alone")
    if request.param != "git alone":
        refresh(project)
    let_the_clock_tick(tmp_path)
    return project


@pytest.fixture
def repository(tmp_path):
    project = make_project(tmp_path / "repository", FILES)
    refresh(project)
    let_the_clock_tick(tmp_path)
    return project


def started(client, project, **options):
    agent = client(project, **options)
    agent.start()
    return agent


@pytest.mark.parametrize("client", [Claude, Gemini, Codex])
def test_an_edit_tool_is_mapped_to_the_innermost_symbol(project, client):
    agent = started(client, project)
    agent.edit("calc.py", "a - b", "a + b")
    assert edits(agent) == ["modified calc.py Calc.add:modified"]


def test_each_kind_of_change_to_a_symbol_is_told(repository):
    agent = started(Claude, repository)
    agent.write(
        "calc.py", "class Calc:\n    def add(self, a):\n        return a\n\n\nclass New:\n    def f(self): ...\n"
    )
    assert edits(agent) == ["modified calc.py Calc.add:signature New:added Calc.mul:removed"]


def test_a_file_with_windows_line_ends_keeps_its_chain_of_hashes(repository):
    file = Path(repository.root, "calc.py")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    agent = started(Claude, repository)
    agent.read("calc.py")
    agent.edit("calc.py", "a * b", "b * a")
    read, edit = agent.events(Read, Edited)
    assert (edit.before, edit.lines) == (read.digest, (6, 6))


def test_shell_edits_follow_each_other_with_no_indexer_running(project):
    agent = started(Claude, project)
    agent.run("sed -i 's/a - b/a + b/' calc.py")
    agent.run("sed -i 's/a \\* b/b * a/' calc.py")
    assert edits(agent) == ["modified calc.py Calc.add:modified", "modified calc.py Calc.mul:modified"]


def test_a_shell_edit_that_changed_nothing_or_failed_is_no_edit(project):
    agent = started(Claude, project)
    agent.run("sed -i s/absent/x/ calc.py; false && echo x > notes.md; rm absent.py")
    assert edits(agent) == []


def test_moves_removals_and_new_files(repository):
    agent = started(Claude, repository)
    agent.run("mv lib core && rm notes.md && cat > new.py <<EOF\ndef fresh(): ...\nEOF")
    assert sorted(edits(agent)) == [
        "added core/names.py name:added",
        "added new.py fresh:added",
        "removed lib/names.py name:removed",
        "removed notes.md",
    ]


@pytest.mark.parametrize("client", [Claude, Gemini, Codex])
def test_a_script_is_credited_with_its_changes_and_not_with_the_users(project, client):
    Path(project.root, "notes.md").write_text("the user's", encoding="utf-8")
    let_the_clock_tick(project.home.rpartition("/")[0])
    agent = started(client, project)
    agent.run(REWRITE)
    assert edits(agent) == ["modified lib/names.py name:modified"]


def test_a_script_is_seen_though_the_indexer_got_there_first(repository):
    agent = started(Codex, repository)
    agent.tool("Bash", {"command": REWRITE}, event="PreToolUse")
    agent._shell(REWRITE)
    refresh(repository)
    agent.tool("Bash", {"command": REWRITE}, tool_response="")
    assert edits(agent) == ["modified lib/names.py name:modified"]


def test_a_script_leaves_out_what_is_ignored_or_binary(repository):
    agent = started(Claude, repository)
    Path(repository.home, "make.sh").write_text(
        "mkdir build gen; echo x | tee build/a.py gen/b.py; printf '\\0' > c.dat", encoding="utf-8"
    )
    agent.run(f"sh {repository.home}/make.sh")
    assert edits(agent) == ["added gen/b.py"]


def test_the_users_change_to_another_function_is_not_the_agents(repository):
    agent = started(Claude, repository)
    agent.read("calc.py")
    file = Path(repository.root, "calc.py")
    file.write_text(file.read_text(encoding="utf-8").replace("a * b", "b * a"), encoding="utf-8")
    refresh(repository)
    let_the_clock_tick(repository.home)
    agent.prompt("go on")
    agent.run("sed -i 's/a - b/a + b/' calc.py")
    assert edits(agent) == ["modified calc.py Calc.add:modified"]


@pytest.mark.parametrize("command", ["git checkout -q other", "git merge -q other", "sh .git/switch.sh"])
def test_a_branch_switch_is_no_edit(repository, command):
    git(repository.root, "checkout", "-qb", "other")
    Path(repository.root, "calc.py").write_text("x = 1\n", encoding="utf-8")
    commit(repository.root)
    git(repository.root, "checkout", "-q", "main")
    Path(repository.root, ".git/switch.sh").write_text("git switch -q other", encoding="utf-8")
    agent = started(Claude, repository)
    agent.read("calc.py")
    agent.run(command)
    assert Path(repository.root, "calc.py").read_text(encoding="utf-8") == "x = 1\n"
    assert edits(agent) == []


@pytest.mark.parametrize("command", ["git checkout -- calc.py", "git restore ."])
def test_restoring_a_file_is_a_revert(repository, command):
    agent = started(Claude, repository)
    agent.edit("calc.py", "a - b", "a + b")
    agent.run(command)
    assert agent.session().edits.reverts == [{"path": "calc.py", "symbols": ["Calc.add"]}]


def test_a_patch_from_a_file_is_found_on_the_disk(repository):
    Path(repository.home, "fix.diff").write_text(
        "--- a/notes.md\n+++ b/notes.md\n@@ -1 +1 @@\n-old\n+new\n", encoding="utf-8"
    )
    agent = started(Claude, repository)
    agent.run(f"git apply {repository.home}/fix.diff")
    assert edits(agent) == ["modified notes.md"]


def test_a_parallel_agents_edit_during_a_script_is_not_this_ones(repository):
    agent = started(Codex, repository)
    agent.tool("Bash", {"command": "./slow"}, event="PreToolUse")
    Claude(repository, "other").edit("calc.py", "a - b", "a + b")
    agent.tool("Bash", {"command": "./slow"}, tool_response="")
    assert edits(agent) == []


def test_what_a_large_project_had_no_time_for_is_in_the_summary(repository, monkeypatch):
    monkeypatch.setattr(sweep, "QUICK_FILES", 1)
    agent = started(Claude, repository)
    agent.run(REWRITE)
    assert edits(agent) == []
    assert "lib/names.py" in agent.compact()
    assert edits(agent) == ["modified lib/names.py name:modified"]


def test_the_end_of_a_file_is_counted_from_its_length(repository):
    agent = started(Claude, repository)
    agent.run("tail -n 2 calc.py; sed -n '1,500p' lib/names.py")
    assert [(read.path, read.lines) for read in agent.events(Read)] == [("calc.py", (5, 6)), ("lib/names.py", None)]


def test_a_link_out_of_the_root_is_not_read(repository, tmp_path):
    (tmp_path / "outside.py").write_text("x = 1\n")
    symlink(Path(repository.root, "link.py"), tmp_path / "outside.py")
    agent = started(Claude, repository)
    agent.read("link.py")
    agent.run("cat link.py *.md")
    assert [read.path for read in agent.events(Read)] == ["notes.md"]


@pytest.mark.parametrize("ending", ["git add -A", "git add -A && git -c user.name=a -c user.email=a@b commit -qm x"])
def test_edits_count_though_the_same_command_hands_them_to_git(tmp_path, ending):
    project = make_project(tmp_path / "repository", FILES)
    let_the_clock_tick(tmp_path)
    agent = started(Claude, project)
    agent.run(f"sed -i s/old/new/ lib/names.py && git mv notes.md read.md && {ending}")
    assert edits(agent) == ["modified lib/names.py name:modified", "removed notes.md", "added read.md"]


def test_a_file_is_not_called_new_when_neither_git_nor_an_index_can_tell(tmp_path):
    project = make_project(tmp_path / "folder", FILES, with_git=False)
    let_the_clock_tick(tmp_path)
    agent = started(Claude, project)
    agent.run("sed -i s/old/new/ lib/names.py")
    assert edits(agent) == ["modified lib/names.py"]


def test_with_neither_git_nor_an_index_a_file_that_was_read_has_its_symbols(tmp_path):
    project = make_project(tmp_path / "folder", FILES, with_git=False)
    let_the_clock_tick(tmp_path)
    agent = started(Claude, project)
    agent.read("lib/names.py")
    agent.run("sed -i s/old/new/ lib/names.py")
    assert edits(agent) == ["modified lib/names.py name:modified"]


def test_files_beyond_those_that_are_parsed_are_not_called_new(tmp_path, monkeypatch):
    monkeypatch.setattr(observer, "LEAST_PARSED_FILES", 1)
    monkeypatch.setattr(observer, "PARSING_SECONDS", -1)
    project = make_project(tmp_path / "repository", FILES)
    let_the_clock_tick(tmp_path)
    agent = started(Claude, project)
    agent.run("sed -i 's/a - b/a + b/; s/old/new/' calc.py lib/names.py .gitignore")
    assert edits(agent) == ["modified calc.py Calc.add:modified", "modified lib/names.py"]
