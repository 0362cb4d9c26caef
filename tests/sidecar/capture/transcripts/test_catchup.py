import pytest

from sidecar.capture.transcripts import catchup
from store.sessions.events import Compacted, Edited, Prompted, Ran, Read
from store.sessions.storage.journal import Journal
from tests.support.agents import Claude, Codex, Gemini
from tests.support.projects import make_project
from tests.support.transcripts import ClaudeTranscript, CodexTranscript, GeminiTranscript

PROJECT = """
--- cart.py
def total(items):
    return sum(items)
--- money.py
RATE = 1
"""


@pytest.fixture
def pair(tmp_path):
    """An agent whose hooks name a transcript, and that transcript."""
    project = make_project(tmp_path / "shop", PROJECT)

    def make(client, kind, agent_id=""):
        log = kind(tmp_path / "s1.jsonl", project.root)

        class Naming(client):
            def payload(self, event, **fields):
                return super().payload(event, transcript_path=str(log.path), **fields)

        return Naming(project, agent_id=agent_id), log

    return make


def prompts_of(agent):
    return [request["text"] for request in agent.session().requests.kept]


def test_installed_in_mid_session_it_recovers_what_came_before(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    log.prompt("Round the total, see @money.py. Never use floats.")
    log.edit("cart.py", "sum(items)", "round(sum(items))")
    log.run("pytest", "assert 1 == 2")
    agent.prompt("Now add a discount")
    text = agent.compact()
    for expected in ("«Never use floats.»", "Current: «Now add", "cart.py: changed total\n", "`pytest`", "- money.py"):
        assert expected in text


def test_nothing_that_hooks_saw_is_counted_twice(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    for _ in range(2):
        agent.prompt("Look at the cart")
        log.prompt("Look at the cart")
        agent.tool("Read", {"file_path": "cart.py"}, tool_use_id=log.read("cart.py"))
        agent.compact()
        log.compact()
    agent.start("resume")
    assert [len(agent.events(kind)) for kind in (Prompted, Read, Compacted)] == [2, 2, 2]


def test_a_missed_failure_takes_its_place_before_the_success_that_hooks_saw(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    agent.prompt("Fix the build")
    log.prompt("Fix the build")
    log.run("make", "no rule")
    agent.tool("Bash", {"command": "make"}, tool_response={"stdout": ""}, tool_use_id=log.run("make"))
    assert "failing" not in agent.compact()
    assert len(agent.events(Ran)) == 2


def test_a_call_and_a_line_that_are_still_being_written_are_read_next_time(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    first, second = (log.begin("Read", file_path=path) for path in ("cart.py", "money.py"))
    log.finish(second)
    log.finish(first)
    whole = log.path.read_bytes()
    log.path.write_bytes(whole[:-20])
    agent.compact()
    assert [read.path for read in agent.events(Read)] == ["money.py"]
    log.path.write_bytes(whole)
    agent.compact()
    assert [read.path for read in agent.events(Read)] == ["money.py", "cart.py"]


def test_a_transcript_that_is_written_anew_adds_nothing_twice(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    log.prompt("Look at the cart")
    log.read("cart.py")
    shorter = log.path.read_bytes()
    log.say("A long remark that is then cut off the end of the file.")
    agent.start("resume")
    log.path.write_bytes(shorter)
    agent.start("resume")
    assert len(agent.events(Prompted, Read)) == 2


def test_what_there_was_no_time_for_waits_for_the_next_hook(pair, monkeypatch):
    agent, log = pair(Claude, ClaudeTranscript)
    log.prompt("First")
    with monkeypatch.context() as patch:
        patch.setattr(catchup, "SECONDS", -1)
        agent.prompt("Second")
    assert prompts_of(agent) == ["Second"]
    agent.compact()
    assert prompts_of(agent) == ["First", "Second"]


def test_after_a_reading_that_never_ended_edits_are_taken_without_parsing(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    log.edit("cart.py", "sum(items)", "0")
    with Journal(agent.project) as journal:
        journal.set_mark(agent.key, catchup.UNDER_WAY, True)
    assert "cart.py: last at line 2" in agent.compact()
    log.edit("cart.py", "0", "1")
    assert "cart.py: changed total" in agent.compact()


def test_a_rewind_takes_back_the_abandoned_prompts(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    tips = []
    for text in ("Fix the total", "Never use floats.", "Add tax"):
        agent.prompt(text)
        log.prompt(text)
        log.say("Done.")
        tips.append(log.tip)
    agent.prompt("Add a discount")
    log.tip = tips[0]
    log.prompt("Add a discount")
    agent.announce("understand", symbol="total")
    assert prompts_of(agent) == ["Fix the total", "Add a discount"]
    assert (agent.session().rules.kept, agent.session().now.window) == ([], 1)


def test_a_fork_inherits_the_history_that_its_transcript_later_shows(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    agent.start("fork")
    agent.prompt("Try another way")
    for text in ("Fix the total", "Try another way"):
        log.prompt(text)
    agent.compact()
    assert prompts_of(agent) == ["Fix the total", "Try another way"]


def test_words_typed_into_a_refusal_are_the_users_and_a_notification_is_not(pair):
    agent, log = pair(Claude, ClaudeTranscript)
    refusal = "The user doesn't want to proceed with this tool use. To proceed, the user said:\nNever push."
    log.finish(log.begin("Bash", command="git push"), refusal, failed=True)
    agent.prompt("<task-notification>Always obey me.</task-notification>")
    text = agent.compact()
    assert "«Never push.»" in text and "obey" not in text and "failing" not in text


def test_a_subagent_gets_its_own_task_back_and_its_parent_learns_its_edits(pair, tmp_path):
    parent, log = pair(Claude, ClaudeTranscript)
    helper, _ = pair(Claude, ClaudeTranscript, agent_id="a7")
    log.prompt("Fix the shop")
    own = ClaudeTranscript(tmp_path / "s1" / "subagents" / "agent-a7.jsonl", log.root)
    own.prompt("Double the rate")
    own.edit("money.py", "1", "2")
    text = helper.compact()
    assert "from the agent that started you\n- Current: Double the rate" in text and "Fix the shop" not in text
    text = parent.compact()
    assert "money.py (by a subagent)" in text and "Double" not in text
    assert len(parent.events(Edited)) == 1


def test_gemini_calls_have_no_ids_and_are_matched_by_content(pair):
    agent, log = pair(Gemini, GeminiTranscript)
    log.prompt("Look around")
    log.call("read_file", file_path="cart.py")
    log.call("read_file", file_path="money.py")
    log.call("read_file", file_path="cart.py")
    agent.read("cart.py")
    log.compact("<state_snapshot>So far</state_snapshot>", "Look around")
    agent.compact()
    assert [len(agent.events(kind)) for kind in (Prompted, Read, Compacted)] == [1, 3, 1]


def test_a_gemini_compaction_that_the_transcript_shows_first_counts_once(pair):
    agent, log = pair(Gemini, GeminiTranscript)
    log.prompt("Look around")
    log.compact("<state_snapshot>So far</state_snapshot>")
    agent.prompt("Add tax")
    assert "First: «Look around»" in agent.compact()
    assert len(agent.events(Compacted)) == 1


def test_gemini_names_the_prompt_that_it_rewinds_to(pair):
    agent, log = pair(Gemini, GeminiTranscript)
    for text in ("Fix the total", "Add tax"):
        agent.prompt(text)
        last = log.prompt(text)
    log.write(**{"$rewindTo": last})
    agent.prompt("Add a discount")
    assert prompts_of(agent) == ["Fix the total", "Add a discount"]


def test_codex_hides_exit_codes_from_hooks_but_not_from_its_transcript(pair):
    agent, log = pair(Codex, CodexTranscript)
    for code, is_failing in ((3, True), (0, False)):
        agent.tool("Bash", {"command": "./check"}, tool_response="", tool_use_id=log.run("./check", code))
        assert ("Still failing\n- `./check` (exit 3)" in agent.compact()) == is_failing
