import json

import pytest
from click.testing import CliRunner

from hints.masking import LATEST_ROUNDS
from replays.cli import main
from replays.masking.requests import tokens_in
from tests.support.checkpoints import checkpoint_repository, json_lines
from tests.support.transcripts import opencode_call, opencode_message

BODY = "1: total = price * count\n" * 2000
STUB = "[Masked to save room: what you read of `/app/a.py`. Read it again if you need it.]"
CALLS = [("/app/a.py", BODY), *[("/app/b.py", "Short.")] * (LATEST_ROUNDS + 2), ("/app/a.py", "Short.")]
TOKENS = [1000, *range(50_000, 50_000 + len(CALLS))]
"""Those of the request before each call, and of the last."""


def from_opencode():
    parts = [[opencode_call("read", {"filePath": path}, output)] for path, output in CALLS]
    messages = [
        opencode_message("assistant", *own, tokens={"input": 10, "cache": {"read": tokens - 10}})
        for own, tokens in zip([*parts, []], TOKENS, strict=True)
    ]
    return json.dumps({"info": {"projectID": "p", "directory": "/app"}, "messages": messages}, indent=1).encode()


def from_claude():
    def record(role, content, tokens=0):
        return {"type": role, "cwd": "/app", "message": {"content": content, "usage": {"input_tokens": tokens}}}

    records = []
    for tokens, (path, output) in zip(TOKENS, CALLS, strict=False):
        call = {"type": "tool_use", "id": str(tokens), "name": "Read", "input": {"file_path": path}}
        records += [record("assistant", "Next.", tokens), record("assistant", [call], tokens)]
        records += [record("user", [{"type": "tool_result", "tool_use_id": str(tokens), "content": output}])]
    return json_lines(*records, record("assistant", "Done.", TOKENS[-1]))


def replay(*words):
    return CliRunner().invoke(main, ["masking", *map(str, words)])


@pytest.mark.parametrize("transcript", [from_opencode, from_claude])
def test_the_saving_the_broken_cache_and_the_second_read_are_counted(tmp_path, transcript):
    (tmp_path / "session").write_bytes(transcript())
    total = json.loads(replay(tmp_path / "session", "--json").output)["groups"]["all"]
    saved, masked_requests = tokens_in(BODY) - tokens_in(STUB), 4
    assert (total["tokens"], total["masked_tokens"]) == (sum(TOKENS), sum(TOKENS) - masked_requests * saved)
    assert (total["batches"], total["masked"], total["fetched_again"]) == (1, 1, 1)
    assert total["maskable_tokens"] == tokens_in(BODY) * len(CALLS) + tokens_in("Short.") * sum(range(len(CALLS)))
    written_again = TOKENS[-masked_requests - 1] - saved - TOKENS[0]
    assert total["masked_cost"] - total["cost"] == pytest.approx(1.15 * written_again - 0.1 * masked_requests * saved)


def test_a_repository_gives_a_table_and_counts_what_was_left_out(tmp_path):
    copies = {"ab/cd/0": ("one", "OpenCode", from_opencode()), "ab/cd/1": ("two", "Other", b"{}\n")}
    table = replay(checkpoint_repository(tmp_path, copies)).output
    assert "OpenCode, up to 50 calls" in table and "Left out 1 " in table


def test_a_file_of_another_kind_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Hello.")
    refused = replay(tmp_path / "notes.txt")
    assert (refused.exit_code, "Found no session" in refused.output) == (1, True)
