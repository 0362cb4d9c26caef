"""Reads a repository's notes as one work tree sees them, checking each against the disk on its way out."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from store.code.model.text import latest_change_time
from store.code.model.view import CodeView
from store.errors import SidecarError
from store.memory import rows
from store.memory.model import Anchor, LearnedKind, Note
from store.project import path_key
from store.sessions.storage.journal import Journal, JournalError

if TYPE_CHECKING:
    from store.memory.anchors import AnchorFinder

MOST_READ = 500
"""How many of the latest notes of a sort hints draw on. Reading them takes a few milliseconds."""
MOST_PARSED = 4
"""How many changed files, other than those at hand, one reply looks into. The rest wait for the next."""
MOST_NAMESAKES = 10
LARGEST_ID = 1 << 62


class Notebook:
    """Serves as the `Memory` of a live session, and reads notes for `sidecar memory`."""

    def __init__(self, journal: Journal, code: CodeView) -> None:
        self.journal = journal
        self._code = code
        self._tree = path_key(journal.project.root)

    def written(self, touched: Sequence[str] = ()) -> list[Note]:
        return [note for note in self.active(touched) if note.may_surface]

    def learned(self, kind: LearnedKind) -> list[Note]:
        try:
            notes = self.journal.run(rows.learned(self._tree, kind, MOST_READ))
        except JournalError:
            return []
        return [note for note in notes if note.may_surface]

    def active(self, touched: Sequence[str] = ()) -> list[Note]:
        """Returns the written notes that nothing has replaced, whatever their state and confidence."""
        try:
            notes = self.journal.run(rows.written(self._tree, MOST_READ))
        except JournalError:
            return []
        return self._located(notes, touched, thorough=False)

    def everything(self) -> list[Note]:
        """Returns every note. This is slow: code that has gone is sought in each file that is newer than its note."""
        return self._located(self.journal.run(rows.everything(self._tree)), (), thorough=True)

    def note(self, given_id: str | int) -> Note:
        number = str(given_id).strip().lower().removeprefix("note").strip(" #")
        if number.isdecimal() and int(number[:20]) < LARGEST_ID:
            for note in self._located(self.journal.run(rows.one(self._tree, int(number))), (), thorough=False):
                return note
        raise SidecarError(f"There is no note {str(given_id)[:40]!r}. `sidecar memory` lists the notes with their ids.")

    def _located(self, notes: list[Note], touched: Sequence[str], *, thorough: bool) -> list[Note]:
        if not any(note.anchor for note in notes):
            return notes
        from store.memory.anchors import AnchorFinder

        finder = AnchorFinder(self.journal.project)
        return [self._locate(note, finder, touched, thorough) for note in notes]

    def _locate(self, note: Note, finder: "AnchorFinder", touched: Sequence[str], thorough: bool) -> Note:
        last = note.location
        if not (note.anchor and last):
            return note
        moved = finder.stamp(last.path) != last.stamp
        if not moved and last.state != "gone":
            return note
        if not thorough and last.path not in touched and finder.parsed >= MOST_PARSED:
            return note
        location = finder.follow(note.anchor, last, self._elsewhere(note, last, touched, moved, thorough))
        if location != last:
            with suppress(JournalError):
                self.journal.run(rows.set_location(self._tree, note.id, location))
        return note._replace(location=location)

    def _elsewhere(
        self, note: Note, last: Anchor, touched: Sequence[str], moved: bool, thorough: bool
    ) -> Iterator[str]:
        """Yields the files to which the code may have moved."""
        yield from touched
        if thorough:
            yield from self._newer_files(note.created, os.path.splitext(last.path)[1])
        elif moved:
            name = last.name.rpartition("::")[2].rpartition(".")[2]
            yield from (file.path for file in self._code.files_named(last.path.rpartition("/")[2])[:MOST_NAMESAKES])
            yield from (symbol.file_path for symbol in self._code.symbols_named(name, MOST_NAMESAKES) if last.key)

    def _newer_files(self, since: float, suffix: str) -> Iterator[str]:
        project = self.journal.project
        for file in self._code.files():
            with suppress(OSError):
                if file.path.endswith(suffix) and latest_change_time(project.absolute(file.path)) >= since - 1:
                    yield file.path
