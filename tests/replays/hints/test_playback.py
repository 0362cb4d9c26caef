"""No prediction may depend on a later event, on the reference patch, or on a later commit."""

import pytest

from replays.hints.checkouts import plan, travel
from replays.hints.dataset import recording_of
from replays.hints.playback import Replay
from store.settings import Settings
from tests.support.projects import git
from tests.support.recordings import EVENTS, add_future, make_shop, session


def replayed(root, *sessions):
    legs, _ = plan([recording_of(each) for each in sessions], {"own/shop": str(root)})
    outcomes = travel(legs, Replay(Settings(), {}, every_step=True).outcomes, jobs=1)
    return {outcome.recording.id: outcome.moments for outcome in outcomes}


@pytest.fixture
def head(tmp_path):
    return make_shop(tmp_path)[1]


def test_a_truncated_session_gets_the_predictions_and_hints_of_the_whole_one(tmp_path, head):
    cuts = [session(head, id=str(length), events=EVENTS[:length]) for length in range(len(EVENTS) + 1)]
    moments = replayed(tmp_path, *cuts)
    whole = moments[str(len(EVENTS))]
    assert any(moment.hints for moment in whole)
    for length in range(len(EVENTS)):
        assert moments[str(length)] == whole[: length + 1]


def test_the_reference_patch_changes_no_prediction(tmp_path, head):
    moments = replayed(tmp_path, session(head), session(head, id="other", gold_files=["shop/shipping.py"]))
    assert moments["own/cent"] == moments["other"]


def test_later_commits_change_no_prediction_even_after_the_index_has_been_there(tmp_path, head):
    before = replayed(tmp_path, session(head))["own/cent"]
    add_future(tmp_path)
    future = recording_of(session(git(tmp_path, "rev-parse", "HEAD").strip(), id="future"))
    (leg,), _ = plan([recording_of(session(head))], {"own/shop": str(tmp_path)})
    backwards = leg._replace(recordings=[future, *leg.recordings])
    later, after = travel([backwards], Replay(Settings(), {}, every_step=True).outcomes, jobs=1)
    assert after.moments == before
    assert later.moments != before
