import json
import re

import pytest
from click.testing import CliRunner
from inline_snapshot import snapshot

from replays.cli import main
from replays.recovery.inputs import ENTIRE_RULES, read_labels
from tests.support.projects import commit, git
from tests.support.transcripts import ClaudeTranscript


@pytest.fixture
def folder(tmp_path):
    log = ClaudeTranscript(tmp_path / "logs" / "full.jsonl", "/shop")
    log.prompt("Fix the total. Never use floats.")
    log.read("src/money.py")
    log.edit("src/cart.py", "1", "2", original="A = 1\n")
    log.edit("src/tax.py", "1", "2", original="B = 1\n")
    log.run("rm src/old.py")
    log.compact("You changed cart.py.")
    (tmp_path / "logs" / "earlier-copy.jsonl").write_bytes(log.path.read_bytes())
    log.read("src/money.py")
    log.edit("src/later.py", "1", "2", original="C = 1\n")
    (tmp_path / "rules.csv").write_text("prompt,start,end,half\nfull-1,15,31,held-out\n")
    return tmp_path


def replay(*arguments):
    return CliRunner().invoke(main, ["recovery", *map(str, arguments)]).output


def test_a_transcript_from_windows_is_scored_as_any_other(tmp_path):
    log = ClaudeTranscript(tmp_path / "full.jsonl", "C:\\shop")
    log.prompt("Fix the total.")
    call = log.begin("Edit", file_path="C:\\shop\\src\\cart.py", old_string="1", new_string="2")
    log.finish(call, originalFile="A = 1\n")
    log.compact("You changed cart.py.")
    assert json.loads(replay(tmp_path, "--json"))["edited"] == {"ours": 1, "theirs": 1, "total": 1}


def test_each_compaction_is_scored_once_beside_the_clients_summary(folder):
    table = replay(folder / "logs", "--rules", folder / "rules.csv")
    assert re.sub(r"\d+ tokens", "... tokens", table) == snapshot("""\
1 compaction, 0 damaged lines
                                   Session Sidecar             The client
Edited files listed                2 of 2 (100%)               1 of 2 (50%)
  the rest, listed as reverted     0
Compactions with every one         1 of 1 (100%)               0 of 1 (0%)
Also listed: changed by a command  1
Listed, but never edited           0
Files opened again, named          1 of 1 (100%)               0 of 1 (0%)
Rules kept, held-out               1 of 1 (100%)               0 of 1 (0%)
  listed as rules                  1
Median characters                  452                         20
Longest                            452 characters, ... tokens
""")


def test_nothing_after_the_cut_reaches_our_summary(folder):
    shown = replay(folder / "logs", "--show", "full")
    assert "src/tax.py" in shown and "later.py" not in shown


def test_transcripts_are_read_from_a_git_revision(folder):
    git(folder, "init", "-q")
    commit(folder)
    figures = json.loads(replay(folder, "--revision", "main", "--json"))
    assert (figures["compactions"], figures["edited"]) == (1, {"ours": 2, "theirs": 1, "total": 2})
    assert "with the revision 'other'" in replay(folder, "--revision", "other")


def test_bad_input_is_explained(folder):
    assert "Found no compaction" in replay(folder / "rules.csv")
    assert "Give a CSV file" in replay(folder / "logs", "--rules", folder / "logs" / "full.jsonl")


def test_half_of_the_labels_are_kept_aside():
    halves = [label.half for label in read_labels(ENTIRE_RULES)]
    assert halves.count("tuning") == halves.count("held-out") > 0
