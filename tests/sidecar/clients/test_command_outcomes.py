"""The outcome of a command in each form that a client sends it, through hooks and through transcripts."""

import json

import pytest

from store.sessions.commands.outcomes import problems_of
from store.sessions.events import Edited, Ran
from tests.support.agents import Claude, Codex, Gemini
from tests.support.projects import make_project
from tests.support.transcripts import ClaudeTranscript, CodexTranscript, GeminiTranscript

FAILED = "FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed in 0.2s\n"
PASSED = "5 passed in 0.2s\n"
LISTED = {"pytest": ["test_total"]}


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "shop", "--- cart.py\nRATE = 1\n--- api/tax.py\nRATE = 2\n")


def with_transcript(project, client, kind, folder):
    log = kind(folder / "s1.jsonl", project.root)

    class Naming(client):
        def payload(self, event, **fields):
            return super().payload(event, transcript_path=str(log.path), **fields)

    log.prompt("Run the tests")
    return Naming(project), log


def failing(agent):
    agent.compact()
    failures = agent.session().commands.failures.values()
    return {each["command"]: [problem.subject for problem in problems_of(each)] for each in failures}


def bash(agent, command, tool="Bash", **response):
    agent.tool(tool, {"command": command}, tool_response={"stdout": "", "stderr": "", **response})


def fails(agent, command="pytest", tool="Bash"):
    agent.tool(tool, {"command": command}, event="PostToolUseFailure", error=f"Exit code 1\n{FAILED}")


def saved(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return str(path)


def notification(job, path, code):
    status, end = ("failed", f"failed with exit code {code}") if code else ("completed", "completed (exit code 0)")
    return (
        f"<task-notification>\n<task-id>{job}</task-id>\n<output-file>{path}</output-file>\n<status>{status}</status>\n"
        f'<summary>Background command "Run the tests" {end}</summary>\n</task-notification>'
    )


def test_claudes_saved_output_is_read_to_its_end(project, tmp_path):
    agent, noise = Claude(project), "tests/test_a.py .\n" * 40_000
    path = saved(tmp_path / "tool-results/b1.txt", noise + FAILED)
    bash(agent, "pytest | tail -n 50000", stdout=noise[:30_000], persistedOutputPath=path)
    assert failing(agent) == LISTED


def test_output_whose_end_is_lost_is_no_pass(project):
    agent = Claude(project)
    fails(agent, "make test")
    bash(agent, "make test 2>&1 | cat", stdout="pytest\n.....", persistedOutputPath="/gone/tool-results/b1.txt")
    assert list(failing(agent)) == ["make test"]


def test_a_failure_that_only_claude_saw_is_listed(project):
    agent = Claude(project)
    bash(agent, "pytest | wc -l", stdout="40", hiddenRunFailure="tests")
    assert failing(agent) == {"pytest": []}


def test_tests_behind_a_grep_that_found_nothing_did_not_pass(project):
    agent = Claude(project)
    fails(agent)
    bash(agent, "grep -q absent cart.py && pytest", exitMeaning="no_match")
    assert failing(agent) == LISTED


def test_a_background_command_counts_when_its_notification_comes(project, tmp_path):
    agent = Claude(project)
    for job, output, code, expected in (("b1", FAILED, 1, LISTED), ("b2", PASSED, 0, {})):
        before = failing(agent)
        bash(agent, "pytest", backgroundTaskId=job)
        assert failing(agent) == before
        assert agent.prompt(notification(job, saved(tmp_path / f"tasks/{job}.output", output), code)) == ""
        assert failing(agent) == expected


def test_a_notification_cannot_have_another_file_read(project, tmp_path):
    agent = Claude(project)
    bash(agent, "pytest", backgroundTaskId="b1")
    agent.prompt(notification("b1", saved(tmp_path / "private.txt", FAILED), 1))
    assert failing(agent) == {"pytest": []}


def test_claudes_transcript_gives_a_jobs_exit_code_and_then_its_output(project, tmp_path):
    agent, log = with_transcript(project, Claude, ClaudeTranscript, tmp_path)
    log.finish(log.begin("Bash", command="pytest", run_in_background=True), stdout="", backgroundTaskId="b1")
    log.write(type="queue-operation", operation="enqueue", content=notification("b1", "/gone/tasks/b1.output", 1))
    assert failing(agent) == {"pytest": []}
    task = {"task_id": "b1", "task_type": "local_bash", "output": FAILED, "exitCode": 1}
    log.finish(log.begin("TaskOutput", task_id="b1"), task=task)
    assert failing(agent) == LISTED


def test_powershell_is_read_like_bash(project):
    agent = Claude(project)
    fails(agent, r'$env:DB="test"; pytest .\tests\test_cart.py', "PowerShell")
    assert failing(agent) == {'$env:DB="test"; pytest ./tests/test_cart.py': ["test_total"]}
    bash(agent, "python -m pytest 2>&1 | Select-Object -Last 3", "PowerShell", stdout=PASSED)
    assert not failing(agent)


def test_a_subagents_pass_settles_its_parents_failure(project):
    parent = Claude(project)
    fails(parent)
    bash(Claude(project, agent_id="helper"), "pytest tests", stdout=PASSED)
    assert not failing(parent)


def codex_call(log, name, arguments, output):
    call = {"call_id": log.new_id(), "name": name}
    given = {"input": arguments} if isinstance(arguments, str) else {"arguments": json.dumps(arguments)}
    log.write(type="response_item", payload=call | given | {"type": "function_call"})
    log.write(type="response_item", payload=call | {"type": "function_call_output", "output": output})
    return call["call_id"]


def codex_item(log, **item):
    log.write(type="event_msg", payload={"type": "item_completed", "item": item})


def blocks(*texts):
    return [
        {"type": "input_text", "text": text} for text in ("Script completed\nWall time 1 seconds\nOutput:\n", *texts)
    ]


def test_a_slow_codex_command_has_the_outcome_that_a_later_poll_collects(project, tmp_path):
    agent, log = with_transcript(project, Codex, CodexTranscript, tmp_path)
    first, last = FAILED.splitlines(keepends=True)
    call = codex_call(log, "exec_command", {"cmd": "pytest"}, f"Process running with session ID 7\nOutput:\n{first}")
    agent.start("resume")
    codex_call(log, "write_stdin", {"session_id": 7}, f"Process exited with code 1\nOutput:\n{last}")
    agent.tool("Bash", {"command": "pytest"}, tool_response=FAILED, tool_use_id=call)
    assert failing(agent) == LISTED
    assert [ran.failed for ran in agent.events(Ran)] == [True]


def test_a_codex_command_that_nobody_waited_for_is_no_pass(project, tmp_path):
    agent, log = with_transcript(project, Codex, CodexTranscript, tmp_path)
    codex_call(log, "exec_command", {"cmd": "tsc"}, "Process exited with code 2\nOutput:\na.ts(1,1): error TS1: No.")
    codex_call(log, "exec_command", {"cmd": "tsc"}, "Process running with session ID 7\nOutput:\n")
    log.write(type="event_msg", payload={"type": "task_complete"})
    assert list(failing(agent)) == ["tsc"]
    assert [ran.failed for ran in agent.events(Ran)] == [True, None]


def test_the_items_of_code_mode_give_commands_with_their_folders_and_edits(project, tmp_path):
    agent, log = with_transcript(project, Codex, CodexTranscript, tmp_path)
    codex_item(log, type="FileChange", id="exec-1", changes={project.absolute("cart.py"): {"type": "update"}})
    command = {"command": ["/bin/bash", "-lc", "pytest"], "cwd": f"file://{project.root}/api"}
    codex_item(log, type="CommandExecution", id="exec-2", exit_code=1, aggregated_output=FAILED, **command)
    codex_call(log, "exec", 'text(await tools.exec_command({cmd: "pytest"}))', blocks(FAILED))
    assert failing(agent) == {"cd api && pytest": ["test_total"]}
    assert [edit.path for edit in agent.events(Edited)] == ["cart.py"]


def test_code_mode_without_items_is_read_from_what_the_script_printed(project, tmp_path):
    agent, log = with_transcript(project, Codex, CodexTranscript, tmp_path)
    script = "const r = await tools.exec_command({cmd: 'pytest', yield_time_ms: 500}); text(r)"
    codex_call(log, "exec", script, blocks(json.dumps({"wall_time_seconds": 1, "session_id": 7, "output": ""})))
    poll = "const r = await tools.write_stdin({session_id: 7}); text(r.output); text(`exit=${r.exit_code}`)"
    codex_call(log, "exec", poll, "Script running with cell ID 3\nOutput:\n")
    codex_call(log, "wait", {"cell_id": "3"}, blocks(FAILED, "exit=1"))
    assert failing(agent) == LISTED
    codex_call(log, "exec", "text(await tools.exec_command({cmd: `pytest ${file}`}))", blocks(PASSED))
    assert failing(agent) == LISTED


def test_a_command_that_gemini_moved_to_the_background_counts_when_its_output_is_read(project, tmp_path):
    agent, log = with_transcript(project, Gemini, GeminiTranscript, tmp_path)
    log.call("run_shell_command", f"Output: {FAILED}Exit Code: 1", command="pytest")
    log.call("run_shell_command", "Command moved to background (PID: 44). Output hidden.", command="pytest")
    assert failing(agent) == LISTED
    log.call("read_background_output", f"Full Log Output:\n{PASSED}", pid=44)
    assert not failing(agent)
