import os
import sqlite3
from contextlib import closing

import pytest

from store.project import find_project
from store.sessions.events import CaughtUp, Hinted, Prompted, Read, Rewound, SessionKey, Started
from store.sessions.storage import operations, spool
from store.sessions.storage.entries import Entry, to_row
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import AnnouncedCall, SessionInfo

KEY, OTHER, SUBAGENT = SessionKey("s1"), SessionKey("s2"), SessionKey("s1", "subagent")


@pytest.fixture
def journal(tmp_path):
    with Journal(find_project(str(tmp_path)), busy_timeout=0) as journal:
        yield journal


def checkpointed(journal):
    return [entry for (entry,) in journal.connection.execute("SELECT entry FROM checkpoints")]


def test_an_entry_comes_back_whole(journal):
    entry = Entry(SUBAGENT, [Read("a.py")], 1.0, "call", "claude", "/tree", "ff", "plugin")
    journal.append(entry)
    assert journal.entries(SUBAGENT) == [entry]
    assert journal.run(operations.numbered_entries(SUBAGENT, 0)) == [(1, entry)]
    assert journal.entries(KEY) == []


def test_entries_are_read_after_an_id_or_from_a_time_on(journal):
    entries = [Entry(key, [], float(at), f"call {at}") for at, key in enumerate([KEY, KEY, OTHER, KEY])]
    for entry in entries:
        journal.append(entry)
    assert journal.run(operations.entries(KEY, after=1, limit=1)) == [entries[1]]
    assert journal.run(operations.entries_since(2.0)) == entries[2:]


def test_without_an_origin_only_another_installations_echo_is_a_repeat(journal):
    tries = [(1.0, "user"), (2.0, "plugin"), (3.0, "user"), (60.0, "plugin")]
    added = [journal.append(Entry(KEY, [], at, fingerprint="ff", installation=where)) for at, where in tries]
    assert added == [True, False, True, True]
    assert [journal.append(Entry(KEY, [], 1.0)) for _ in range(2)] == [True, True]


def test_sessions_are_listed_with_the_latest_first_and_spooled_ones_included(journal):
    journal.append(Entry(KEY, [], 1.0, client="claude", root="/a"))
    journal.append(Entry(KEY, [], 2.0, root="/b"))
    spool.put(journal.project, to_row(Entry(OTHER, [], 3.0)))
    first = SessionInfo(KEY, "claude", "/b", 1.0, 2.0)
    assert journal.sessions() == [SessionInfo(OTHER, "", "", 3.0, 3.0), first]
    assert journal.run(operations.sessions(KEY)) == [first]


def test_the_latest_session_is_a_main_agents_in_this_work_tree_and_empty_only_for_want_of_another(journal):
    def latest(root):
        info = journal.run(operations.latest_session(root))
        return info and info.key

    journal.append(Entry(KEY, [Read("a.py")], 1.0, root="/a"))
    journal.append(Entry(SUBAGENT, [Read("a.py")], 2.0, root="/a"))
    journal.append(Entry(SessionKey("empty"), [Started("startup")], 3.0, root="/a"))
    journal.append(Entry(OTHER, [Started("startup")], 4.0, root="/b"))
    assert [latest(root) for root in ("/a", "/b", "/c")] == [KEY, OTHER, None]


def test_a_mark_belongs_to_its_name_and_session(journal):
    journal.set_mark(KEY, "read", 1)
    journal.set_mark(KEY, "read", {"bytes": 2})
    marks = [journal.mark(KEY, "read"), journal.mark(KEY, "other"), journal.mark(SUBAGENT, "read")]
    assert marks == [{"bytes": 2}, None, None]


def test_an_announced_call_is_claimed_once_by_its_id_or_else_by_its_fingerprint(journal):
    announced = [(KEY, "a", "ff"), (OTHER, "b", "ff"), (OTHER, "c", "ee")]
    calls = [AnnouncedCall(*fields, "claude", "/tree", float(at)) for at, fields in enumerate(announced)]
    for call in calls:
        journal.run(operations.announce(call))
    claims = [("c", "ff"), ("c", "ff"), ("", "ff"), ("", "ff"), ("", "ff")]
    claimed = [journal.run(operations.claim(*claim, likely=KEY)) for claim in claims]
    assert claimed == [calls[2], None, calls[0], calls[1], None]


def test_a_locked_journal_does_without_marks_and_checkpoints_and_spools_hints(journal):
    call, hint = AnnouncedCall(KEY, "a", "", "", "", 1.0), Hinted("note", "1", "text")
    journal.run(operations.announce(call))
    journal.append(Entry(KEY, [Prompted("Fix the total")], 1.0))
    with closing(sqlite3.connect(journal.project.journal_path, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        journal.set_mark(KEY, "read", 1)
        journal.run(operations.checkpoint(journal.project, KEY, journal.run(operations.load(journal.project, KEY)), []))
        assert journal.run(operations.claim("a", "", KEY)) == call
        assert journal.run(operations.append_new_hints(journal.project, Entry(KEY, [hint], 2.0), seen=1)) == [hint]
    assert (journal.mark(KEY, "read"), checkpointed(journal)) == (None, [])
    assert journal.entries(KEY)[-1].events == [hint]


def test_a_hint_is_held_back_only_for_one_of_its_rule_that_the_hook_has_not_seen(journal):
    def given(seen, *events):
        return journal.run(operations.append_new_hints(journal.project, Entry(KEY, events, 1.0), seen))

    hint, other = Hinted("related", "a", "text"), Hinted("note", "a", "text")
    assert given(0, hint) == [hint]
    assert given(0, hint, other, Read("a.py")) == [other, Read("a.py")]
    assert given(2, hint) == [hint]
    assert [entry.events for entry in journal.entries(KEY)] == [[hint], [other, Read("a.py")], [hint]]


def test_a_prompt_is_checkpointed_at_once_unless_the_caller_will_do_that(journal):
    journal.append(Entry(KEY, [Read("a.py")], 1.0))
    journal.session(KEY)
    journal.append(Entry(KEY, [Prompted("Fix the total")], 2.0))
    journal.run(operations.load(journal.project, KEY, checkpoints_later=True))
    assert checkpointed(journal) == []
    journal.session(KEY)
    assert checkpointed(journal) == [2]
    assert journal.run(operations.load(journal.project, KEY)).entry == 2


@pytest.mark.parametrize(
    ("event", "read"), [(CaughtUp(), ["a.py", "late.py", "b.py"]), (Rewound(since=3.0), ["a.py", "late.py"])]
)
def test_a_checkpoint_is_made_anew_when_earlier_entries_change_their_meaning(journal, event, read):
    journal.append(Entry(KEY, [Read("a.py")], 1.0))
    journal.append(Entry(KEY, [Prompted("Fix the total"), Read("b.py")], 3.0))
    journal.session(KEY)
    journal.append(Entry(KEY, [Read("late.py")], 2.0))
    journal.append(Entry(KEY, [event], 4.0))
    assert journal.session(KEY).files.read() == read
    assert checkpointed(journal) == [4]


def test_a_session_takes_in_its_own_spooled_entries_and_leaves_them_out_of_its_checkpoint(journal):
    journal.append(Entry(KEY, [Prompted("Fix the total")], 1.0))
    for key, path in [(KEY, "a.py"), (SUBAGENT, "b.py"), (KEY, "c.py")]:
        spool.put(journal.project, to_row(Entry(key, [Read(path)], 2.0)))
    assert journal.session(KEY).files.read() == ["a.py", "c.py"]
    assert checkpointed(journal) == []


@pytest.mark.parametrize("added", [0, 3])
def test_a_checkpoint_from_memory_names_the_last_entry_that_it_includes(journal, added):
    journal.append(Entry(KEY, [Read("first.py")], 10.0))
    folded = journal.run(operations.load(journal.project, KEY))
    events = [Read(f"{number}.py") for number in range(added)]
    for event in events:
        journal.append(Entry(KEY, [event], 20.0))
    folded.session.apply_all(events)
    journal.run(operations.checkpoint(journal.project, KEY, folded, events))
    assert (checkpointed(journal), journal.session(KEY).now.step) == ([1 + added], 1 + added)


def test_a_server_that_loses_a_call_to_another_claims_the_next_like_it(journal):
    calls = [AnnouncedCall(key, "", "ff", "gemini", "/tree", 1.0) for key in (KEY, OTHER)]
    for call in calls:
        journal.run(operations.announce(call))
    claim = operations.claim("", "ff", KEY)
    candidates = journal.connection.execute(*next(claim)).fetchall()
    assert journal.run(operations.claim("", "ff", KEY)) == calls[0]

    def rest_of_the_claim():
        rows = candidates
        try:
            while True:
                rows = yield claim.send(rows)
        except StopIteration as finished:
            return finished.value

    assert journal.run(rest_of_the_claim()) == calls[1]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_user_may_read_the_spool(journal):
    spool.put(journal.project, to_row(Entry(KEY, [], 1.0)))
    assert os.stat(spool.spool_dir(journal.project)).st_mode & 0o077 == 0
