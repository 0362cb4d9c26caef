import pytest

from sidecar.capture.activity import Locator
from sidecar.capture.payloads import ToolCall
from sidecar.clients.opencode.hooks import own_words, tool_activity
from store.sessions.events import Read

PLACE = Locator("/app")


def events(tool, arguments, output, **metadata):
    return list(tool_activity(ToolCall(tool, arguments, {"output": output, "metadata": metadata}), PLACE).events)


@pytest.mark.parametrize(
    ("asked", "footer", "lines"),
    [
        ({"offset": 1, "limit": 200}, "(End of file - total 6 lines)", None),
        ({"offset": 5, "limit": 200}, "(End of file - total 6 lines)", (5, 6)),
        ({}, "(Showing lines 1-2000 of 2400. Use offset=2001 to continue.)", (1, 2000)),
        ({"offset": 3}, "(Output capped at 50 KB. Showing lines 3-90. Use offset=91 to continue.)", (3, 90)),
    ],
)
def test_a_read_has_the_lines_that_were_shown(asked, footer, lines):
    output = f"<path>/app/a.py</path>\n<type>file</type>\n<content>\n1: Showing lines 7-8\n\n{footer}\n</content>"
    assert events("read", {"filePath": "/app/a.py", **asked}, output) == [Read("a.py", lines)]


def test_a_listing_of_a_folder_is_no_read():
    assert events("read", {"filePath": "/app/v1.2"}, "<path>/app/v1.2</path>\n<type>directory</type>\n<entries>") == []


def test_a_command_that_was_stopped_has_no_outcome():
    output = "(no output)\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>"
    (ran,) = events("bash", {"command": "npm test"}, output, exit=None)
    assert (ran.failed, ran.exit_code) == (None, None)


def test_a_command_runs_in_the_folder_that_it_names():
    assert events("bash", {"command": "cat a.py", "workdir": "/app/src"}, "x", exit=0)[0] == Read("src/a.py")


def test_a_subagent_that_is_still_running_has_not_reported():
    output = '<task id="s" state="running">\n<task_result>\nIt has been started.\n</task_result>\n</task>'
    assert events("task", {"description": "Look"}, output) == []


@pytest.mark.parametrize("prompt", ['"a" or "b"', '"word"', '"', "plain words"])
def test_the_users_own_quotation_marks_are_kept(prompt):
    assert own_words(prompt) == prompt
