import json

import pytest
from click.testing import CliRunner

from replays.cli import main
from replays.conversations.messages import records_of
from replays.recovery.labels import SHIPPED, digest, read_cuts
from tests.support.checkpoints import checkpoint_repository, json_lines
from tests.support.transcripts import ClaudeTranscript


@pytest.fixture
def replay(tmp_path):
    """Runs the command on one session, whose test fails at line 5 and has passed by line 7."""
    log = ClaudeTranscript(tmp_path / "full.jsonl", "/shop")
    log.prompt("Fix the total. Never use floats.")
    log.edit("src/cart.py", "1", "2", original="A = 1\n")
    log.run("pytest tests/test_cart.py", error="FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed")
    log.run("pytest tests/test_cart.py")
    log.prompt("Never touch the schema.")
    transcript = log.path.read_bytes()
    repository = checkpoint_repository(tmp_path / "shop", {"aa/0000000001/0": ("one", "Claude Code", transcript)})

    def run(*options, cuts=({"line": 5},)):
        usual = {
            "repository": "acme/shop",
            "split": "tuning",
            "session": "one",
            "chosen": "random",
            "rules": [{"words": [1, 15, 32]}],
            "failures": [{"commands": [[4, 0, 25]], "signs": []}],
        }
        rows = [usual | {"digest": digest(records_of(transcript)[cut["line"] - 1])} | cut for cut in cuts]
        (tmp_path / "labels.jsonl").write_bytes(json_lines(*rows))
        arguments = ["recovery", str(repository), "--labels", str(tmp_path / "labels.jsonl"), *options]
        return CliRunner().invoke(main, arguments).output

    return run


def test_a_true_text_scores_fully(replay):
    figures = json.loads(replay("--split", "tuning", "--json"))["repositories"]["acme/shop"]
    for name in ("rule_precision", "rule_recall", "failure_precision", "failure_recall", "edited"):
        assert figures[name] == {"right": 1, "total": 1, "doubtful": 0}


def test_only_the_chosen_split_is_scored(replay):
    cuts = [{"line": 5}, {"line": 7, "split": "held-out"}]
    assert list(json.loads(replay("--split", "held-out", "--json", cuts=cuts))["splits"]) == ["held-out"]
    rows = [line.split()[:2] for line in replay("--split", "all", "--quick", cuts=cuts).splitlines()]
    assert ["acme/shop", "2"] in rows and ["tuning", "1"] in rows and ["held-out", "1"] in rows


def test_faults_are_printed_with_their_texts(replay):
    shown = replay("--split", "tuning", "--faults", cuts=[{"line": 3, "rules": []}, {"line": 5}])
    assert "===== one@3" in shown and "===== one@5" not in shown
    assert "! False rule" in shown and "! Missed failure: pytest tests/test_cart.py" in shown


def test_nothing_after_a_labelled_cut_reaches_its_text(replay):
    shown = replay("--split", "tuning", "--show", "one@5")
    assert "Never use floats." in shown and "schema" not in shown


def test_a_session_that_differs_from_the_labelled_one_is_reported_and_not_scored(replay):
    changed = {"line": 7, "digest": "0"}
    assert "Not found as labelled: 1 cut of acme/shop." in replay("--split", "all", cuts=[{"line": 5}, changed])
    assert "Give clones of acme/shop." in replay("--split", "all", cuts=[changed])


def test_bad_labels_and_options_are_explained(replay):
    assert "Give JSON lines like" in replay("--split", "all", cuts=[{"line": 5, "rules": [{"words": [1]}]}])
    assert "No labelled cut is of that split" in replay("--split", "held-out")
    assert "Choose those with --split" in replay()
    assert "Leave out --revision" in replay("--split", "all", "--revision", "main")
    assert "--json prints only the figures" in replay("--split", "all", "--json", "--faults")


def test_our_labels_keep_each_repository_in_one_split_and_look_only_before_their_cut():
    cuts = [cut for path in SHIPPED for cut in read_cuts(path)]
    assert len({cut.id for cut in cuts}) == len(cuts) >= 100
    assert len({(cut.repository, cut.split) for cut in cuts}) == len({cut.repository for cut in cuts})
    for cut in cuts:
        spans = [rule.words for rule in cut.rules]
        spans += [span for failure in cut.failures for span in failure.commands + failure.signs]
        assert all(span.line <= cut.line and span.start < span.end for span in spans)
