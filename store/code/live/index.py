"""Keeps an index following a work tree for as long as a server runs.

Full refreshes run in a child process. Single changes are taken in here: before an answer, and between answers, so
that hooks read a current index too.
"""

import os
import subprocess
import threading
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Any

from store.code.db import followed
from store.code.db.cache import file_identity
from store.code.db.removal import OPEN_FILES_STAY, is_removal_waiting
from store.code.db.schema import damage_marker
from store.code.index.indexer import IndexBusyError, Indexer, reshapes_tree
from store.code.index.progress import CURRENT, Progress, unpack_progress
from store.code.index.subprocesses import start_child, stop_child
from store.code.live.git_listing import GitListing
from store.code.live.watcher import Watcher
from store.code.query.reader import IndexReader, open_index
from store.errors import SidecarError
from store.project import Project
from store.settings import read_settings

if TYPE_CHECKING:
    from store.code.early.index import EarlyIndex
    from store.code.early.reader import EarlyReader

FIRST_WAIT_SECONDS = 4.0
"""How long an answer waits for an index, or works without one, before it says what it lacks."""
TICK_SECONDS = 0.25
RERANK_SECONDS = 60.0
"""After a change, ranks and history are renewed at most this often."""
FILES_PER_RERANK = 10_000
"""With more files than this the interval grows in proportion, as the work does."""
SWEEP_SECONDS = 600.0
"""Catches what a watcher cannot see, such as changes on a network drive."""


class _ClosableReader(IndexReader):
    """Reads the index, and may be closed by another thread. Its next query connects again."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, strict=True)
        self._querying = threading.Lock()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._querying:
            return super().rows(query, *values)

    def close(self) -> None:
        with self._querying:
            super().close()


class LiveIndex:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.problem = ""
        """Why the last full refresh failed, if it did."""
        self._reader = _ClosableReader(project) if OPEN_FILES_STAY else open_index(project, strict=True)
        self._identity = 0
        self._indexer = Indexer(project)
        self._watcher = Watcher(project)
        self._git = GitListing(project.root)
        self._is_large = False
        self._marked: set[str] = set()
        self._changed = False
        self._rerank_seconds = RERANK_SECONDS
        self._guard = threading.Lock()
        self._ready = threading.Event()
        self._closed = threading.Event()
        self._early: EarlyIndex | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._embedding: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._follow, name="index", daemon=True)

    def start(self) -> None:
        self._thread.start()
        if not self._has_been_whole():
            from store.code.early.index import EarlyIndex  # With the resolver, which the indexer need not wait for.

            self._early = EarlyIndex(self.project)
            self._early.start()
        if OPEN_FILES_STAY:
            threading.Thread(target=self._let_go_when_asked, name="letting go", daemon=True).start()

    def close(self) -> None:
        """Stops without waiting for work in hand. Every step is a transaction, and children end with their pipes."""
        self._closed.set()
        if child := self._child:
            child.kill()
        if embedding := self._embedding:
            stop_child(embedding)
        self._end_early(TICK_SECONDS)
        if self._guard.acquire(timeout=TICK_SECONDS):
            self._watcher.close()
            self._indexer.close()
            self._reader.close()
            self._guard.release()

    @property
    def progress(self) -> Progress | None:
        """Says how far indexing is, or gives None when answers are complete."""
        if self._ready.is_set() and not self._marked:
            return None
        return unpack_progress(self._reader.meta("progress")) or Progress("checking")

    def early(self) -> AbstractContextManager["EarlyReader | None"]:
        """Gives a reader that does without the index, for as long as a large project's first one is being made."""
        early = self._early
        if early is None or self._ready.is_set():
            return nullcontext()
        self._reopen_if_replaced()
        return early.reading(self._reader, FIRST_WAIT_SECONDS)

    def fresh(self, paths: Iterable[str] = ()) -> IndexReader:
        """Takes in what changed on disk, and checks these files whether or not the watcher saw them change."""
        if self._ready.wait(FIRST_WAIT_SECONDS):
            with self._guard:
                self._reopen_if_replaced()
                self._marked.update(self._differing(set(paths)))
                if not self._watcher.working or not self._identity or self._is_damaged():
                    self._marked.add("")
                self._take_in(FIRST_WAIT_SECONDS)
        self._reopen_if_replaced()
        return self._reader

    def _follow(self) -> None:
        self._refresh_fully()
        refreshed_at = time.monotonic()
        while not self._closed.wait(TICK_SECONDS):
            self._end_early(0)
            if time.monotonic() - refreshed_at > (self._rerank_seconds if self._changed else SWEEP_SECONDS):
                self._refresh_fully()
                refreshed_at = time.monotonic()
            with self._guard:
                try:
                    self._take_in(wait=0)
                except Exception as error:  # noqa: BLE001 - the marks stay, so the next answer meets it and reports it
                    self.problem = str(error)
                    failed = True
                else:
                    failed = False
            if failed:
                self._closed.wait(RERANK_SECONDS)

    def _has_been_whole(self) -> bool:
        with closing(open_index(self.project)) as reader:
            return reader.is_ranked()

    def _end_early(self, wait: float) -> None:
        if (early := self._early) and early.close(wait):
            self._early = None

    def _let_go_when_asked(self) -> None:
        """Closes the databases while someone waits to replace them. That may be any other thread, or our child."""
        while not self._closed.wait(TICK_SECONDS):
            if is_removal_waiting(self.project.cache_dir):
                self._reader.close()
                if self._guard.acquire(blocking=False):
                    self._indexer.disconnect()
                    self._guard.release()

    def _refresh_fully(self) -> None:
        self._changed = False
        try:
            child = self._child = start_child("store.code.live.background", *self.project)
            assert child.stdout
            said = b"" if self._closed.is_set() else child.stdout.read(len(CURRENT))
            if said == CURRENT:
                self._watch()
                self._ready.set()
            self.problem = "" if self._closed.is_set() else (said + child.stdout.read()).lstrip(CURRENT).decode()
            stop_child(child)
            self._watch()
            self._embed()
        except (OSError, SidecarError) as error:
            self.problem = str(error)
        finally:
            self._ready.set()

    def _watch(self) -> None:
        paths = self._paths()
        self._rerank_seconds = min(SWEEP_SECONDS, RERANK_SECONDS * max(1, len(paths) / FILES_PER_RERANK))
        self._is_large = len(paths) >= followed.LEAST_FILES
        with self._guard:
            if self._closed.is_set() or self.problem:
                return
            was_working = self._watcher.working
            self._marked |= self._watcher.watch(paths)
            if not was_working:
                # The child listed the tree before anything watched it, so what changed meanwhile is found by a look.
                self._marked.add("")
                self._take_in(wait=0)
                self._indexer.warm_up()

    def _embed(self) -> None:
        """Starts building the vectors, if a model is set.

        Nothing waits for the vectors: search uses them once they are there.
        """
        model = read_settings(self.project)[0].embedding_model
        if self._embedding and self._embedding.poll() is not None:
            stop_child(self._embedding)
            self._embedding = None
        if model and not (self._embedding or self.problem or self._closed.is_set()):
            self._embedding = start_child("store.code.live.background", *self.project, model)

    def _take_in(self, wait: float) -> None:
        if self._closed.is_set():
            return
        looked_at = time.time()
        self._marked |= self._watcher.changes()
        if self._watcher.working and self._git.has_changed():
            self._marked.add("")
        if self._marked:
            try:
                changed = self._indexer.refresh(self._marked, wait=wait).changed > 0
            except IndexBusyError:
                return
            self._changed |= changed
            may_have_new_folders = changed and self._watcher.working and any(map(reshapes_tree, self._marked))
            self._marked = self._watcher.watch(self._paths()) if may_have_new_folders else set()
            self.problem = ""
        if self._is_large and self._watcher.working and not self._marked:
            followed.mark_followed(self.project, looked_at)

    def _paths(self) -> list[str]:
        with closing(open_index(self.project)) as reader:
            return reader.paths()

    def _differing(self, paths: set[str]) -> list[str]:
        stamps = self._reader.stamps(paths)
        entries = {path: self._indexer.source.entry(path) for path in paths if ".." not in path.split("/")}
        return [
            path
            for path, entry in entries.items()
            if (entry and (not entry.stamp or entry.stamp != stamps.get(path))) or (not entry and path in stamps)
        ]

    def _is_damaged(self) -> bool:
        return os.path.exists(damage_marker(self.project.index_path))

    def _reopen_if_replaced(self) -> None:
        identity = file_identity(self.project.index_path)
        if identity != self._identity:
            self._identity = identity
            self._reader.close()
