"""What a session's hooks add up to, in process."""

import json
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from sidecar.state.pins import session_project
from store.project import find_project
from store.sessions.events import Compacted, Edited, Hinted, Prompted, Ran, Read
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude, Codex, Gemini
from tests.support.indexing import refresh
from tests.support.projects import git, make_project

FILES = """
    --- calc.py
    def add(a, b):
        return a - b
    --- check.py
    from calc import add

    assert add(1, 2) == 3, "add is wrong"
    --- docs/guide.md
    Adding.
"""
ACKNOWLEDGED = "Got it. Thanks for the additional context!"


@pytest.fixture
def project(tmp_path):
    project = make_project(tmp_path / "my app", FILES)
    refresh(project)
    return project


def at_work(client, project, **options):
    agent = client(project, **options)
    agent.start()
    agent.prompt("Make add return the sum.")
    agent.read("check.py")
    agent.edit("calc.py", "a - b", "a * b")
    agent.run("python3 -B check.py")
    return agent


@pytest.mark.parametrize("client", [Claude, Gemini, Codex])
def test_a_compaction_brings_back_the_request_the_edit_and_the_failure(project, client):
    text = at_work(client, project).compact()
    assert all(part in text for part in ["Make add return the sum.", "calc.py", "python3 -B check.py", "add is wrong"])


@pytest.mark.parametrize("client", [Claude, Codex])
def test_a_resumed_session_gets_its_summary_and_no_word_of_a_compaction(project, client):
    text = at_work(client, project).start("resume")
    assert "Make add return the sum." in text
    assert "compact" not in text.lower()


def test_gemini_gets_its_summary_with_the_first_prompt_after_a_resume(project):
    agent = at_work(Gemini, project)
    assert agent.start("resume") == ""
    assert "python3 -B check.py" in agent.prompt("go on")
    assert "python3 -B check.py" not in agent.prompt("and then?")


@pytest.mark.parametrize("summary", ["<state_snapshot>Adding.</state_snapshot>", "We were adding."])
def test_gemini_gets_the_same_text_with_every_request_after_one_compaction(project, summary):
    agent = at_work(Gemini, project)
    opening = (f"<session_context>Linux</session_context>{summary}", ACKNOWLEDGED)
    first = agent.request(*opening)
    agent.edit("check.py", "wrong", "broken")
    assert "Make add return the sum." in first
    assert agent.request(*opening, "go on") == agent.request(*opening, "go on", "Done.", "thanks") == first
    assert len(agent.events(Compacted)) == 1


def test_a_second_compaction_is_told_even_by_the_same_summary(project):
    agent = at_work(Gemini, project)
    agent.request("Adding.", ACKNOWLEDGED, "go on")
    agent.prompt("Now write sub.")
    assert "Now write sub." in agent.request("Adding.", ACKNOWLEDGED, "Now write sub.")
    assert len(agent.events(Compacted)) == 2


@pytest.mark.parametrize(
    "prompt", ["Fix add.", "Why is <state_snapshot> empty?", "Parse <state_snapshot>x</state_snapshot>"]
)
def test_gemini_hears_of_no_compaction_that_did_not_happen(project, prompt):
    agent = Gemini(project)
    agent.prompt(prompt)
    agent.deliver(agent.payload("PreCompress", trigger="auto"))
    assert agent.request(f"<session_context>Linux</session_context>{prompt}", "On it.") == ""
    assert agent.events(Compacted) == []


def test_a_hint_is_not_spent_on_a_gemini_call_that_failed(project):
    agent = at_work(Gemini, project)
    Path(project.root, "check.py").write_text("", encoding="utf-8")
    response = {"llmContent": "", "error": {"message": "File not found"}}
    assert agent.send("AfterTool", tool_name="read_file", tool_input={"file_path": "x"}, tool_response=response) == ""
    assert "check.py" in agent.read("docs/guide.md")


def test_a_mention_is_a_read_and_its_contents_are_not_kept(project):
    agent = Gemini(project)
    agent.prompt("see @calc.py, @nobody\n--- Content from referenced files ---\nContent from @calc.py:\ndef add")
    prompt, read = agent.events(Prompted, Read)
    assert (prompt.text, read.path) == ("see @calc.py, @nobody", "calc.py")


def test_secrets_reach_no_file(project):
    token = "ghp_" + "a1B2" * 9
    agent = Claude(project)
    agent.prompt(f"Use {token}")
    agent.run(f"echo {token}; grep {token} calc.py; exit 4")
    assert len(agent.events(Prompted, Ran)) == 2
    assert not [
        file for file in Path(project.home).rglob("*") if file.is_file() and token.encode() in file.read_bytes()
    ]


def test_parallel_sessions_and_subagents_stay_apart_and_a_parent_learns_of_edits(project):
    parent, helper, other = Claude(project), Claude(project, agent_id="helper"), Claude(project, "s2")
    helper.read("check.py")
    helper.edit("calc.py", "a - b", "a + b")
    other.read("docs/guide.md")
    assert [(event.path, event.agent) for event in parent.events(Read, Edited)] == [("calc.py", "helper")]
    assert list(helper.session().files.opened) == ["check.py", "calc.py"]
    assert list(other.session().files.opened) == ["docs/guide.md"]


@pytest.mark.parametrize("client", [Claude, Gemini, Codex])
def test_a_second_installation_records_and_says_nothing_twice(project, client, monkeypatch):
    replies = []

    def twice(self, payload, deliver=client.deliver):
        first, second = deliver(self, payload), deliver(self, payload, "--plugin")
        replies.append((first, second))
        return first

    monkeypatch.setattr(client, "deliver", twice)
    agent = at_work(client, project)
    assert "calc.py" in agent.compact()
    assert [len(agent.events(kind)) for kind in (Prompted, Read, Edited, Compacted)] == [1, 1, 1, 1]
    assert len(agent.events(Hinted)) == len({hint.key for hint in agent.events(Hinted)})
    assert not any("additionalContext" in second for _, second in replies)


def test_one_installation_may_send_the_same_payload_twice(project):
    agent = at_work(Claude, project)
    assert agent.compact()
    assert agent.compact()
    assert len(agent.events(Compacted)) == 2


def test_projects_with_like_names_share_nothing(tmp_path):
    projects = [make_project(tmp_path / name, FILES) for name in ("work/app", "personal/app", "a-b", "a/b")]
    for number, project in enumerate(projects):
        Claude(project, f"s{number}").prompt(f"task {number}")
    for number, project in enumerate(projects):
        with Journal(project) as journal:
            assert [info.key.session_id for info in journal.sessions()] == [f"s{number}"]


def test_a_session_stays_with_its_repository(project, tmp_path):
    elsewhere = make_project(tmp_path / "elsewhere", FILES)
    Claude(project).start()
    helper = Claude(project, agent_id="helper", cwd=elsewhere.root)
    helper.read("check.py")
    helper.read(project.absolute("calc.py"))
    assert [read.path for read in helper.events(Read)] == ["calc.py"]
    assert not Path(elsewhere.state_dir).exists()


def test_a_session_without_git_keeps_its_root_in_a_subfolder(tmp_path):
    project = make_project(tmp_path, FILES, with_git=False)
    Claude(project).start()
    Claude(project, cwd=tmp_path / "docs").read("guide.md")
    assert [read.path for read in Claude(project).events(Read)] == ["docs/guide.md"]


def test_a_session_follows_the_agent_between_work_trees(project):
    git(project.root, "worktree", "add", "-q", ".claude/worktrees/x")
    nested = find_project(project.absolute(".claude/worktrees/x"))
    agent = Claude(project)
    agent.start()
    agent.edit(".claude/worktrees/x/calc.py", "a - b", "a + b")
    assert [(edit.path, edit.symbols[0].key) for edit in agent.events(Edited)] == [("calc.py", "add")]
    assert "calc.py" in Claude(project, cwd=nested.root).compact()
    assert session_project("s1", project.home) == nested


def test_a_read_is_never_blocked_or_rewritten_and_is_forgotten_by_a_compaction(project):
    agent = Claude(project)
    for event in ("PreToolUse", "PostToolUse") * 2:
        output = agent.deliver(agent.payload(event, tool_name="Read", tool_input={"file_path": "calc.py"}))
        assert set(output) <= {"hookEventName", "additionalContext"}
    assert agent.session().files.in_window(agent.session().now.window) == ["calc.py"]
    agent.compact()
    assert agent.session().files.in_window(agent.session().now.window) == []


def test_a_long_session_restores_its_latest_state(project):
    agent = Claude(project)
    early = [[Prompted(f"Never touch module {n}."), Edited(f"m{n}.py"), Ran(f"make m{n}", True, 2)] for n in range(400)]
    with Journal(project) as journal:
        for events in early:
            journal.append(Entry(agent.key, events, 1.0))
    text = at_work(Claude, project).compact()
    assert all(part in text for part in ["Make add return the sum.", "calc.py", "python3 -B check.py"])
    assert len(text) <= 9500


def test_hooks_leave_no_litter_and_say_nothing_of_an_unrelated_repository(tmp_path):
    project = make_project(tmp_path, FILES)
    agent = Claude(project)
    commit = "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m x"
    assert [agent.start(), agent.read("calc.py"), agent.read("docs/guide.md"), agent.run(commit)] == [""] * 4
    assert git(project.root, "status", "--porcelain", "--ignored") == ""


def test_a_compaction_with_nothing_to_restore_prints_nothing(project):
    assert Claude(project).compact() == ""


def test_wrong_settings_are_logged_and_the_rest_apply(project, monkeypatch):
    monkeypatch.setenv("SIDECAR_HINT_TOKENS", "many")
    monkeypatch.setenv("SIDECAR_HINTS", "off")
    agent = at_work(Claude, project)
    assert agent.events(Hinted) == []
    assert "calc.py" in agent.compact()
    assert json.loads(Path(project.home, "sidecar.log").read_text(encoding="utf-8"))["problems"] == snapshot(
        ["SIDECAR_HINT_TOKENS: hint_tokens must be a whole number from 0 to 1000000, not 'many'."]
    )


def test_a_renamed_task_keeps_its_status_and_an_unknown_one_is_given_none(tmp_path):
    agent = Claude(make_project(tmp_path, "--- a.py\n"))
    agent.tool("TaskCreate", {"subject": "Round"}, tool_response={"task": {"id": "1"}})
    agent.tool("TaskUpdate", {"taskId": "1", "status": "in_progress"})
    agent.tool("TaskUpdate", {"taskId": "1", "subject": "Round down"})
    agent.tool("TaskUpdate", {"taskId": "2", "subject": "Perhaps long done"})
    assert agent.session().todos.items == {"1": {"text": "Round down", "status": "in_progress"}}
