"""Tracks which source an agent is sure to still have from our own recent answers."""

from collections import deque
from collections.abc import Sequence

from sidecar.clients.table import CLIENTS, client_named
from sidecar.server.joining import Joined
from store.sessions.events import SessionKey

RECENT_CALLS = 10
SESSIONS_KEPT = 16


class SentSources:
    """The source in each session's latest answers. It is not stored: sending it again is the safe mistake."""

    def __init__(self) -> None:
        self._recent: dict[tuple[SessionKey, int], deque[Sequence[str]]] = {}

    def of(self, joined: Joined) -> set[str]:
        return {source for answer in self._recent.get(_window(joined), ()) for source in answer}

    def note(self, joined: Joined, sources: Sequence[str]) -> None:
        """Notes what one answer sent, even if nothing. Without hooks no compaction is seen, so nothing is noted."""
        if joined.client not in CLIENTS or not client_named(joined.client).keeps_results:
            return
        recent = self._recent.pop(_window(joined), None) or deque(maxlen=RECENT_CALLS)
        recent.append(sources)
        self._recent[_window(joined)] = recent
        if len(self._recent) > SESSIONS_KEPT:
            del self._recent[next(iter(self._recent))]


def _window(joined: Joined) -> tuple[SessionKey, int]:
    return joined.key, joined.session.now.window
