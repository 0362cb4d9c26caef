import pytest

from sidecar.report.uptake import Uptake
from store.sessions.events import Edited, Hinted, Prompted, Read


def hint(*files):
    return Hinted("related", "", "", files)


def test_a_file_is_used_only_if_it_is_opened_before_the_next_prompt():
    events = [Prompted("go"), hint("a.py", "b.py", "c.py"), Edited("a.py"), Prompted("on"), Read("b.py")]
    assert Uptake(events).used == [{"a.py": True, "b.py": False, "c.py": False}]


@pytest.mark.parametrize(
    "prompt", ["See cart.py.", "@shop/cart.py:3", "C:\\app\\shop\\cart.py", "修复./shop/cart.py吧"]
)
def test_a_file_that_any_prompt_named_earns_nothing(prompt):
    uptake = Uptake([Prompted(prompt), Prompted("go on"), hint("shop/cart.py"), Read("shop/cart.py")])
    assert (uptake.used, uptake.foreseen) == ([{}], {})


def test_a_namesake_in_another_folder_is_still_news():
    assert Uptake([Prompted("See admin/cart.py"), hint("shop/cart.py")]).used == [{"shop/cart.py": False}]


def test_a_file_is_foreseen_only_by_a_hint_that_came_before_it_was_opened():
    events = [hint("a.py"), Prompted("go"), Read("a.py"), Read("b.py"), hint("b.py"), Edited("b.py")]
    assert Uptake(events).foreseen == {"a.py": True, "b.py": False}
