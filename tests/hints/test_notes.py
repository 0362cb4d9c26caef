import pytest

from hints.advice import advise
from hints.notes import matching, touched_by
from hints.situation import Sources
from store.memory.model import Anchor, Note
from store.sessions.events import Queried, Read
from store.settings import Settings
from tests.support.indexing import indexed
from tests.support.sessions import edit, failed, folded

TOTAL = Anchor("shop/cart.py", "Cart.total", lines=(10, 20))


def note(number, text="Keep it as it is.", kind="decision", origin="agent", **fields):
    return Note(number, kind, text, origin, "earlier", 0.0, 0.0, **fields)


class LearnedNotes:
    """A memory that holds only what was learned from the journal."""

    def __init__(self, notes):
        self._notes = notes

    def written(self, paths=()):
        return []

    def learned(self, kind):
        return [each for each in self._notes if each.kind == kind]


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECAR_HOME", str(tmp_path_factory.mktemp("state")))
        return indexed(tmp_path_factory.mktemp("shop"), "--- a.py\nx = 1\n", with_git=False)


def note_hints(code, notes, *events, disk=None):
    hints = advise(folded(*events), events[-1:], code, Settings(), Sources(disk, LearnedNotes(notes)))
    return [hint for hint in hints if hint.rule == "note"]


@pytest.mark.parametrize(
    ("anchor", "prompt", "matches"),
    [
        (TOTAL, "speed up total()", True),
        (TOTAL, "speed up subtotal()", False),
        (TOTAL, "the totals are wrong", False),
        (Anchor("shop/cart.py"), "tidy cart.py", True),
        (Anchor("shop/cart.py"), "tidy tax.py", False),
        (Anchor("shop/cart.py", "Cart.add"), "add a discount", False),
    ],
)
def test_a_prompt_matches_a_note_whose_symbol_or_file_it_names(anchor, prompt, matches):
    assert bool(matching(prompt, [note(1, location=anchor)])) is matches


def test_the_best_match_comes_first_and_confidence_breaks_a_tie():
    by_words = note(1, "Refunds are rounded down.")
    by_agent, by_user = note(2, location=TOTAL), note(3, origin="user", location=TOTAL)
    unrelated = note(4, "Logs go to stderr.")
    found = matching("refunds in total()", [by_words, by_agent, by_user, unrelated])
    assert found == [by_user, by_agent, by_words]


@pytest.mark.parametrize(
    ("event", "touches"),
    [
        (Read("shop/cart.py"), True),
        (Read("shop/cart.py", lines=(1, 10)), True),
        (Read("shop/cart.py", lines=(20, 30)), True),
        (Read("shop/cart.py", lines=(1, 9)), False),
        (Read("shop/cart.py", lines=(21, 30)), False),
        (Read("shop/cart.pyi"), False),
        (edit("shop/cart.py", "Cart"), True),
        (edit("shop/cart.py", "Cart.totals"), False),
        (Queried("understand", "total", ("shop/cart.py", "Cart.total")), True),
        (Queried("understand", "add", ("shop/cart.py", "Cart.add")), False),
    ],
)
def test_a_note_on_a_symbol_is_touched_only_by_work_on_that_symbol(event, touches):
    assert bool(touched_by([event], [note(1, location=TOTAL)])) is touches


@pytest.mark.parametrize(
    ("ran", "keys"),
    [
        (failed("pytest -x"), ["1"]),
        (failed("pytest tests", "pytest: command not found", 127), ["1"]),
        (failed("pytest tests"), []),
        (failed("tox", "tox: command not found", 127), []),
    ],
)
def test_a_remedy_is_given_for_the_same_command_or_the_same_misused_program(code, ran, keys):
    remedy = note(1, "Use `python -m pytest -x`.", "fix", "journal", subject="pytest -x")
    assert [hint.key for hint in note_hints(code, [remedy], ran)] == keys
