"""Tool calls as the real clients sent them, read with no disk."""

import json
import re
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from sidecar.capture.activity import Locator
from sidecar.capture.payloads import ToolCall
from sidecar.clients.table import CLIENTS, hook_adapter
from store.errors import SidecarError

PLACE = Locator("/home/dev/project")


def described(event):
    fields = (value for name, value in event._asdict().items() if name != "unrecorded")
    return " ".join([type(event).__name__, *(str(field) for field in fields if field not in ("", (), None))])


def captured(client):
    reader, lines = hook_adapter(client), []
    for payload in map(json.loads, (Path(__file__).parent / f"{client}.jsonl").read_text("utf-8").splitlines()):
        hooks = [hook for hook in reader.HOOKS if hook.event == payload.get("hook_event_name", "SubagentStart")]
        if (moment := reader.parse(payload)) is None:
            continue
        events = reader.tool_activity(moment.call, PLACE).events if moment.call else moment.events
        assert not events or any(re.search(hook.matcher, payload.get("tool_name", "")) for hook in hooks)
        lines += map(described, events)
    return lines


def test_claude_code():
    assert captured("claude") == snapshot(
        [
            "Started startup",
            "Prompted RUN:tour False",
            "Read app.py",
            "Read app.py (5, 6)",
            "Edited app.py modified named",
            "Edited new.py added named",
            "Searched def  ('app.py',)",
            "Searched *.py ('util.py', 'app.py', 'new.py')",
            "Edited util.py modified named",
            "Read util.py",
            "Ran sed -i s/util/tool/ util.py && cat util.py False 0",
            """\
Ran echo out; echo err >&2; exit 3 True 3 out
err\
""",
            "Planned (Todo(id='1', text='Fix add', status='pending'),) False",
            "Planned (Todo(id='1', text='', status='in_progress'),) False",
            "Read util.py",
            "Compacted",
            "Started resume",
            "Started clear",
            "Started fork",
        ]
    )


def test_copilot_cli():
    assert captured("copilot") == snapshot(
        [
            "Started startup",
            "Prompted RUN:a False",
            "Read app.py",
            "Edited app.py modified named",
            """\
Ran echo out; echo err >&2; exit 3 True 3 out
err\
""",
            "Compacted",
            "Read app.py (2, 4)",
            "Searched add ('app.py', 'use.py')",
            "Searched add app.py ('app.py',)",
            "Searched **/*.py ('sub/x.py', 'util.py', 'app.py', 'use.py')",
            "Edited n.py added named",
            "Ran echo a; sleep 2; echo z; exit 5",
            """\
Reported shell-bg 5 a
z\
""",
            "Prompted SUBTASK look False",
            "Read app.py",
            "SubagentReplied sub report general-purpose",
            "Edited q.py added named",
        ]
    )


def test_gemini_cli():
    assert captured("gemini") == snapshot(
        [
            "Started startup",
            "Prompted RUN:tour False",
            "Read app.py",
            "Read app.py (5, 6)",
            "Edited app.py modified named",
            "Edited new.py added named",
            "Searched *.py ('new.py', 'app.py', 'util.py')",
            "Searched def  ('app.py',)",
            "Edited util.py modified named",
            "Read util.py",
            "Ran sed -i s/util/tool/ util.py && cat util.py False 0",
            """\
Ran echo out; echo err >&2; exit 3 True 3 out
err\
""",
            "Planned (Todo(id='1', text='Fix add', status='in_progress'),) True",
            "Read util.py",
            "Started resume",
            "Prompted RUN:a see @util.py please False",
            "Started clear",
        ]
    )


def test_codex():
    assert captured("codex") == snapshot(
        [
            "Started startup",
            "Prompted RUN:tour False",
            "Read app.py",
            "Ran cat app.py",
            "Ran echo out; exit 3",
            "Edited app.py modified named",
            "Compacted",
        ]
    )


def test_opencode():
    assert captured("opencode") == snapshot(
        [
            "Started startup",
            'Prompted Mend "add" please False',
            "Read app.py",
            "Edited app.py modified named",
            """\
Ran echo out; echo err >&2; exit 3 True 3 out
err\
""",
            "Ran echo b False 0",
            "Edited new.py added named",
            "Edited util.py removed named",
            "Edited tool.py added named",
            "Searched def  ('app.py',)",
            "Searched *.py ('new.py', 'app.py')",
            "Planned (Todo(id='1', text='Fix add', status='in_progress'),) True",
            "SubagentReplied There is one. Find callers",
            "Answered Which name? plus True",
            "Compacted",
            "Rewound 1798200012.5",
        ]
    )


@pytest.mark.parametrize(
    ("client", "name", "tool"),
    [
        ("claude", "mcp__sidecar__prepare_change", "prepare_change"),
        ("claude", "mcp__plugin_session-sidecar_sidecar__explore", "explore"),
        ("claude", "mcp__other__explore", ""),
        ("gemini", "mcp_sidecar_prepare_change", "prepare_change"),
        ("codex", "mcp__sidecar__outline", "outline"),
        ("opencode", "sidecar_query_graph", "query_graph"),
        ("copilot", "sidecar-prepare_change", "prepare_change"),
        ("copilot", "other-explore", ""),
    ],
)
def test_our_tools_are_known_and_announced_under_each_spelling(client, name, tool):
    matchers = [hook.matcher for hook in hook_adapter(client).HOOKS if hook.event in ("PreToolUse", "BeforeTool")]
    assert hook_adapter(client).our_tool(name) == tool
    assert any(re.search(matcher, name) for matcher in matchers) == bool(tool)


def test_a_command_in_the_background_has_no_outcome_yet():
    call = ToolCall("Bash", {"command": "npm test", "run_in_background": True}, {"stdout": "", "stderr": ""})
    assert hook_adapter("claude").tool_activity(call, PLACE).events[0].failed is None


def test_gemini_runs_a_command_in_the_folder_that_it_names():
    call = ToolCall("run_shell_command", {"command": "cat a.py", "dir_path": "src"}, {"llmContent": "Output: x"})
    assert hook_adapter("gemini").tool_activity(call, PLACE).events[0].path == "src/a.py"


def test_windows_paths_are_read_by_their_spelling():
    call = ToolCall("Read", {"file_path": "C:\\work\\app\\src\\a.py", "offset": 5, "limit": 2})
    assert hook_adapter("claude").tool_activity(call, Locator("C:\\work\\app")).events[0][:2] == ("src/a.py", (5, 6))


def test_an_unknown_client_is_refused_with_the_known_ones():
    with pytest.raises(SidecarError, match=", ".join(CLIENTS)):
        hook_adapter("cursor")
