import pytest

from store.sessions.events import Committed, Edited, Prompted
from store.sessions.prose.titles import title_of, title_of_work

PLAN = "Implement the following plan:\n\n# Cache the exchange rates\n\n## Steps\n" + "1. Do one more thing.\n" * 40


def course(*steps):
    return [Edited("a.py") if step is None else Prompted(step) for step in steps]


@pytest.mark.parametrize(
    ("steps", "title"),
    [
        (["/clear", "hi", "Add refunds to the ledger.", None, "anything left?"], "Add refunds to the ledger."),
        (["Thanks. Never use floats. Round the cart's total."], "Round the cart's total."),
        (["How does the ledger handle refunds?", "Split the ledger module.", None], "Split the ledger module."),
        (["How does the ledger handle refunds?", "ok, commit"], "How does the ledger handle refunds?"),
        (["Continue the previous session 3f2a9c1e", "Fix checkout"], "Fix checkout"),
        (["Continue what the other agent began.", "Fix checkout"], "Fix checkout"),
        ([PLAN, None, "commit this"], "Cache the exchange rates"),
        (["继续", "给购物车加上退款功能。"], "给购物车加上退款功能。"),
        (["/changelog"], "/changelog"),
        ([None], ""),
    ],
)
def test_a_session_is_titled_by_what_it_was_for(steps, title):
    assert title_of(course(*steps)) == title


def test_open_work_is_titled_by_the_request_that_began_it():
    done = [*course("Add refunds to the ledger.", None), Committed("abc", "Add refunds")]
    later = course(
        "Speed up the invoice export.",
        "ok, fix it in a feature branch",
        None,
        "Also reword its docstring.",
        None,
        "what remains?",
    )
    assert title_of_work([*done, *later], ["a.py"]) == "Speed up the invoice export."
