"""The one way to bring an index up to date. Owns the lock, the connections and the recovery from damage."""

import gc
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from store.code import history
from store.code.index import schema
from store.code.index.database import file_identity, open_cache, read_meta, remove_database, write_meta
from store.code.index.library import DAY, KEEP_DAYS, Library, LostContentsError
from store.code.index.limits import PARSER_FAILED
from store.code.index.listing import IGNORE_FILES
from store.code.index.pool import ParserPool
from store.code.index.progress import OnProgress, Progress
from store.code.index.ranks import update_ranks
from store.code.index.sources import Entry, Source, WorkTree
from store.code.index.writer import FileWriter
from store.errors import SidecarError
from store.project import Project

LOCK_SECONDS = 600.0
LOCK_POLL_SECONDS = 0.01
FEW_PATHS = 200
"""Beyond this many new paths, listing the whole tree is as quick as asking for each."""


class IndexBusyError(SidecarError):
    pass


class Refreshed(NamedTuple):
    files: int
    changed: int
    parsed: int
    """Changed files whose contents were new to the repository."""
    linked: int


class Indexer:
    def __init__(self, project: Project, source: Source | None = None, workers: int | None = None) -> None:
        self.project = project
        self.source = source or WorkTree(project)
        self._pool = ParserPool(workers)
        self._lock = FileLock(project.index_path + ".lock", thread_local=False)
        self._open: _Databases | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()
        self.source.close()
        self._disconnect()

    def refresh(
        self,
        paths: Collection[str] | None = None,
        progress: OnProgress | None = None,
        *,
        wait: float = LOCK_SECONDS,
    ) -> Refreshed:
        """Takes in all changes, or those at and below `paths`.

        Ranks and git history rest on the whole tree and take longer than an edit may, so only a whole refresh renews
        them. Until then a new symbol ranks last.
        """
        with self._exclusive(wait), _without_collection():
            try:
                return self._refresh(paths, progress)
            except (sqlite3.DatabaseError, LostContentsError) as error:
                if isinstance(error, sqlite3.Error) and not schema.is_damage(error):
                    raise
            self._discard()
            return self._refresh(None, progress)

    def warm_up(self) -> None:
        """Starts a parser for the commonest language now, so that the first edit does not wait for one."""
        files = self._open.writer().files.values() if self._open else ()
        counts = Counter(row.language for row in files if row.has_facts)
        self._pool.warm_up(max(counts, key=counts.__getitem__, default=""))

    def _refresh(self, paths: Collection[str] | None, progress: OnProgress | None) -> Refreshed:
        if os.path.exists(schema.damage_marker(self.project.index_path)):
            self._discard()
        opened = self._connect()
        connection, writer = opened.connection, opened.writer()
        whole = not read_meta(connection, "listed") or any(_reshapes_tree(path) for path in paths or ())
        entries, known = self._list(writer, None if whole else paths, connection)
        differing = {
            path: entry
            for path, entry in entries.items()
            if not (entry.stamp and (row := writer.files.get(path)) and row.stamp == entry.stamp)
        }
        if paths is None:
            differing |= {path: entries[path] for path in _due_for_retry(connection) if path in entries}
        removed = [path for path in known if path not in entries]
        refreshed = Refreshed(len(writer.files), 0, 0, 0)
        if differing or removed or read_meta(connection, "progress"):
            from store.code.index.update import Update  # With the resolver, which most refreshes never need.

            update = Update(self.project, connection, opened.library, writer, self.source, progress)
            update.run(differing, removed, self._pool)
            refreshed = Refreshed(len(writer.files), update.changed, update.parsed, update.linked)
        with connection:
            write_meta(connection, "listed", True)
        if paths is None:
            self._settle(opened, progress)
        return refreshed

    def _list(
        self, writer: FileWriter, paths: Collection[str] | None, connection: sqlite3.Connection
    ) -> tuple[dict[str, Entry], Collection[str]]:
        """What the source holds at these paths, and what the index does."""
        present = {path: entry for path in paths or () if path in writer.files and (entry := self.source.entry(path))}
        others = [path for path in paths or () if path not in present]
        if paths is None or len(others) > FEW_PATHS:
            listing = self.source.list()
            write_meta(connection, "partial", listing.partial)
            write_meta(connection, "warning", listing.warning)
            return listing.entries, writer.files.keys()
        if not others:
            return present, ()
        folders = tuple(f"{path}/" for path in others)
        return present | self.source.list(others).entries, [p for p in writer.files if f"{p}/".startswith(folders)]

    def _settle(self, opened: "_Databases", progress: OnProgress | None) -> None:
        with opened.connection as connection:
            if not read_meta(connection, "ranked"):
                if progress:
                    progress(Progress("ranking"))
                opened.library.forget_decoded()
                gc.collect()  # The resolver's memos hold cycles, and ranking needs their room.
                update_ranks(connection)
                write_meta(connection, "counts", connection.execute(schema.COUNTS).fetchone()[0])
                write_meta(connection, "ranked", True)
            history.update(connection, *self.source.revision)
            connection.execute("DELETE FROM superseded WHERE at < ?", (time.time() - KEEP_DAYS * DAY,))
        opened.library.prune()

    @contextmanager
    def _exclusive(self, wait: float) -> Iterator[None]:
        try:
            self.project.make_dirs()
            with self._lock.acquire(wait, LOCK_POLL_SECONDS):
                try:
                    yield
                except BaseException:
                    self._disconnect()  # Rolls back, and forgets the rows that were not committed.
                    raise
        except Timeout as error:
            raise IndexBusyError(f"Another process is indexing {self.project.root}. Try again shortly.") from error
        except (OSError, sqlite3.OperationalError) as error:
            raise SidecarError(
                f"Cannot write the index in {self.project.cache_dir}: {error}. Free some space, or set SIDECAR_HOME"
                " to a folder that can be written."
            ) from error

    def _connect(self) -> "_Databases":
        if self._open and self._open.identity != _identity(self.project):
            self._disconnect()
        self._open = self._open or _Databases(self.project)
        return self._open

    def _disconnect(self) -> None:
        if self._open:
            self._open.close()
            self._open = None

    def _discard(self) -> None:
        self._disconnect()
        remove_database(self.project.index_path)
        remove_database(self.project.facts_path)
        with suppress(FileNotFoundError):
            os.remove(schema.damage_marker(self.project.index_path))


class _Databases:
    def __init__(self, project: Project) -> None:
        self.library = Library(project)
        try:
            self.connection = open_cache(
                project.index_path, schema.INDEX_TABLES + history.SCHEMA, self.library.identity
            )
            with self.connection:
                write_meta(self.connection, "root", project.root)
        except BaseException:
            self.library.close()
            raise
        self.identity = _identity(project)
        self._writer: FileWriter | None = None
        self._data_version = 0

    def writer(self) -> FileWriter:
        """Its list of files is read again only when another process has written."""
        version = self.connection.execute("PRAGMA data_version").fetchone()[0]
        if self._writer is None or version != self._data_version:
            self._writer, self._data_version = FileWriter(self.connection, self.library), version
        return self._writer

    def close(self) -> None:
        self.connection.close()
        self.library.close()


def _identity(project: Project) -> tuple[int, int]:
    return file_identity(project.index_path), file_identity(project.facts_path)


def _due_for_retry(connection: sqlite3.Connection) -> list[str]:
    """Once a day, the files that killed their parser. A suspended or overloaded machine looks like a hang too."""
    now = time.time()
    if now - (read_meta(connection, "retried_at") or 0) < DAY:
        return []
    write_meta(connection, "retried_at", now)
    return [path for (path,) in connection.execute("SELECT path FROM files WHERE skipped = ?", (PARSER_FAILED,))]


def _reshapes_tree(path: str) -> bool:
    return not path or path.rpartition("/")[2] in IGNORE_FILES


@contextmanager
def _without_collection() -> Iterator[None]:
    """Indexing builds millions of small objects that stay alive, and the collector would keep walking them all."""
    thresholds = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
