"""Conversations are replayed from their checkpoints, on the commit where they began and with their own edits."""

import json

import pytest
from click.testing import CliRunner

from replays.cli import main
from replays.hints.conversations import read_conversations
from replays.hints.indexes import Checkout
from tests.support.checkpoints import checkpoint_repository
from tests.support.projects import commit, git
from tests.support.recordings import TASK, make_shop
from tests.support.transcripts import ClaudeTranscript


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """Returns the repository and the base. Between that and the session's commit lies one made during the session."""
    root = tmp_path / "shop"
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2025-12-01T10:00:00Z")
    _, base = make_shop(root)
    transcript = ClaudeTranscript(tmp_path / "full.jsonl", root)
    transcript.prompt(TASK)
    transcript.read("shop/cart.py")
    transcript.edit("shop/cart.py", "def gross", "def with_levy")
    transcript.prompt("Now look at shop/tax.py")
    transcript.edit("shop/tax.py", "1.2", "1.25")
    monkeypatch.setenv("GIT_AUTHOR_DATE", "2026-01-01T11:00:00Z")
    commit(root, "Without a trailer")
    commit(root, "Mend the total\n\nEntire-Checkpoint: abcdef123456")
    data = transcript.path.read_bytes()
    copies = {"ab/cdef123456/0": ("kept", "", data), "ff/0000000000/0": ("lost", "", data)}
    copies["ee/0000000000/0"] = ("foreign", "Cursor", b"{}")
    branch = "entire/checkpoints/v1"
    git(root, "fetch", "-q", str(checkpoint_repository(tmp_path / "checkpoints", copies)), f"{branch}:{branch}")
    return root, base


def test_a_conversation_is_placed_before_any_commit_of_its_own_and_the_rest_are_counted(shop):
    recordings, skipped = read_conversations("own/shop", str(shop[0]))
    assert [(each.id, each.repo, each.commit) for each in recordings] == [("kept", "own/shop", shop[1])]
    assert skipped == {"the repository lacks their commits": 1, "their client's transcripts have no reader": 1}


@pytest.mark.parametrize("cache", ["", "kept"])
def test_the_index_holds_an_edit_from_the_next_prompt_on_and_drops_it_for_the_next_session(shop, tmp_path, cache):
    (recording,), _ = read_conversations("own/shop", str(shop[0]))
    checkout = Checkout(str(shop[0]), cache and str(tmp_path / cache))
    for _ in range(2):
        checkout.move_to(recording.commit)
        found = []
        for step in recording.steps:
            checkout.save(step.saved)
            found.append(bool(checkout.symbols_named("with_levy")))
        assert found == [False, False, False, True, True]
    checkout.discard()


def test_the_command_counts_only_files_that_no_prompt_named_and_repeats_itself_from_kept_indexes(shop, tmp_path):
    arguments = ["hints", "--conversations", f"own/shop={shop[0]}", "--keep", str(tmp_path / "kept"), "--json"]
    first, second = (CliRunner().invoke(main, arguments, catch_exceptions=False).stdout for _ in range(2))
    foreseen = json.loads(first)["overall"]["foreseen"]
    assert (foreseen["value"], foreseen["cases"]) == (1, 1)
    assert first == second
