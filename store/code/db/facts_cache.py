"""Keeps the repository's parsed contents, by hash. Every work tree and every replayed commit draws on the same ones."""

import glob
import os
import sqlite3
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from filelock import FileLock

from store.code.db.cache import BUSY_SECONDS, open_cache, read_meta, write_meta
from store.code.db.contents import Contents, unpack_words
from store.code.db.removal import DatabaseInUseError, remove_database
from store.code.db.schema import FACTS_TABLES
from store.code.model.facts import UNDECODABLE, Facts, decode, decode_definitions
from store.code.model.graph import Definition
from store.project import Project

DAY = 86_400
KEEP_DAYS = 7
"""How long replaced contents stay known: a session compares a signature with the one that it first saw."""
CACHE_KIB = 2_000
"""A row is seldom read twice by one process, so its pages are not worth keeping."""
PAGE_BYTES = 2048
"""Rows of a few kilobytes leave an eighth of larger pages empty."""
DECODED_BYTES = 12 << 20
"""How much packed facts to keep decoded. Decoded, they take about fifteen times as much."""


class LostContentsError(Exception):
    """Says that the index refers to contents that the facts cache has lost, so both must be rebuilt."""


class FactsCache:
    def __init__(self, project: Project) -> None:
        self._project = project
        with FileLock(project.facts_path + ".lock", timeout=BUSY_SECONDS):
            self._connection = open_cache(project.facts_path, FACTS_TABLES, page_bytes=PAGE_BYTES)
        self._connection.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
        self.identity = str(read_meta(self._connection, "identity"))
        self._unsaved: dict[tuple[str, str], Contents] = {}
        self._decoded: OrderedDict[tuple[str, str], tuple[Facts, int]] = OrderedDict()
        self._decoded_bytes = 0

    def close(self) -> None:
        self._connection.close()

    def get(self, digest: str, language: str) -> Contents | None:
        if unsaved := self._unsaved.get((digest, language)):
            return unsaved
        query = "SELECT lines, skipped, facts, words FROM contents WHERE digest = ? AND language = ?"
        row = self._connection.execute(query, (digest, language)).fetchone()
        return Contents(*row) if row else None

    def add(self, digest: str, language: str, contents: Contents) -> None:
        self._unsaved[digest, language] = contents

    def save(self) -> None:
        """Commits the new contents. Those with facts take the place of those with only words.

        It is called before the index commits, so that never refers to contents that a crash lost.
        """
        now = time.time()
        rows = [(*key, c.lines, c.skipped, now, c.facts, c.words) for key, c in self._unsaved.items()]
        parsed = [key for key, contents in self._unsaved.items() if key[1] and not contents.awaits_parsing(key[1])]
        with self._connection:
            self._connection.executemany(
                "DELETE FROM contents WHERE digest = ? AND language = ? AND skipped = '' AND NOT length(facts)", parsed
            )
            self._connection.executemany("INSERT OR IGNORE INTO contents VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        self._unsaved.clear()

    def facts(self, digest: str, language: str) -> Facts:
        """Returns the decoded facts of contents that were parsed."""
        key = digest, language
        if key in self._decoded:
            self._decoded.move_to_end(key)
            return self._decoded[key][0]
        packed = self._known(digest, language).facts
        with _undamaged(digest):
            found = decode(packed)
        self._decoded[key] = found, len(packed)
        self._decoded_bytes += len(packed)
        while self._decoded_bytes > DECODED_BYTES:
            self._decoded_bytes -= self._decoded.popitem(last=False)[1][1]
        return found

    def definitions(self, digest: str, language: str) -> list[Definition]:
        with _undamaged(digest):
            return decode_definitions(self._known(digest, language).facts)

    def forget_decoded(self) -> None:
        self._decoded.clear()
        self._decoded_bytes = 0

    def words(self, digest: str, language: str) -> str:
        with _undamaged(digest):
            return unpack_words(self._known(digest, language).words)

    def prune(self) -> None:
        """Drops, once a day, the indexes of deleted work trees and the old contents that no index refers to."""
        now = time.time()
        if now - (read_meta(self._connection, "pruned_at") or 0) < DAY:
            return
        with self._connection:
            write_meta(self._connection, "pruned_at", now)
            query = "SELECT digest FROM contents WHERE stored_at < ?"
            old = {digest for (digest,) in self._connection.execute(query, (now - KEEP_DAYS * DAY,))}
            for path in glob.glob(os.path.join(glob.escape(self._project.cache_dir), "index-*.db")) if old else ():
                old -= _digests_in_use(path)
            self._connection.executemany("DELETE FROM contents WHERE digest = ?", [(digest,) for digest in old])

    def _known(self, digest: str, language: str) -> Contents:
        contents = self.get(digest, language)
        if contents is None:
            raise LostContentsError(digest)
        return contents


@contextmanager
def _undamaged(digest: str) -> Iterator[None]:
    try:
        yield
    except UNDECODABLE as error:
        raise LostContentsError(digest) from error


def _digests_in_use(index_path: str) -> set[str]:
    try:
        with closing(sqlite3.connect(index_path, timeout=BUSY_SECONDS)) as index:
            if os.path.isdir(read_meta(index, "root") or os.curdir):
                return {d for (d,) in index.execute("SELECT digest FROM files UNION SELECT digest FROM superseded")}
    except sqlite3.DatabaseError:
        return set()  # Its own indexer will rebuild it.
    with suppress(DatabaseInUseError):
        remove_database(index_path)
    return set()
