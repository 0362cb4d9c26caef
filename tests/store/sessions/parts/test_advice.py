from store.sessions.events import Compacted, Hinted, Read
from store.sessions.session import Session
from tests.support.sessions import folded

HINTS = (Hinted("related", "a.py:4", "", ("a.py",), 10), Read("b.py"), Hinted("note", "7", "", (), 5))


def test_a_window_keeps_what_was_said_when_and_at_what_cost():
    advice = folded(*HINTS).advice
    assert (advice.has_said("note", "7"), advice.has_said("related", "7")) == (True, False)
    assert advice.keys_of("related") == ["a.py:4"]
    assert advice.said == {"related:a.py:4": 1, "note:7": 3}
    assert (advice.suggested, advice.last_step, advice.tokens) == ({"a.py": 1}, {"related": 1, "note": 3}, 15)


def test_a_new_window_starts_with_nothing_said_and_nothing_spent():
    assert vars(folded(*HINTS, Compacted()).advice) == vars(Session().advice) | {"window": 1}
    assert folded(Compacted(), *HINTS).advice.tokens == 15
