from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from store.project import Project
from store.sessions.events import Compacted, Queried, Read, SessionKey
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from store.sessions.storage.warm import WarmSession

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
