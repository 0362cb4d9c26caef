import json
import sys

import pytest
from click.testing import CliRunner

from replays.cli import main
from replays.recall.scoring import SHIPPED, read_questions
from tests.support.checkpoints import checkpoint_repository
from tests.support.transcripts import ClaudeTranscript

TALKS = {
    "refunds": ("Why are refunds paid twice?", "The webhook is retried, so refunds need an idempotency key."),
    "taxes": ("Round the taxes", "Taxes are rounded to the cent."),
}
PEER = """import glob, json, os
paths = sorted(glob.glob(os.environ["HOME"] + "/.claude/projects/*/*.jsonl"), reverse=True)
print(json.dumps({"hits": [{"session": {"path": path}} for path in paths]}))
"""


@pytest.fixture
def arguments(tmp_path):
    copies = {}
    for name, (prompt, answer) in TALKS.items():
        log = ClaudeTranscript(tmp_path / f"{name}.jsonl", "/home/dev/shop")
        log.prompt(prompt)
        log.say(answer)
        copies[f"ab/{name}/0"] = (name, "Claude Code", log.path.read_bytes())
    asked = [("refunds", "What caused the double refund?"), ("taxes", "What about levies?"), ("lost", "Anything?")]
    rows = [{"repository": "a/shop", "session": s, "kind": "why", "question": q} for s, q in asked]
    (tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    repository = checkpoint_repository(tmp_path / "shop", copies)
    return ["recall", str(repository), "--questions", str(tmp_path / "questions.jsonl")]


def test_hits_misses_and_questions_that_were_not_asked_are_counted(arguments):
    figures = json.loads(CliRunner().invoke(main, [*arguments, "--json"], catch_exceptions=False).stdout)
    half = {"questions": 2, "first": 1, "top_3": 1}
    assert (figures["all"], figures["absent"]) == ({"Session Sidecar": half, "BM25": half}, 1)
    assert "No session matches 'What about levies?'" in CliRunner().invoke(main, [*arguments, "--misses"]).output


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for the peer is a script.")
def test_the_peer_is_given_the_conversations_in_a_scratch_home(arguments, tmp_path):
    peer = tmp_path / "deja"
    peer.write_text(f"#!{sys.executable}\n{PEER}")
    peer.chmod(0o700)
    result = CliRunner().invoke(main, [*arguments, "--deja-vu", str(peer), "--json"], catch_exceptions=False)
    assert json.loads(result.stdout)["all"]["deja-vu"] == {"questions": 2, "first": 1, "top_3": 2}


def test_no_session_is_in_both_splits():
    held_out, tuning = ({each.session for each in read_questions(path)} for path in SHIPPED.values())
    assert len(held_out) == 100 and held_out.isdisjoint(tuning)
