import json

import pytest
from click.testing import CliRunner

from replays.cli import main
from replays.redaction.planting import Plant
from replays.redaction.scoring import is_caught
from replays.redaction.texts import texts_of

SECRET = "hunter" + "2!"
OUTPUT = "building\nerror: no such file"


def claude(prompt="fix it", command="make"):
    call = {"type": "tool_use", "input": {"command": command}}
    return [
        {"type": "user", "message": {"role": "user", "content": prompt}},
        {"type": "assistant", "message": {"role": "assistant", "content": [call]}},
        {"type": "user", "message": {"role": "user", "content": [{"type": "tool_result", "content": OUTPUT}]}},
        {"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": "Done."}]}},
    ]


CODEX = [
    {"type": "response_item", "payload": payload}
    for payload in (
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "fix it"}]},
        {"type": "function_call", "arguments": json.dumps({"cmd": "make"})},
        {"type": "function_call_output", "output": OUTPUT},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]},
    )
]
TOOL = {"type": "tool", "state": {"input": {"command": "make"}, "output": OUTPUT}}
OPENCODE = {
    "messages": [
        {"info": {"role": "user"}, "parts": [{"type": "text", "text": "fix it"}]},
        {"info": {"role": "assistant"}, "parts": [TOOL, {"type": "text", "text": "Done."}]},
    ]
}


def lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("transcript", [lines(claude()), lines(CODEX) + "\n{cut", json.dumps(OPENCODE, indent=1)])
def test_each_clients_transcript_gives_the_same_texts(transcript):
    assert list(texts_of(transcript.encode())) == [
        ("prompt", "fix it"),
        ("command", "make"),
        ("error", "error: no such file"),
        ("answer", "Done."),
    ]


def test_the_command_counts_masks_and_plants_and_never_prints_a_secret(tmp_path):
    path = tmp_path / "session.jsonl"
    path.write_text(lines(claude("use DB_PASSWORD=REDACTED here", f"deploy --password {SECRET} -v")))
    report = json.loads(CliRunner().invoke(main, ["redaction", str(path), "--spots", "--json"]).output)
    assert [row["masks"] for row in report["texts"]] == [0, 1, 0, 0]
    assert [(row["planted"], row["caught"]) for row in report["planted"] if "label" in row["place"]] == [(1, 1)] * 2
    assert report["spots"] == [{"kind": "command", "before": "deploy --password ", "shape": "aaaaaa9!", "after": " -v"}]
    text = CliRunner().invoke(main, ["redaction", str(path), "--spots"]).output
    assert "aaaaaa9!" in text
    assert SECRET not in text


def test_a_secret_that_is_masked_only_in_part_is_not_caught():
    plant = Plant("added line", "base64", "abcdefgh/ijklmnop", "")
    assert is_caught(plant, "key=[redacted]", "")
    assert not is_caught(plant, "key=[redacted]/ijklmnop", "")


def test_a_file_that_is_no_transcript_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    result = CliRunner().invoke(main, ["redaction", str(tmp_path / "notes.txt")])
    assert result.exit_code == 1
    assert "Give a client's transcript" in result.output
