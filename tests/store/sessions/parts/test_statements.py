from store.sessions.events import Stated
from tests.support.sessions import folded


def test_decisions_and_dead_ends_add_up_and_only_the_last_status_stays():
    said = folded(*(Stated(kind, f"{kind} {n}") for n in (1, 2) for kind in ("decision", "dead_end", "status")))
    assert said.statements.decisions == ["decision 1", "decision 2"]
    assert said.statements.dead_ends == ["dead_end 1", "dead_end 2"]
    assert said.statements.status == "status 2"
