"""Which source an agent is sure to still have from our own recent answers."""

from collections import deque
from collections.abc import Sequence

from sidecar.server.joining import Joined
from store.sessions.events import SessionKey

RECENT_CALLS = 10
SESSIONS_KEPT = 16
CLIENTS_THAT_KEEP_RESULTS = ("claude", "codex")
"""gemini-cli drops old results unannounced, and without hooks no compaction is seen."""


class SentSources:
    """Held in memory only: after a restart everything is sent again, which is the safe mistake."""

    def __init__(self) -> None:
        self._recent: dict[tuple[SessionKey, int], deque[Sequence[str]]] = {}

    def of(self, joined: Joined) -> set[str]:
        return {source for answer in self._recent.get(_window(joined), ()) for source in answer}

    def note(self, joined: Joined, sources: Sequence[str]) -> None:
        """Once for every call, also one that sent nothing."""
        if joined.client not in CLIENTS_THAT_KEEP_RESULTS:
            return
        recent = self._recent.pop(_window(joined), None) or deque(maxlen=RECENT_CALLS)
        recent.append(sources)
        self._recent[_window(joined)] = recent
        if len(self._recent) > SESSIONS_KEPT:
            del self._recent[next(iter(self._recent))]


def _window(joined: Joined) -> tuple[SessionKey, int]:
    return joined.key, joined.session.now.window
