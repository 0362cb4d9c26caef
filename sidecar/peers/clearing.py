"""Ends the session that a `/clear` replaced, when its client did not say so, as hooks of an earlier version do not.

No client names that session, so it is a guess. A wrong one lasts until that session's next step.
"""

from store.sessions.events import SessionKey
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal

REPORT_SECONDS = 10.0
"""An end that a client reported this shortly before a `/clear` belongs to it."""


def end_cleared(journal: Journal, key: SessionKey, client: str, root: str, now: float) -> None:
    """Ends the client's latest session in the work tree. If that one may be at work, it ends the latest at rest too."""
    ends = {
        info: journal.run(operations.mark(info.key, operations.ENDED)) or 0
        for info in journal.sessions()
        if (info.client, info.root) == (client, root) and not info.key.agent_id and info.key != key
    }
    if any(at > now - REPORT_SECONDS for at in ends.values()):
        return
    live = [info.key for info, at in ends.items() if info.updated > max(at, now - operations.IDLE_SECONDS)]
    at_rest = next((each for each in live if journal.session(each).has_answered), None)
    for each in filter(None, {*live[:1], at_rest}):
        journal.run(operations.end(each.session_id, now))
