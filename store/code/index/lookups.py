"""Finds the files that looked up a key. Their lists are kept in memory as one run of bytes, for a quick search."""

import sqlite3
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator

FEW_KEYS = 24
"""Up to this many, searching the bytes for each key beats unpacking them."""
MOST_REWRITTEN = 500


class Lookups:
    """Mirrors the table `depends`. It must be told of each write, and dropped after a rollback or another's write."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._packed = bytearray()
        self._file_ids = array("Q")
        self._ends = array("Q")
        self._rewritten: dict[int, bytes] = {}

    def note(self, file_id: int, packed: bytes) -> None:
        if self._file_ids:
            self._rewritten[file_id] = packed
            if len(self._rewritten) > MOST_REWRITTEN:
                self._forget()

    def files_with(self, keys: Collection[str]) -> set[int]:
        """Returns at least the files that looked up one of the keys."""
        if len(keys) > FEW_KEYS:
            wanted = set(hashes(keys))
            rows = self._connection.execute("SELECT file_id, keys FROM depends WHERE file_id NOT IN unlinked")
            return {file_id for file_id, packed in rows if not wanted.isdisjoint(array("I", packed))}
        if not self._file_ids:
            self._load()
        needles = [hashes([key]).tobytes() for key in keys]
        found = {file_id for needle in needles for file_id in self._holding(needle)} - self._rewritten.keys()
        return found | {file_id for file_id, packed in self._rewritten.items() if any(n in packed for n in needles)}

    def _holding(self, needle: bytes) -> Iterator[int]:
        position = -1
        while (position := self._packed.find(needle, position + 1)) >= 0:
            if position % len(needle) == 0:
                yield self._file_ids[bisect_right(self._ends, position)]

    def _load(self) -> None:
        for file_id, packed in self._connection.execute("SELECT file_id, keys FROM depends"):
            self._packed += packed
            self._file_ids.append(file_id)
            self._ends.append(len(self._packed))

    def _forget(self) -> None:
        del self._packed[:], self._file_ids[:], self._ends[:]
        self._rewritten.clear()


def hashes(keys: Iterable[str]) -> "array[int]":
    """Hashes the keys that a resolution depends on. A collision only resolves a file that did not need it."""
    return array("I", map(zlib.crc32, map(str.encode, keys)))
