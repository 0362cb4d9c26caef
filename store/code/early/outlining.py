"""Lets a hook find definitions in a first index that so far has only the words of most files.

A hook has no time for a catalogue or the resolver. It outlines the few production files that hold a name's term.
"""

import os
import time
from contextlib import suppress

from store.code.db.schema import UNPARSED
from store.code.extraction.skimming import skim_names
from store.code.languages.registry import definitions, load_language
from store.code.model.graph import Symbol
from store.code.model.languages import is_test, language_of
from store.code.query.associations import IndexAssociations
from store.code.query.reader import LAST_LINE, IndexReader
from store.code.query.worktree import read_text
from store.project import Project

WAIT_SECONDS = 2.0
"""How long a prompt waits for the words, while an indexer is at them."""
OUTLINING_SECONDS = 1.0
"""With the wait, this leaves a hook well within its deadline."""
STALLED_SECONDS = 3.0
"""An indexer commits every second, so after this long without a write there is none."""
POLL_SECONDS = 0.05
MAX_HOLDERS = 80
"""A word in more unparsed production files than this is not looked for."""


class OutliningReader(IndexReader):
    """Reads an unfinished first index. Until that has all words, it seems empty, so nothing is judged by a part."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, brief=True)
        self._end: float | None = None
        self._skimmed: dict[str, set[str]] = {}
        self._outlines: dict[str, list[Symbol]] = {}

    @property
    def associations(self) -> IndexAssociations:
        return _Associations(self)

    def wait_for_words(self) -> None:
        end = time.monotonic() + WAIT_SECONDS
        while not self.has_words() and time.monotonic() < end and self._is_being_written():
            time.sleep(POLL_SECONDS)

    def symbols_named(self, name: str, limit: int = 200) -> list[Symbol]:
        paths = self._unparsed([path for path in self.may_spell(name) if language_of(path) and not is_test(path)])
        definers = (path for path in paths if self._defines(path, name)) if len(paths) <= MAX_HOLDERS else ()
        outlined = [each for path in definers for each in self._outline(path) if each.name == name]
        return sorted([*super().symbols_named(name, limit), *outlined], key=lambda each: each.is_test)[:limit]

    def symbols_in(self, path: str, start: int = 1, end: int | None = None) -> list[Symbol]:
        if not self._unparsed([path]):
            return super().symbols_in(path, start, end)
        inside = (each for each in self._outline(path) if each.end_line >= start)
        return [each for each in inside if each.start_line <= (end or LAST_LINE)]

    def _unparsed(self, paths: list[str]) -> list[str]:
        return sorted(path for path, stamp in self.stamps(paths).items() if stamp == UNPARSED)

    def _defines(self, path: str, name: str) -> bool:
        if path not in self._skimmed and name.encode() in (source := self._source(path)):
            self._skimmed[path] = skim_names(load_language(language_of(path)), source)
        return any(name in text for text in self._skimmed.get(path, ()))

    def _outline(self, path: str) -> list[Symbol]:
        if path not in self._outlines:
            self._outlines[path] = []
            with suppress(RecursionError):
                found = definitions(language_of(path, source), source) if (source := self._source(path)) else []
                self._outlines[path] = [Symbol.unindexed(path, each, is_test(path)) for each in found]
        return self._outlines[path]

    def _source(self, path: str) -> bytes:
        """Reads a file, or gives nothing once the time for outlining is up."""
        self._end = self._end or time.monotonic() + OUTLINING_SECONDS
        return (read_text(self.project, path) or "").encode(errors="replace") if time.monotonic() < self._end else b""

    def _is_being_written(self) -> bool:
        try:
            return time.time() - os.path.getmtime(self.project.index_path + "-wal") < STALLED_SECONDS
        except OSError:
            return False


class _Associations(IndexAssociations):
    def __init__(self, reader: OutliningReader) -> None:
        super().__init__(reader.rows)
        self._reader = reader

    def file_count(self) -> int:
        return super().file_count() if self._reader.has_words() else 0

    def count_named(self, name: str, limit: int) -> int:
        return len(self._reader.symbols_named(name, limit))
