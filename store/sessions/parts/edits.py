"""Keeps the net effect of the session on each file that it edited, and the edits that it took back."""

from zlib import crc32

from store.records import TypedDict
from store.sessions.events import Change, Edited, EditedElsewhere, Event
from store.sessions.parts.part import Position, SessionPart, put_last, with_last

MAX_FILES = 1000
"""The most edited files that are kept, which is several times what a summary can name, even by folder."""
MAX_DROPPED = 1000
"""The most files beyond those that are still counted exactly."""
MAX_SYMBOLS = 12
MAX_VERSIONS = 4
MAX_REVERTS = 8
DIGEST_PREFIX = 10
"""The characters of a digest that are kept, which are enough to tell the versions of one file apart."""


class FileEdit(TypedDict):
    change: Change
    """The net change against the file as the session found it."""
    symbols: dict[str, str]
    """The net change by key, the latest last."""
    has_more: bool
    """Whether other symbols made room for those."""
    lines: list[int]
    """The span of the latest change; empty when it is not known."""
    original: str
    """The digest before the first edit, where it is known."""
    digest: str
    versions: list[str]
    """Digest prefixes of recent earlier contents."""
    delegated: bool
    """Whether subagents made every edit."""
    step: int


class Revert(TypedDict):
    path: str
    symbols: list[str]


class Edits(SessionPart):
    CONCERNS = (Edited, EditedElsewhere)

    def __init__(self) -> None:
        self.files: dict[str, FileEdit] = {}
        """The edits by path, the latest last."""
        self.dropped: dict[str, int] = {}
        """A checksum of each path that made room for others, so that a file which is edited again counts once."""
        self.unrecorded = 0
        """The most files that one call wrote beyond those that it recorded."""
        self.is_undercounted = False
        """Whether there may be more edited files than are counted."""
        self.reverts: list[Revert] = []
        self.elsewhere: list[str] = []
        """Paths outside the work tree."""

    @property
    def last_step(self) -> int:
        """Returns the step of the latest edit that still stands, or 0."""
        return next((edit["step"] for edit in reversed(self.files.values())), 0)

    def is_reverted(self, path: str) -> bool:
        """Tells whether the session's last edit of a file left it as the session found it."""
        edit = self.files[path]
        return bool(edit["digest"]) and edit["digest"] == edit["original"]

    @property
    def forgotten(self) -> int:
        """Counts the edited files that are not among `files`."""
        return len(self.dropped) + self.unrecorded

    def apply(self, event: Event, now: Position) -> None:
        if isinstance(event, EditedElsewhere):
            self.elsewhere = with_last(self.elsewhere, [event.path], MAX_FILES)
        if not isinstance(event, Edited):
            return
        edit = self.files.get(event.path) or _untouched(event)
        if event.digest[:DIGEST_PREFIX] in edit["versions"] and event.digest != edit["digest"]:
            undone = Revert(path=event.path, symbols=[symbol.key for symbol in event.symbols][:MAX_SYMBOLS])
            self.reverts = with_last(self.reverts, [undone], MAX_REVERTS)
        if event.before:
            edit["versions"] = with_last(edit["versions"], [event.before[:DIGEST_PREFIX]], MAX_VERSIONS)
        for key, change in event.symbols:
            if net := _net_change(edit["symbols"].pop(key, ""), change):
                edit["has_more"] |= put_last(edit["symbols"], key, net, MAX_SYMBOLS)
        if edit["change"] != "added":
            edit["change"] = "removed" if event.change == "removed" else "modified"
        elif event.change == "removed":
            del self.files[event.path]
            self.reverts = with_last(self.reverts, [Revert(path=event.path, symbols=[])], MAX_REVERTS)
            return
        edit["lines"], edit["digest"], edit["step"] = list(event.lines or ()), event.digest, now.step
        edit["delegated"] &= bool(event.agent)
        self.unrecorded = max(self.unrecorded, event.unrecorded)
        self.is_undercounted |= bool(event.unrecorded)
        self.dropped.pop(_checksum(event.path), None)
        oldest = next(iter(self.files), "")
        if put_last(self.files, event.path, edit, MAX_FILES):
            self.is_undercounted |= put_last(self.dropped, _checksum(oldest), 1, MAX_DROPPED)


def _checksum(path: str) -> str:
    return f"{crc32(path.encode(errors='replace')):x}"


def _untouched(first: Edited) -> FileEdit:
    return FileEdit(
        change=first.change,
        symbols={},
        has_more=False,
        lines=[],
        original=first.before,
        digest="",
        versions=[],
        delegated=True,
        step=0,
    )


def _net_change(earlier: str, later: str) -> str:
    """Returns what two changes of a symbol add up to, which is empty when they cancel out."""
    if earlier == "added":
        return "" if later == "removed" else "added"
    if earlier == "removed" and later == "added":
        return "modified"
    return earlier if earlier == "signature" and later == "modified" else later
