"""Says which sessions changed a file or a symbol, also under its earlier names.

It has its own part of the index, which is quick to bring up to date, so that `understand` can ask it.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from store.memory.recall import source
from store.memory.recall.cache import Index, name_of, writing
from store.memory.recall.source import Numbered
from store.sessions.events import Disowned, Edited, Event, Ran
from store.sessions.storage.journal import Journal

PART = "changes"
BATCH = 2000
"""Entries in one transaction."""
LAG = 100
"""Looking through this many entries again is quicker than noting that they hold no edit."""
MAX_NAMES = 20
"""The most earlier names that are followed."""
MOVED_WITHIN = 1800
"""Seconds. A symbol that one session removes here and adds there in this time has moved."""


class Change(NamedTuple):
    session: int
    """The number that stands for its id."""
    entry: int
    at: float
    path: str
    key: str
    """The name at the time: the symbol's, that of an owner which was added whole, or nothing for a file."""
    change: str
    """As in `SymbolChange`, or "moved"."""

    @property
    def verb(self) -> str:
        return "changed" if self.change in ("modified", "signature") else self.change


class Version(NamedTuple):
    """Describes a file as a session left it."""

    at: float
    digest: int
    change: str


class Changes:
    def __init__(self, index: Index, journal: Journal) -> None:
        self._index, self._journal = index, journal

    def update(self, deadline: float = inf) -> bool:
        """Takes in the journal's new edits, and returns whether there was time for all."""
        while numbers := source.unread(self._index, self._journal, PART):
            if len(numbers) < LAG and not source.edit_entries(self._journal, numbers):
                break
            if time.monotonic() > deadline:
                return False
            with writing(self._index):
                numbers = source.unread(self._index, self._journal, PART)[:BATCH]
                for entry in source.edit_entries(self._journal, numbers):
                    self._add(entry)
                source.mark_read(self._index, self._journal, PART, numbers.stop - 1)
        return True

    def history(self, path: str, key: str = "", former: Mapping[str, Sequence[str]] | None = None) -> list[Change]:
        """Returns the changes of a file or a symbol, the latest first. `former` has git's earlier paths of files."""
        places, found = [(path, key.partition("#")[0], inf)], []
        for path, key, until in places:
            own = self._of(path, key, until)
            earlier = [
                *self._predecessors(path, key, until, own),
                *((old, key, until) for old in (former or {}).get(path, ())),
            ]
            known = {place[:2] for place in places}
            places += [each for each in earlier if each[:2] not in known][: MAX_NAMES - len(places)]
            found += [change for change in own if change.change != "removed" or until == inf]
        return sorted(found, key=lambda change: -change.at)

    def replaced_by(self, change: Change) -> str:
        """Returns the symbol in whose place a change added one, or nothing."""
        entries = source.entries_at(self._journal, [change.entry]) if change.key and change.change == "added" else {}
        return next((_replaced(entry.events, change.path, change.key) for entry in entries.values()), "")

    def versions_before(self, session: int, path: str, at: float) -> set[int]:
        """Returns the contents that a session found in a file, up to its first edit from a time on."""
        query = "SELECT at, before FROM changes INDEXED BY changes_by_session WHERE session = ? AND name = ?"
        edits = self._index.execute(query, (session, name_of(path))).fetchall()
        first = min((when for when, _ in edits if when >= at), default=-inf)
        return {before for when, before in edits if before and when <= first}

    def versions_after(self, change: Change) -> set[int]:
        """Returns the content that a change left in its file, and those that recorded edits have made of that."""
        query = "SELECT entry, before, digest FROM changes WHERE name = ? AND at >= ? ORDER BY at, entry"
        versions: set[int] = set()
        for entry, before, digest in self._index.execute(query, (name_of(change.path), change.at)):
            if digest and (entry == change.entry or before in versions):
                versions.add(digest)
        return versions

    def left_by(self, session: int, path: str) -> Version | None:
        """Returns the last version of a file that a session wrote."""
        query = "SELECT at, digest, change FROM changes INDEXED BY changes_by_session WHERE session = ? AND name = ?"
        row = self._index.execute(f"{query} ORDER BY at DESC", (session, name_of(path))).fetchone()
        return Version(*row) if row else None

    def has_changed_after(self, path: str, at: float) -> bool:
        return bool(
            self._index.execute("SELECT 1 FROM changes WHERE name = ? AND at > ?", (name_of(path), at)).fetchone()
        )

    def moved_to(self, path: str) -> str:
        """Returns where a session last moved a file, or nothing."""
        entries = self._entries(name_of(path), "removed")
        return next((new for entry in entries for new, old in moves_in(entry.events).items() if old == path), "")

    def written_as(self, digest: str) -> list[str]:
        """Returns the paths at which sessions wrote this very content."""
        entries = self._entries(name_of(f"={digest}"), "content")
        return [
            each.path
            for entry in entries
            for each in entry.events
            if isinstance(each, Edited) and each.digest == digest
        ]

    def _add(self, entry: Numbered) -> None:
        session, moved = name_of(entry.session_id), moves_in(entry.events)
        for path, digest in (event for event in entry.events if isinstance(event, Disowned)):
            version = (session, name_of(path), name_of(digest))
            self._index.execute("DELETE FROM changes WHERE session = ? AND file = ? AND digest = ?", version)
        for edit in (event for event in entry.events if isinstance(event, Edited)):
            rest = (session, entry.number, entry.at, name_of(edit.path), name_of(edit.before), name_of(edit.digest))
            is_moved = edit.path in moved or edit.path in moved.values()
            rows = [(name_of(name), *rest, change) for name, change in dict(_names(edit, is_moved)).items()]
            self._index.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _of(self, path: str, key: str, until: float) -> list[Change]:
        """Returns the changes under one name, and the additions of a whole owner."""
        query = "SELECT session, entry, at, change FROM changes WHERE name = ? AND at <= ?"
        queries = {key: query} | dict.fromkeys(_owners(key), f"{query} AND change = 'added'")
        return [
            Change(session, entry, at, path, named, change)
            for named, asking in queries.items()
            for session, entry, at, change in self._index.execute(asking, (name_of(_name(path, named)), until))
        ]

    def _predecessors(
        self, path: str, key: str, until: float, own: Sequence[Change]
    ) -> Iterator[tuple[str, str, float]]:
        """Yields the place that the code had before each move or renaming, with the time of that."""
        for entry in self._entries(name_of(path), "moved"):
            if entry.at <= until and (old := moves_in(entry.events).get(path)):
                yield old, key, entry.at
        for added in (change for change in own if key and change.change == "added"):
            if old := self.replaced_by(added):
                yield path, old + key.removeprefix(added.key), added.at
            for entry in self._entries(name_of(f"-{added.key}"), "removed"):
                if name_of(entry.session_id) == added.session and abs(entry.at - added.at) < MOVED_WITHIN:
                    yield from (
                        (edit.path, key, entry.at)
                        for edit in _edits(entry.events)
                        if added.key in _keys(edit, "removed")
                    )

    def _entries(self, name: int, change: str) -> list[Numbered]:
        query = "SELECT entry FROM changes WHERE name = ? AND change = ? ORDER BY at DESC LIMIT ?"
        numbers = [number for (number,) in self._index.execute(query, (name, change, MAX_NAMES))]
        entries = source.entries_at(self._journal, numbers) if numbers else {}
        return [entries[number] for number in numbers if number in entries]


def moves_in(events: Sequence[Event]) -> dict[str, str]:
    """Returns the old path of each file that one call moved, by its new path."""
    edits = _edits(events)
    gone, new = ([edit for edit in edits if edit.change == change] for change in ("removed", "added"))
    moved = {}
    for edit in new if gone else ():
        same = [old for old in gone if edit.digest and old.before == edit.digest]
        same = same or [old for old in gone if old.path.rpartition("/")[2] == edit.path.rpartition("/")[2]]
        if len(same) == 1:
            moved[edit.path] = same[0].path
    is_mv = any(isinstance(event, Ran) and "mv" in event.command.split() for event in events)
    if not moved and len(gone) == len(new) == 1 and (is_mv or _keys(gone[0], "removed") & _keys(new[0], "added")):
        moved[new[0].path] = gone[0].path
    return moved


def _names(edit: Edited, is_moved: bool) -> Iterator[tuple[str, str]]:
    """Yields each name by which an edit is looked up, and what it did there. Moving a file changes no symbol."""
    for symbol in () if is_moved else edit.symbols:
        if key := symbol.key.partition("#")[0]:
            yield from ((_name(edit.path, owner), "modified") for owner in _owners(key))
            yield _name(edit.path, key), symbol.change
            yield from [(f"-{key}", "removed")] * (symbol.change == "removed")
    yield edit.path, "moved" if is_moved and edit.change == "added" else edit.change
    if edit.digest and edit.symbols:
        yield f"={edit.digest}", "content"


def _name(path: str, key: str) -> str:
    return f"{path}::{key}" if key else path


def _owners(key: str) -> list[str]:
    return [key[:at] for at, letter in enumerate(key) if letter == "."]


def _replaced(events: Sequence[Event], path: str, key: str) -> str:
    """Returns the one symbol that an edit removed from beside the one that it added, which is its earlier name."""
    for edit in (edit for edit in _edits(events) if edit.path == path):
        gone, new = (
            [each for each in _keys(edit, change) if _owners(each) == _owners(key)] for change in ("removed", "added")
        )
        if len(gone) == len(new) == 1:
            return gone[0]
    return ""


def _edits(events: Sequence[Event]) -> list[Edited]:
    return [event for event in events if isinstance(event, Edited)]


def _keys(edit: Edited, change: str) -> set[str]:
    return {symbol.key.partition("#")[0] for symbol in edit.symbols if symbol.change == change and symbol.key}
