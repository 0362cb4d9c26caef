import json

from replays.conversations.messages import messages_of, records_of
from tests.support.checkpoints import json_lines
from tests.support.transcripts import ClaudeTranscript, opencode_call, opencode_message


def read(transcript, client):
    return [(each.line, each.kind, each.text) for each in messages_of(records_of(transcript), client)]


def test_claude_codes_messages_keep_their_line_numbers_past_a_damaged_line(tmp_path):
    log = ClaudeTranscript(tmp_path / "full.jsonl", "/shop")
    log.prompt("Fix it.")
    log.run("pytest", error="1 failed")
    log.write(type="queue-operation", operation="enqueue", content="british spelling pls")
    log.compact("So far")
    assert read(b"{broken\n" + log.path.read_bytes(), "claude") == [
        (2, "user", "Fix it."),
        (3, "call", "pytest"),
        (4, "result", "Exit code 1\n1 failed"),
        (5, "user", "british spelling pls"),
        (6, "compaction", "So far"),
    ]


def test_a_subagents_message_is_marked():
    nested = {"type": "progress", "data": {"message": {"type": "user", "message": {"content": "Review this."}}}}
    assert [each.delegated for each in messages_of([nested], "claude")] == [True]


def test_codex_gives_each_message_once():
    transcript = json_lines(
        {"type": "response_item", "payload": {"type": "message", "role": "user", "content": [{"text": "Fix it."}]}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Fix it."}},
        {"type": "response_item", "payload": {"type": "function_call", "arguments": '{"cmd": "go vet", "tty": true}'}},
        {"type": "response_item", "payload": {"type": "function_call_output", "output": "ok"}},
    )
    assert read(transcript, "codex") == [(1, "user", "Fix it."), (3, "call", "go vet"), (4, "result", "ok")]


def test_the_messages_of_gemini_clis_document_are_numbered_after_its_header():
    call = {"args": {"command": "ls"}, "result": [{"functionResponse": {"response": {"output": "a.py"}}}]}
    messages = [{"type": "user", "content": "List them."}, {"type": "gemini", "toolCalls": [call]}]
    document = json.dumps({"projectHash": "1", "messages": messages}, indent=2).encode()
    assert read(document, "gemini") == [(2, "user", "List them."), (3, "call", "ls"), (3, "result", "a.py")]


def test_copilots_events_give_its_messages_and_its_summary():
    transcript = json_lines(
        {"type": "user.message", "data": {"content": "Fix it."}},
        {"type": "tool.execution_start", "data": {"toolName": "bash", "arguments": {"command": "ls"}}},
        {"type": "tool.execution_complete", "data": {"success": True, "result": {"content": "a.py"}}},
        {"type": "session.compaction_complete", "data": {"success": True, "summaryContent": "So far"}},
    )
    assert [each[1:] for each in read(transcript, "copilot")] == [
        ("user", "Fix it."),
        ("call", "ls"),
        ("result", "a.py"),
        ("compaction", "So far"),
    ]


def test_opencodes_parts_become_messages():
    records = [
        opencode_message("user", {"type": "text", "text": "Test it."}),
        opencode_message("assistant", opencode_call("bash", {"command": "make"}, "No rule.", exit=2)),
        opencode_message("assistant", {"type": "text", "text": "So far."}, summary=True),
    ]
    assert [(each.kind, each.text, each.failed) for each in messages_of(records, "opencode")] == [
        ("user", "Test it.", False),
        ("call", "make", False),
        ("result", "No rule.", True),
        ("compaction", "So far.", False),
    ]
