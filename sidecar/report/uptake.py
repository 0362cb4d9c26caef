"""Judges whether the files that hints volunteered were used. `sidecar sessions` and the replay both count this way."""

import re
from collections.abc import Iterable

from store.sessions.events import Edited, Event, Hinted, Prompted, Read

_PATH = r"[A-Za-z0-9_.+\[\]/\\-]+"


class Uptake:
    """Follows one agent's events, among which are the hints that it was given."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.used: list[dict[str, bool]] = []
        """Holds, for each hint, its files that were news, and whether the agent opened each before the next prompt.

        A file is no news if the agent had opened it, or a prompt had named it.
        """
        self.foreseen: dict[str, bool] = {}
        """Holds each file that the agent opened although no prompt had named it, and whether a hint had."""
        self._opened: set[str] = set()
        self._hinted: set[str] = set()
        self._written: dict[str, set[str]] = {}
        self._in_turn: list[dict[str, bool]] = []
        for event in events:
            if isinstance(event, Prompted):
                self._prompted(event.text)
            elif isinstance(event, Read | Edited) and event.path not in self._opened:
                self._open(event.path)
            elif isinstance(event, Hinted):
                self._hinted.update(event.files)
                self.used.append({path: False for path in event.files if self._is_news(path)})
                self._in_turn.append(self.used[-1])

    def _prompted(self, text: str) -> None:
        self._in_turn = []
        for word in re.findall(_PATH, text):
            path = word.replace("\\", "/").rpartition("./")[2].strip("[]").rstrip(".")
            self._written.setdefault(path.rpartition("/")[2], set()).add(path)

    def _open(self, path: str) -> None:
        if self._is_news(path):
            self.foreseen[path] = path in self._hinted
        self._opened.add(path)
        for files in self._in_turn:
            if path in files:
                files[path] = True

    def _is_news(self, path: str) -> bool:
        written = self._written.get(path.rpartition("/")[2], ())
        is_named = any(f"/{path}".endswith(f"/{each}") or each.endswith(f"/{path}") for each in written)
        return not is_named and path not in self._opened
