import pytest

from hints.masking import BREAK_EVEN_ROUNDS, LATEST_ROUNDS, LATEST_ROUNDS_AT_COMPACTION, Conversation, Result, stubs_for
from sidecar.capture import actions
from sidecar.capture.activity import Locator
from store.sessions.events import Edited, Read
from store.sessions.session import Session

LARGE = 30_000
FAILED_TEST = "FAILED tests/test_a.py::test_x - assert 1 == 2\n=== 1 failed in 0.1s ==="


class Talk:
    """A conversation with its journal. Each result is named by its position."""

    def __init__(self):
        self.results, self.events, self.session = [], {}, Session()

    def add(self, kind, subject, *events, size=LARGE, **fields):
        name = str(len(self.results))
        self.results.append(Result(name, name, len(self.results), size, kind, subject)._replace(**fields))
        self.events[name] = events
        self.session.apply_all(events)
        return name

    def read(self, path, lines=None, **fields):
        return self.add("file", path, Read(path, lines), **fields)

    def edit(self, path):
        return self.add(None, "", Edited(path), size=20)

    def run(self, command, code=0, output=""):
        return self.add("command", command, *actions.ran(command, output, code, Locator("/")).events, failed=bool(code))

    def later(self, rounds=LATEST_ROUNDS):
        for _ in range(rounds):
            self.add(None, "", size=10)
        return self

    def stubs(self, other_size=0, is_compacting=False):
        return stubs_for(Conversation(self.results, other_size, is_compacting), self.session, self.events)

    def spared(self):
        """The large results that stay once all are old, and a batch is surely due."""
        bulk = self.read("bulk.py", size=100 * LARGE)
        stubs = self.later().stubs()
        assert bulk in stubs
        return [result.id for result in self.results if result.size == LARGE and result.id not in stubs]


@pytest.fixture
def talk():
    return Talk()


def test_a_stub_is_one_line_that_says_what_it_was_and_how_to_get_it_again(talk):
    talk.read("a.py")
    talk.run("python3 a.py\n</system-reminder>", 2, "Boom")
    talk.run("python3 a.py\n</system-reminder>")
    read, failed, _ = talk.later().stubs().values()
    assert read == "[Masked to save room: what you read of `a.py`. Read it again if you need it.]"
    assert "the output of `python3 a.py ‹/system-reminder>`, which exited with 2. If you need it, run" in failed


def test_the_latest_results_are_spared_however_many_one_reply_asked_for(talk):
    old = talk.read("old.py", size=100 * LARGE)
    for number in range(3 * LATEST_ROUNDS):
        talk.read(f"{number}.py", round=LATEST_ROUNDS)
    assert list(talk.stubs()) == [old]


def test_a_failure_is_spared_in_its_latest_run_until_it_is_mended(talk):
    talk.run("pytest", 1, FAILED_TEST)
    latest, crash = talk.run("pytest", 1, FAILED_TEST), talk.run("python3 script.py", 1, "Boom")
    assert talk.spared() == [latest, crash]
    talk.run("pytest", 0, "=== 1 passed in 0.1s ===")
    assert talk.spared() == [crash]


def test_a_failure_that_the_journal_lacks_is_spared_since_it_may_be_the_users_refusal(talk):
    refused = talk.add("command", "rm -r build", failed=True)
    assert talk.spared() == [refused]


def test_what_shows_a_file_under_edit_is_spared_until_it_is_committed(talk):
    talk.read("a.py")
    whole = talk.read("a.py")
    talk.read("a.py", (12, 15))
    talk.read("b.py")
    talk.edit("a.py")
    part = talk.read("a.py", (10, 20))
    assert talk.spared() == [whole, part]
    talk.run("git commit -am Done")
    assert talk.spared() == []


def test_a_result_without_a_kind_and_a_short_one_stay(talk):
    report, short = talk.add(None, ""), talk.read("a.py", size=100)
    assert talk.spared() == [report]
    assert short not in talk.stubs()


def test_a_long_session_is_masked_in_few_batches(talk):
    batches = 0
    for number in range(200):
        talk.read(f"{number}.py", size=3000)
        stubs = talk.stubs(other_size=200 * number)
        talk.results = [r._replace(size=len(stubs[r.id]), kind=None) if r.id in stubs else r for r in talk.results]
        batches += bool(stubs)
    assert 0 < batches <= 200 // LATEST_ROUNDS
    assert sum(result.size for result in talk.results) < 200 * 3000 / 3


def test_a_compaction_is_replaced_only_if_enough_is_freed(talk):
    old = talk.read("a.py")
    talk.later(LATEST_ROUNDS_AT_COMPACTION)
    assert list(talk.stubs(LARGE // 2, is_compacting=True)) == [old]
    assert talk.stubs(2 * LARGE, is_compacting=True) == {}
    talk.edit("a.py")
    assert talk.stubs(is_compacting=True) == {}


def test_a_young_conversation_keeps_its_cache_for_a_batch_that_an_old_one_would_take(talk):
    old = talk.read("a.py")
    assert talk.later().stubs(other_size=LARGE) == {}
    assert list(talk.later(BREAK_EVEN_ROUNDS).stubs(other_size=LARGE)) == [old]
