"""Keeps the files that the agent has opened, by reading or editing them, and which lines of each it read."""

from store.records import TypedDict
from store.sessions.events import Edited, Event, Read
from store.sessions.parts.part import Position, SessionPart, put_last

MAX_FILES = 400
"""The most files that are kept, which is more than a context window holds. `Edits` keeps edited files longer."""
MAX_RANGES = 6


class OpenedFile(TypedDict):
    step: int
    turn: int
    window: int
    """With `step` and `turn`: when it was last opened."""
    windows: int
    """In how many context windows it was opened."""
    reads: int
    whole: bool
    """Whether all of it was read in that last window."""
    ranges: list[list[int]]
    """The inclusive line ranges that were read, the latest last."""
    digest: str
    """The content as the agent last knew it; empty when that is not known."""


class Files(SessionPart):
    CONCERNS = (Read, Edited)

    def __init__(self) -> None:
        self.opened: dict[str, OpenedFile] = {}
        """The opened files by path, the latest last."""
        self.forgotten = 0
        """How often a file made room for another."""

    def read(self) -> list[str]:
        return [path for path, opened in self.opened.items() if opened["reads"]]

    def in_window(self, window: int) -> list[str]:
        """Returns the files that were last opened in this context window, the latest first."""
        return [path for path, opened in reversed(self.opened.items()) if opened["window"] == window]

    def has_seen(self, path: str, line: int) -> bool:
        opened = self.opened.get(path)
        return opened is not None and (opened["whole"] or any(start <= line <= end for start, end in opened["ranges"]))

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, Read):
            opened = self._open(event.path, event.digest, now)
            opened["reads"] += 1
            if event.lines is None:
                opened["whole"] = True
            else:
                opened["ranges"] = _with_range(opened["ranges"], *event.lines)
        elif isinstance(event, Edited) and event.change == "removed":
            self.opened.pop(event.path, None)
        elif isinstance(event, Edited):
            self._open(event.path, event.digest, now)["whole"] |= event.change == "added"

    def _open(self, path: str, digest: str, now: Position) -> OpenedFile:
        opened = self.opened.get(path) or OpenedFile(
            step=0, turn=0, window=-1, windows=0, reads=0, whole=False, ranges=[], digest=""
        )
        if opened["window"] != now.window:
            opened["windows"] += 1
            opened["whole"] = False
        opened["step"], opened["turn"], opened["window"] = now
        opened["digest"] = digest
        self.forgotten += put_last(self.opened, path, opened, MAX_FILES)
        return opened


def _with_range(ranges: list[list[int]], start: int, end: int) -> list[list[int]]:
    apart = []
    for first, last in ranges:
        if first <= end + 1 and start <= last + 1:
            start, end = min(start, first), max(end, last)
        else:
            apart.append([first, last])
    return [*apart, [start, end]][-MAX_RANGES:]
