from hypothesis import given
from hypothesis import strategies as st

from sidecar.peers.history import shares
from store.sessions.events import Edited, SessionKey
from store.sessions.storage.peers import DatedEdit

AGENTS = ("ann", "bob", "cy")


@given(st.lists(st.sampled_from([*AGENTS, *AGENTS, "user", "commit", "discard", "stash", "pop"]), max_size=16))
def test_an_edit_is_surely_uncommitted_only_if_it_is_and_always_when_only_agents_wrote(steps):
    """A version is the list of the edits that made it. Only the agents' edits are recorded."""
    head = disk = ("start",)
    stash, history = None, []
    for at, step in enumerate(steps):
        if step in (*AGENTS, "user"):
            before, disk = disk, (*disk, at)
            edit = Edited("a.py", before=repr(before), digest=repr(disk))
            history += [DatedEdit(edit, SessionKey(step), "", at)] * (step != "user")
        elif step == "commit":
            head, stash = disk, None
        elif step == "pop":
            disk = stash if stash and disk == head else disk
        else:
            stash, disk = disk if step == "stash" else stash, head
    true = [at for at in disk[len(head) :] if steps[at] != "user"]
    sure = [share.dated.at for share in shares(history, repr(head), repr(disk)) if share.is_sure]
    assert set(sure) <= set(true)
    assert sure == true or "user" in steps
