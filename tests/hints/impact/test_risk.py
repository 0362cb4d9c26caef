import pytest

from hints.impact.risk import RiskInputs, assess
from hints.impact.spread import Spread

TESTED = RiskInputs(Spread([], [], 0), tests=["a test"], key_symbols=[], breaking=0, unresolved=0)


def test_a_tested_symbol_that_nothing_uses_has_no_risk():
    assert assess(TESTED) == (0, "low", ["no production code uses it"])


@pytest.mark.parametrize(("breaking", "level"), [(1, "medium"), (4, "medium"), (5, "high")])
def test_a_change_that_breaks_a_use_is_never_low(breaking, level):
    assert assess(TESTED._replace(breaking=breaking)).level == level


def test_each_hazard_adds_points_and_the_weightiest_reason_comes_first():
    risk = assess(TESTED._replace(tests=[], key_symbols=["a symbol"], breaking=500, unresolved=20))
    assert risk.score == 55 + 15 + 10 + 8
    assert risk.reasons == [
        "breaks 500 uses",
        "no test is known to reach it",
        "a key symbol",
        "20 unresolved calls of the same name",
    ]
