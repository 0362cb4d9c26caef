"""Gives a replay the index of a commit with a session's edits on top, and keeps a copy of each for later replays."""

import os
import sqlite3
from collections.abc import Collection, Mapping
from contextlib import closing
from tempfile import TemporaryDirectory
from typing import Any

from store.code.db.schema import FORMAT
from store.code.index.indexer import Indexer
from store.code.index.sources import CommitTree, ListedFile, Listing
from store.code.model import limits
from store.code.model.facts import VERSION
from store.code.model.text import content_digest
from store.code.query.reader import IndexReader
from store.project import Project

Saved = Mapping[str, bytes | None]
"""Holds the contents of files by path, and None for one that was removed."""


class Checkout(IndexReader):
    """Reads the index of one repository as it moves from state to state. The repository is only read.

    With a `cache` folder, a state that any earlier replay has indexed is not indexed again.
    """

    def __init__(self, git_dir: str, cache: str = "") -> None:
        self._scratch = TemporaryDirectory(prefix="sidecar-replay-")
        super().__init__(Project(self._scratch.name, self._scratch.name, self._scratch.name), strict=True)
        self._moving, self._git_dir, self._cache = self.project, git_dir, cache
        self._commit = ""
        self._answers: dict[tuple[str, tuple[object, ...]], list[Any]] = {}
        self._saved: dict[str, bytes | None] = {}
        self._indexing: tuple[Indexer, _EditedTree] | None = None

    def rows(self, query: str, *values: object) -> list[Any]:
        """Runs a query once for each state of the index, since one step of a session asks much as the last did."""
        if (query, values) not in self._answers:
            self._answers[query, values] = super().rows(query, *values)
        return list(self._answers[query, values])

    def discard(self) -> None:
        self.close()
        if self._indexing:
            self._indexing[0].close()
        self._scratch.cleanup()

    def move_to(self, commit: str) -> None:
        """Goes to a commit, with nothing uncommitted."""
        if commit != self._commit or self._saved:
            self._commit, self._saved = commit, {}
            self._open()

    def save(self, files: Saved) -> None:
        """Takes in files that the session wrote."""
        if files:
            self._saved |= files
            self._open()

    def _open(self) -> None:
        self.close()
        self._answers = {}
        if not self._cache:
            self._index()
            return
        digests = sorted((path, "" if data is None else content_digest(data)) for path, data in self._saved.items())
        self.project = Project(f"{FORMAT} {VERSION} {self._commit} {digests}", "indexes", self._cache)
        if not os.path.exists(self.project.index_path):
            self._index()
            self.project.make_dirs()
            _copy_database(self._moving.index_path, self.project.index_path)

    def _index(self) -> None:
        """Brings the moving index to this state. As in a live session, edits do not renew the symbols' ranks."""
        if is_new := self._indexing is None:
            tree = _EditedTree(self._git_dir, self._commit)
            self._indexing = Indexer(self._moving, tree, workers=1), tree
        assert self._indexing
        indexer, tree = self._indexing
        if is_new or tree.revision[1] != self._commit or not self._saved:
            tree.move_to(self._commit)
            indexer.refresh()
        if self._saved:
            before, tree.saved = tree.saved, dict(self._saved)
            indexer.refresh({path for path, _ in before.items() ^ tree.saved.items()})


class _EditedTree(CommitTree):
    """Lays saved files over those of a commit."""

    def move_to(self, commit: str) -> None:
        super().move_to(commit)
        self.saved: Saved = {}

    def list(self, within: Collection[str] | None = None) -> Listing:
        paths = {*super().list().entries, *self.saved} if within is None else within
        return Listing({path: entry for path in sorted(paths) if (entry := self.entry(path))})

    def entry(self, path: str) -> ListedFile | None:
        if path not in self.saved:
            return super().entry(path)
        data = self.saved[path]
        if data is None or len(data) > limits.MAX_FILE_BYTES or limits.FOREIGN_FOLDERS & set(path.split("/")):
            return None
        return ListedFile(digest := content_digest(data), digest)

    def read(self, path: str) -> bytes:
        data = self.saved.get(path)
        return super().read(path) if data is None else data


def _copy_database(source: str, target: str) -> None:
    """Copies a database that is in use. The copy gets its name only when it is whole."""
    unfinished = f"{target}.{os.getpid()}"
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(unfinished)) as copy:
        original.backup(copy)
    os.replace(unfinished, target)
