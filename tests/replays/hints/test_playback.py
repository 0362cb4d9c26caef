"""No prediction may depend on a later event, on the reference patch, or on a later commit."""

import pytest

from replays.hints.checkouts import plan, run_batches
from replays.hints.dataset import recording_of
from replays.hints.playback import Replay
from store.settings import Settings
from tests.support.projects import git
from tests.support.recordings import EVENTS, add_future, make_shop, session


def replayed(root, *sessions):
    batches, _ = plan([recording_of(each) for each in sessions], {"own/shop": str(root)})
    outcomes = run_batches(batches, Replay(Settings(), {}, every_step=True).outcomes, jobs=1)
    return {outcome.recording.id: outcome.played_steps for outcome in outcomes}


@pytest.fixture
def head(tmp_path):
    return make_shop(tmp_path)[1]


def test_a_truncated_session_gets_the_predictions_and_hints_of_the_whole_one(tmp_path, head):
    cuts = [session(head, id=str(length), events=EVENTS[:length]) for length in range(len(EVENTS) + 1)]
    played_steps = replayed(tmp_path, *cuts)
    whole = played_steps[str(len(EVENTS))]
    assert any(played.hints for played in whole)
    for length in range(len(EVENTS)):
        assert played_steps[str(length)] == whole[: length + 1]


def test_the_reference_patch_changes_no_prediction(tmp_path, head):
    played_steps = replayed(tmp_path, session(head), session(head, id="other", gold_files=["shop/shipping.py"]))
    assert played_steps["own/cent"] == played_steps["other"]


def test_later_commits_change_no_prediction_even_after_the_index_has_been_there(tmp_path, head):
    before = replayed(tmp_path, session(head))["own/cent"]
    add_future(tmp_path)
    future = recording_of(session(git(tmp_path, "rev-parse", "HEAD").strip(), id="future"))
    (batch,), _ = plan([recording_of(session(head))], {"own/shop": str(tmp_path)})
    backwards = batch._replace(recordings=[future, *batch.recordings])
    later, after = run_batches([backwards], Replay(Settings(), {}, every_step=True).outcomes, jobs=1)
    assert after.played_steps == before
    assert later.played_steps != before
