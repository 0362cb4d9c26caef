"""Brings an index up to date; nothing else does. It owns the lock, the connections and the recovery from damage."""

import gc
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from store.code.db import schema
from store.code.db.cache import read_meta, write_meta
from store.code.db.facts_cache import DAY, KEEP_DAYS, LostContentsError
from store.code.db.removal import remove_database
from store.code.index import history
from store.code.index.databases import Databases
from store.code.index.listing import IGNORE_FILES
from store.code.index.pool import ParserPool
from store.code.index.progress import OnProgress, Progress
from store.code.index.ranks import find_ranks, has_ranks, write_ranks
from store.code.index.sources import ListedFile, Listing, Source, WorkTree
from store.code.index.writer import FileWriter
from store.code.model.limits import PARSER_FAILED
from store.errors import SidecarError
from store.project import Project

LOCK_SECONDS = 600.0
LOCK_POLL_SECONDS = 0.01
SILENT_WAIT_SECONDS = 1.0
"""A server that takes in an edit holds the lock for less than this."""
FEW_PATHS = 200
"""Beyond this many new paths, listing the whole tree is as quick as asking for each."""


class IndexBusyError(SidecarError):
    pass


class RefreshCounts(NamedTuple):
    files: int
    changed: int
    parsed: int
    """Changed files whose contents were new to the repository."""
    linked: int


class Indexer:
    def __init__(
        self,
        project: Project,
        source: Source | None = None,
        workers: int | None = None,
        on_wait: Callable[[Project], None] | None = None,
    ) -> None:
        """`on_wait` is called once, if another process keeps this one waiting."""
        self._on_wait = on_wait
        self.project = project
        self.source = source or WorkTree(project)
        self._pool = ParserPool(workers)
        self._lock = FileLock(project.index_path + ".lock", thread_local=False)
        self._open: Databases | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()
        self.source.close()
        self.disconnect()

    def disconnect(self) -> None:
        """Closes the databases until the next refresh."""
        if self._open:
            self._open.close()
            self._open = None

    def refresh(
        self,
        paths: Collection[str] | None = None,
        progress: OnProgress | None = None,
        *,
        wait: float = LOCK_SECONDS,
        rerank: bool = True,
    ) -> RefreshCounts:
        """Takes in all changes, or those at and below `paths`.

        Ranks and git history rest on the whole tree and take longer than an edit may, so only a full refresh renews
        them, and without `rerank` it only finds an index's first ranks. Until then a new symbol ranks last. The lock is
        free while the whole tree is listed or ranked, which in a monorepo takes longer than an answer waits.
        """
        with self._naming_failures(), _without_collection():
            try:
                return self._refresh(paths, progress, wait, rerank)
            except (sqlite3.DatabaseError, LostContentsError) as error:
                if isinstance(error, sqlite3.Error) and not schema.is_damage(error):
                    raise
            with self._locked(wait):
                self._discard()
            return self._refresh(None, progress, wait, rerank)

    def refresh_history(self) -> None:
        """Takes in the commits since the last full refresh, and nothing else."""
        with self._naming_failures(), self._locked(LOCK_SECONDS), self._connect().connection as connection:
            history.update(connection, *self.source.revision)

    def warm_up(self) -> None:
        """Starts a parser for the commonest language now, so that the first edit does not wait for one."""
        files = self._open.writer().files.values() if self._open else ()
        counts = Counter(row.language for row in files if row.has_facts)
        self._pool.warm_up(max(counts, key=counts.__getitem__, default=""))

    def _refresh(
        self, paths: Collection[str] | None, progress: OnProgress | None, wait: float, rerank: bool
    ) -> RefreshCounts:
        with self._locked(wait):
            databases = self._connect()
            writer = databases.writer()
            if paths is not None and read_meta(databases.connection, "listed") and (some := self._list(writer, paths)):
                return self._update(databases, *some, progress)
        listing = self.source.list()
        with self._locked(wait):
            databases = self._connect()
            write_meta(databases.connection, "partial", listing.partial)
            write_meta(databases.connection, "warning", listing.warning)
            entries = self._caught_up(listing, writer, databases.writer())
            again = _due_for_retry(databases.connection) if paths is None else ()
            refreshed = self._update(databases, entries, databases.writer().files.keys(), progress, again)
        if paths is None:
            self._settle(databases, progress, wait, rerank)
        return self._refresh(paths, progress, wait, rerank) if databases.is_replaced else refreshed

    def _list(self, writer: FileWriter, paths: Collection[str]) -> tuple[dict[str, ListedFile], Collection[str]] | None:
        """Returns what the source holds at these paths, and what the index does.

        It gives None if that takes listing the whole tree.
        """
        present = {path: entry for path in paths if path in writer.files and (entry := self.source.entry(path))}
        others = [path for path in paths if path not in present]
        if len(others) > FEW_PATHS or any(map(reshapes_tree, paths)):
            return None
        if not others:
            return present, ()
        folders = tuple(f"{path}/" for path in others)
        return present | self.source.list(others).entries, [p for p in writer.files if f"{p}/".startswith(folders)]

    def _caught_up(self, listing: Listing, before: FileWriter, after: FileWriter) -> dict[str, ListedFile]:
        """Brings a listing up to date.

        The listing may be older than what another process has seen meanwhile, so those files get a new look.

        So do new ones: a process that found one gone had no row to remove, and left no trace.
        """
        touched = set() if after is before else {path for path, _ in before.files.items() ^ after.files.items()}
        if any(map(reshapes_tree, touched)):
            return self.source.list().entries
        if after.files:
            touched |= listing.entries.keys() - after.files.keys()
        if not touched:
            return listing.entries
        looked_at = {path: entry for path in touched if (entry := self.source.entry(path))}
        kept = {path: entry for path, entry in listing.entries.items() if path not in touched}
        return kept | {
            path: entry for path, entry in looked_at.items() if path in after.files or path in listing.entries
        }

    def _update(
        self,
        databases: Databases,
        entries: dict[str, ListedFile],
        known: Collection[str],
        progress: OnProgress | None,
        again: Collection[str] = (),
    ) -> RefreshCounts:
        """Updates the index from these entries, and removes the `known` files that have none.

        Those in `again` are read whatever their stamps.
        """
        connection, writer = databases.connection, databases.writer()
        differing = {
            path: entry
            for path, entry in entries.items()
            if not (entry.stamp and (row := writer.files.get(path)) and row.stamp == entry.stamp) or path in again
        }
        removed = [path for path in known if path not in entries]
        refreshed = RefreshCounts(len(writer.files), 0, 0, 0)
        if differing or removed or read_meta(connection, "progress"):
            from store.code.index.update import Update  # With the resolver, which most refreshes never need.

            update = Update(self.project, connection, databases.facts_cache, writer, self.source, progress)
            update.run(differing, removed, self._pool)
            refreshed = RefreshCounts(len(writer.files), update.changed, update.parsed, update.linked)
        with connection:
            write_meta(connection, "listed", True)
        return refreshed

    def _settle(self, databases: Databases, progress: OnProgress | None, wait: float, rerank: bool) -> None:
        connection, version, ranks = databases.connection, databases.version, None
        if not read_meta(connection, "ranked") and (rerank or not has_ranks(connection)):
            if progress:
                progress(Progress("ranking"))
            databases.facts_cache.forget_decoded()
            gc.collect()  # The resolver's memos hold cycles, and ranking needs their room.
            ranks = find_ranks(connection)
        with self._locked(wait):
            if databases.is_replaced:
                return
            with connection:
                if ranks:
                    write_meta(connection, "ranked", databases.version == version)
                    write_ranks(connection, ranks)
                history.update(connection, *self.source.revision)
                connection.execute("DELETE FROM superseded WHERE at < ?", (time.time() - KEEP_DAYS * DAY,))
            databases.facts_cache.prune()

    @contextmanager
    def _locked(self, wait: float) -> Iterator[None]:
        self.project.make_dirs()
        with self._acquired(wait):
            try:
                yield
            except BaseException:
                self.disconnect()  # Rolls back, and forgets the rows that were not committed.
                raise

    def _acquired(self, wait: float) -> AbstractContextManager[object]:
        if (on_wait := self._on_wait) and wait > SILENT_WAIT_SECONDS:
            with suppress(Timeout):
                return self._lock.acquire(SILENT_WAIT_SECONDS, LOCK_POLL_SECONDS)
            self._on_wait = None
            on_wait(self.project)
        return self._lock.acquire(wait, LOCK_POLL_SECONDS)

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise IndexBusyError(f"Another process is indexing {self.project.root}. Try again shortly.") from error
        except (OSError, sqlite3.OperationalError) as error:
            raise SidecarError(
                f"Cannot write the index in {self.project.cache_dir}: {error}. Free some space, or set SIDECAR_HOME"
                " to a folder that can be written."
            ) from error

    def _connect(self) -> Databases:
        if os.path.exists(schema.damage_marker(self.project.index_path)):
            self._discard()
        if self._open and self._open.is_replaced:
            self.disconnect()
        self._open = self._open or Databases(self.project)
        return self._open

    def _discard(self) -> None:
        self.disconnect()
        remove_database(self.project.index_path)
        remove_database(self.project.facts_path)
        with suppress(FileNotFoundError):
            os.remove(schema.damage_marker(self.project.index_path))


def _due_for_retry(connection: sqlite3.Connection) -> set[str]:
    """Returns, once a day, the files that killed their parser.

    A suspended or overloaded machine looks like a hang too.
    """
    now = time.time()
    if now - (read_meta(connection, "retried_at") or 0) < DAY:
        return set()
    write_meta(connection, "retried_at", now)
    return {path for (path,) in connection.execute("SELECT path FROM files WHERE skipped = ?", (PARSER_FAILED,))}


def reshapes_tree(path: str) -> bool:
    return not path or path.rpartition("/")[2] in IGNORE_FILES


@contextmanager
def _without_collection() -> Iterator[None]:
    """Holds off the garbage collector.

    Indexing builds millions of small objects that stay alive, and the collector would keep walking them all.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
