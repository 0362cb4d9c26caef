from store.code.model.graph import Parameter
from store.sessions.events import Misfit, Reshaped
from store.sessions.session import Session
from tests.support.sessions import folded

SETTLED = Reshaped("a.py", "f", ((Parameter("x", "either", True),),))
BROKEN = SETTLED._replace(misfits=(Misfit("b.py", 1, "lacks y", 2, "d"),))


def test_a_change_comes_back_from_a_snapshot_as_the_record_that_it_was():
    contracts = Session.restore(folded(BROKEN).snapshot()).contracts
    assert repr([*contracts.open(), contracts.of("a.py", "f")]) == repr([BROKEN, BROKEN])
    assert contracts.of("a.py", "g") is None


def test_a_change_is_open_only_while_its_latest_check_finds_misfits():
    fixed, broken_again = folded(BROKEN, SETTLED).contracts, folded(SETTLED, BROKEN).contracts
    assert (fixed.open(), fixed.of("a.py", "f")) == ([], SETTLED)
    assert (broken_again.open(), broken_again.settled) == ([BROKEN], {})
