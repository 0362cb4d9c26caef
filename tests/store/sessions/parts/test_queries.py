from store.sessions.events import Compacted, Queried, Searched
from tests.support.sessions import folded


def test_each_tools_subjects_are_counted_within_a_window():
    area, symbol, impact = (Queried(tool, "cart") for tool in ("explore", "understand", "prepare_change"))
    earlier, later = [area, symbol, impact], [area, area, area, symbol, Queried("outline", "cart")]
    queries = folded(*earlier, Searched("x"), Compacted(), *later, Searched("y")).queries
    assert queries.areas == {"cart": {"times": 3, "window": 1}}
    assert queries.symbols == {"cart": {"times": 1, "window": 1}}
    assert queries.impacts == {"cart": {"times": 1, "window": 0}}
    assert (queries.count, queries.searches) == (8, 2)


def test_a_name_is_fresh_until_an_answer_of_the_same_window_has_shown_it():
    first, second = Queried("explore", symbols=("a", "b")), Queried("explore", symbols=("b", "c"))
    assert folded(first, second).queries.fresh == ["c"]
    assert folded(first, Compacted(), second).queries.fresh == ["b", "c"]
