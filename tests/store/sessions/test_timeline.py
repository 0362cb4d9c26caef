from store.sessions import timeline
from store.sessions.events import Edited, Read, Rewound


def test_entries_of_equal_time_keep_their_order():
    assert timeline.fold([(2, [Read("c")]), (2, [Read("b")]), (1, [Read("a")])]).files.read() == ["a", "c", "b"]


def test_a_rewind_may_reach_back_past_an_earlier_one():
    history = [Read("kept"), Read("a"), Edited("b"), Rewound(since=2), Read("c"), Rewound(since=1)]
    session = timeline.fold((at, [event]) for at, event in enumerate(history))
    assert (session.files.read(), list(session.edits.files), session.now.window) == (["kept"], ["b"], 2)
