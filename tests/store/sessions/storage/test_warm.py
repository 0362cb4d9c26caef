from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.project import Project
from store.sessions.events import CaughtUp, Compacted, Hinted, Prompted, Queried, Read, Rewound, SessionKey
from store.sessions.storage import spool
from store.sessions.storage.entries import Entry, to_row
from store.sessions.storage.journal import Journal
from store.sessions.storage.warm import RELOAD_EVERY, WarmSession

KEY = SessionKey("s")


@given(steps=st.lists(st.sampled_from(["call", "hook", "hook during call", "failed call", "stray event"]), max_size=12))
def test_a_kept_session_equals_one_loaded_afresh(tmp_path_factory, steps):
    folder, clock = str(tmp_path_factory.mktemp("state")), count(1.0)
    project = Project(folder, folder, folder)
    warm = WarmSession(project)
    with Journal(project) as journal:
        for number, step in enumerate([*steps, "call"]):
            if step == "hook":
                journal.append(Entry(KEY, [Read(f"{number}.py")], next(clock)))
                continue
            session = journal.run(warm.load(KEY))
            assert session.snapshot() == journal.session(KEY).snapshot()
            if step == "hook during call":
                journal.append(Entry(KEY, [Compacted()], next(clock)))
            entry = Entry(KEY, [Queried("understand", f"f{number}")], next(clock))
            session.apply_all([*entry.events, *[Read("stray.py")] * (step == "stray event")])
            if step != "failed call":
                journal.append(entry)
                warm.recorded(entry)


@pytest.fixture
def journal(tmp_path):
    with Journal(Project(*[str(tmp_path)] * 3)) as journal:
        journal.append(Entry(KEY, [Prompted("Fix the total")], 1.0))
        journal.append(Entry(KEY, [Prompted("Add a discount")], 3.0))
        yield journal


@pytest.fixture
def warm(journal):
    return WarmSession(journal.project)


def call(journal, warm, at, *more):
    """Does what the server does for a tool call. Returns the session that it was given."""
    session = journal.run(warm.load(KEY))
    entry = Entry(KEY, [Queried("understand", "total"), *more], at)
    session.apply_all(entry.events)
    journal.append(entry)
    warm.recorded(entry)
    return session


@pytest.mark.parametrize(
    ("later", "requests"),
    [
        ([(5.0, Rewound(since=3.0))], ["Fix the total"]),
        ([(2.0, Prompted("Round it")), (2.0, CaughtUp())], ["Fix the total", "Round it", "Add a discount"]),
    ],
    ids=["rewind", "late entries"],
)
def test_a_kept_session_is_folded_again_when_earlier_entries_change_their_meaning(journal, warm, later, requests):
    call(journal, warm, 4.0)
    for at, event in later:
        journal.append(Entry(KEY, [event], at))
    assert [request["text"] for request in journal.run(warm.load(KEY)).requests.kept] == requests


def test_a_session_is_kept_between_calls_until_a_checkpoint_is_due(journal, warm):
    first, *later = [call(journal, warm, 4.0 + number) for number in range(RELOAD_EVERY + 2)]
    assert [session is first for session in later] == [True] * RELOAD_EVERY + [False]


def test_a_session_is_kept_when_a_hook_has_added_to_it(journal, warm):
    first = call(journal, warm, 4.0)
    journal.append(Entry(KEY, [Read("a.py")], 5.0))
    assert journal.run(warm.load(KEY)) is first
    assert first.files.read() == ["a.py"]


def test_a_session_is_not_kept_after_a_call_with_a_hint(journal, warm):
    first = call(journal, warm, 4.0, Hinted("related", "a.py", "See a.py."))
    assert journal.run(warm.load(KEY)) is not first


def test_a_kept_session_is_not_given_to_another_agent(journal, warm):
    call(journal, warm, 4.0)
    assert journal.run(warm.load(SessionKey("s", "subagent"))).now.step == 0


def test_a_kept_session_does_not_miss_a_spooled_entry(journal, warm):
    call(journal, warm, 4.0)
    spool.put(journal.project, to_row(Entry(KEY, [Read("a.py")], 5.0)))
    assert journal.run(warm.load(KEY)).files.read() == ["a.py"]
