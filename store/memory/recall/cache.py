"""Opens the index of past sessions, and erases from it.

The index holds no text: only checksums of words, names and session ids, and the numbers of the journal's entries. All
that is shown is read from the journal, so the index can be behind, but cannot show what has been erased.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TypeVar

from store.errors import SidecarError
from store.hashing import sha1_hex
from store.project import Project
from store.sessions.storage.database import is_busy, is_damage
from store.sessions.storage.entries import storable
from store.sqlite import sqlite3

T = TypeVar("T")
Index = sqlite3.Connection

FORMAT = 4
"""Raise it when the tables, the cutting into turns, the terms or their weights change. The index is then built anew."""
BUSY_TIMEOUT_SECONDS = 5.0
MOST_ERASED = 3
"""Erasing more sessions than this at once would keep a hook waiting, so the whole index goes instead."""

_TABLES = f"""
BEGIN IMMEDIATE;
-- How far each part of the index has read the journal. The entry's time tells when the journal is another.
CREATE TABLE IF NOT EXISTS progress (part TEXT PRIMARY KEY, entry INT NOT NULL, at REAL NOT NULL) WITHOUT ROWID;
-- A session's turns are out of date from the time `stale` on. `entry` is any one of its entries.
CREATE TABLE IF NOT EXISTS sessions (
    id INTEGER PRIMARY KEY, name INT NOT NULL UNIQUE, entry INT NOT NULL, length INT NOT NULL, turns INT NOT NULL,
    stale REAL);
CREATE TABLE IF NOT EXISTS turns (
    id INTEGER PRIMARY KEY, session INT NOT NULL, at REAL NOT NULL, length INT NOT NULL, settled INT NOT NULL,
    outline TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS turns_in_order ON turns (session, at, length, settled);
CREATE TABLE IF NOT EXISTS turn_terms (turn INTEGER PRIMARY KEY, terms TEXT NOT NULL);
-- `entry` is the one in which the term weighs most.
CREATE TABLE IF NOT EXISTS postings (
    term INT, session INT, turn INT, weight INT NOT NULL, entry INT NOT NULL, PRIMARY KEY (term, session, turn)
) WITHOUT ROWID;
-- `session` is a name here. `file` stands for the edited file, and `before` and `digest` for its content, or are 0.
CREATE TABLE IF NOT EXISTS changes (
    name INT NOT NULL, session INT NOT NULL, entry INT NOT NULL, at REAL NOT NULL, file INT NOT NULL,
    before INT NOT NULL, digest INT NOT NULL, change TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS changes_by_name ON changes (name, change, at);
CREATE INDEX IF NOT EXISTS changes_by_session ON changes (session, name);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class StaleIndexError(SidecarError):
    """The index is of another format, or was built from another journal."""


class BusyIndexError(SidecarError):
    """Another process is writing to the index."""


def index_path(project: Project) -> str:
    return os.path.join(project.cache_dir, "recall.db")


def name_of(text: str) -> int:
    """Returns the number that stands for a session's id, a path, a symbol or a content hash, and 0 for nothing."""
    return int(sha1_hex(storable(text).encode())[:15], 16) if text else 0


def with_index(project: Project, work: Callable[[Index], T], patience: float = BUSY_TIMEOUT_SECONDS) -> T:
    """Does some work on the index: on a new one if it proves unsound, and in memory if no file can be written."""
    for is_last in (False, True):
        try:
            with closing(_connect(_made(project), patience)) as index:
                return work(index)
        except (OSError, sqlite3.DatabaseError, StaleIndexError) as error:
            if is_busy(error):
                raise BusyIndexError("Another process is indexing the past sessions. Try again shortly.") from error
            if not is_last and (is_damage(error) or isinstance(error, StaleIndexError)):
                with suppress(OSError):
                    drop_index(project)
    with closing(_connect(":memory:", patience)) as index:
        return work(index)


@contextmanager
def writing(index: Index) -> Iterator[None]:
    with index:
        index.execute("BEGIN IMMEDIATE")
        yield


def drop_turns(index: Index, session: int, since: float) -> None:
    """Deletes a session's turns from a time on."""
    query = "SELECT id, terms FROM turns JOIN turn_terms ON turn = id WHERE session = ? AND at >= ?"
    for turn, terms in index.execute(query, (session, since)).fetchall():
        postings = "DELETE FROM postings WHERE term IN (SELECT value FROM json_each(?)) AND session = ? AND turn = ?"
        index.execute(postings, (terms, session, turn))
        index.execute("DELETE FROM turn_terms WHERE turn = ?", (turn,))
        index.execute("DELETE FROM turns WHERE id = ?", (turn,))


def erase_sessions(project: Project, session_ids: Sequence[str]) -> None:
    """Takes sessions out of the index, or deletes it if that cannot be done at once."""
    if len(session_ids) <= MOST_ERASED and os.path.exists(index_path(project)):
        with (
            suppress(sqlite3.DatabaseError, StaleIndexError),
            closing(_connect(index_path(project), 0)) as index,
        ):
            with writing(index):
                _erase(index, map(name_of, session_ids))
            return
    drop_index(project)


def drop_index(project: Project) -> None:
    for path in (index_path(project) + "-journal", index_path(project)):
        with suppress(FileNotFoundError):
            os.remove(path)


def as_array(numbers: Iterable[int]) -> str:
    """Packs numbers for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps(list(numbers), separators=(",", ":"))


def _erase(index: Index, names: Iterable[int]) -> None:
    for name in names:
        for (session,) in index.execute("DELETE FROM sessions WHERE name = ? RETURNING id", (name,)).fetchall():
            drop_turns(index, session, float("-inf"))
        index.execute("DELETE FROM changes WHERE session = ?", (name,))


def _made(project: Project) -> str:
    if not os.path.isdir(project.cache_dir):
        project.make_dirs()
    return index_path(project)


def _connect(path: str, patience: float) -> Index:
    index = sqlite3.connect(path, timeout=patience, isolation_level=None)
    try:
        index.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA cache_size = -32000")
        version = index.execute("PRAGMA user_version").fetchone()[0]
        if not version:
            index.executescript(_TABLES)
        elif version != FORMAT:
            raise StaleIndexError("The index of past sessions is of another format.")
    except (sqlite3.DatabaseError, StaleIndexError):
        index.close()
        raise
    return index
