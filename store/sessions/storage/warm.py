"""Keeps a server's session folded from one call to the next, so that a call reads only what came since."""

from typing import NamedTuple

from store.project import Project
from store.sessions import timeline
from store.sessions.events import Hinted, SessionKey
from store.sessions.session import Session
from store.sessions.storage import operations, spool
from store.sessions.storage.entries import Entry
from store.sessions.storage.operations import Folded, Operation

RELOAD_EVERY = 4 * operations.CHECKPOINT_EVERY
"""The entries after which a session is loaded whole again. Only that writes the checkpoint that hooks start from."""


class _Cached(NamedTuple):
    key: SessionKey
    folded: Folded
    step: int
    """The session's step when it was handed out."""
    age: int
    """Entries since it was last loaded whole."""


class WarmSession:
    """Hands out a session, and uses it again if the caller applied to it exactly the entry that it journalled."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._cached: _Cached | None = None
        self._recorded_at: float | None = None

    def load(self, key: SessionKey) -> Operation[Session]:
        cached, recorded_at = self._cached, self._recorded_at
        self._cached = self._recorded_at = None
        if cached and recorded_at and cached.key == key and not spool.waiting(self._project):
            self._cached = yield from _advanced(cached, recorded_at)
        if self._cached is None:
            folded = yield from operations.load(self._project, key)
            self._cached = _Cached(key, folded, folded.session.now.step, 0)
        return self._cached.folded.session

    def recorded(self, entry: Entry) -> None:
        """Takes note of the entry that the caller journalled for the session that it was handed.

        After a hint the session is not used again: the hint may have changed the answer, and so an event already
        applied. Nor is one that took another over, since that other may be erased in the meantime.
        """
        cached = self._cached
        is_exact = (
            cached and cached.key == entry.key and cached.folded.session.now.step == cached.step + len(entry.events)
        )
        is_reusable = cached and is_exact and not cached.folded.session.lineage.names
        self._recorded_at = entry.at if is_reusable and not any(isinstance(e, Hinted) for e in entry.events) else None


def _advanced(cached: _Cached, recorded_at: float) -> Operation[_Cached | None]:
    """Applies the later entries to the cached session.

    Returns None unless our own entry is the next in the journal, and those after it can be applied in order.
    """
    session, last = cached.folded
    numbered = yield from operations.numbered_entries(cached.key, last)
    later = [event for _, entry in numbered[1:] for event in entry.events]
    age = cached.age + len(numbered)
    if not numbered or numbered[0][1].at != recorded_at or age > RELOAD_EVERY or timeline.reorders(later):
        return None
    session.apply_all(later)
    return _Cached(cached.key, Folded(session, numbered[-1][0]), session.now.step, age)
