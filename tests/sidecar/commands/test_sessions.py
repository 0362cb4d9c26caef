import json
import re

import pytest
from inline_snapshot import snapshot

from store.sessions.events import Edited, Hinted, Prompted, Queried, Read, Recovered, SessionKey
from store.sessions.storage.entries import Entry
from store.sessions.storage.journal import Journal
from tests.support.commands import sidecar
from tests.support.projects import make_project

MAIN, HELPER, OLDER = SessionKey("3f2a9c1e-main"), SessionKey("3f2a9c1e-main", "helper"), SessionKey("3e00-older")
HAPPENED = [
    (OLDER, Read("cart.py")),
    (MAIN, Prompted("Mend the\ncart total")),
    (MAIN, Read("tax.py")),
    (MAIN, Hinted("related", "a", "Open these.", ("cart.py", "tax.py", "till.py", "shelf.py"), 12)),
    (HELPER, Hinted("loop", "b", "It failed again.", (), 5)),
    (HELPER, Read("tax.py")),
    (MAIN, Edited("cart.py")),
    (MAIN, Queried("explore", "cart", tokens=300)),
    (MAIN, Recovered(90)),
    (MAIN, Prompted("Now the till")),
    (MAIN, Read("till.py")),
]


@pytest.fixture
def root(tmp_path):
    with Journal(make_project(tmp_path, "--- cart.py\n", with_git=False)) as journal:
        for at, (key, event) in enumerate(HAPPENED, 1_000_000_000):
            journal.append(Entry(key, [event], at, client="claude"))
    return tmp_path


def shown(root, *arguments):
    """With the digits of local times masked."""
    output = sidecar("sessions", "--root", root, *arguments).output
    return re.sub(r"\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?", lambda time: re.sub(r"\d", "#", time[0]), output)


def test_sessions_are_listed_latest_first_with_their_subagents_counted_in(root):
    assert shown(root) == snapshot("""\
Session   Client  State  Last active       Read  Edited  Hints  Used    Tokens  Title
3f2a9c1e  claude  idle   ####-##-## ##:##  2     1       2      1 of 3  407     Mend the cart total
3e00-old  claude  idle   ####-##-## ##:##  1     0       0      -       0
""")
    assert shown(root, "--limit", 1).endswith("1 older session not shown: raise --limit.\n")


def test_one_session_shows_each_hint_whether_it_was_followed_and_the_cost(root):
    assert (
        shown(root, "3f")
        == shown(root, "last")
        == snapshot("""\
Session 3f2a9c1e-main (claude), ####-##-## ##:## to ####-##-## ##:##
First request: Mend the cart total
2 files read, 1 edited

##:##:##  related, 12 tokens
  Open these.
  used in the turn: cart.py
  already known: tax.py
  opened in a later turn: till.py
  not opened: shelf.py
##:##:##  loop (subagent), 5 tokens
  It failed again.

2 hints; 1 of 3 new files used in the turn.
Cost: 407 tokens (17 in hints, 90 in recovery, 300 in tool answers).
""")
    )


def test_json_holds_the_same_account(root):
    account = json.loads(sidecar("sessions", "--root", root, "3f", "--json").output)
    assert account["hints"][0]["followed"] == {"cart.py": True, "tax.py": False, "till.py": True, "shelf.py": False}
    assert account["hints"][0]["used"] == {"cart.py": True, "till.py": False, "shelf.py": False}
    assert [account[field] for field in ("followed", "suggested", "used", "volunteered")] == [2, 4, 1, 3]
    assert account["tokens"] == {"hints": 17, "recovery": 90, "tool answers": 300}


def test_an_unknown_or_ambiguous_id_is_explained(root):
    assert "This project has no session 'zz'" in shown(root, "zz")
    assert "2 sessions start with '3'" in shown(root, "3")


def test_a_project_without_sessions_says_so_and_gets_no_journal(tmp_path, scratch_home):
    assert shown(tmp_path).startswith("No session has been recorded")
    assert not list(scratch_home.rglob("journal.db"))
