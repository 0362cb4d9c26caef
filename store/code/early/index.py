"""Stands in for a server's index until the first one is whole."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from store.code.early.catalogue import Catalogue, source_bytes
from store.code.early.overlay import Overlay
from store.code.early.reader import EarlyReader
from store.code.index.pool import ParserPool
from store.code.query.reader import IndexReader
from store.errors import SidecarError
from store.project import Project

LEAST_BYTES = 1_000_000
"""With less source than this, the whole index is there about as soon as an early answer, and has ranks too."""
CATALOGUE_SECONDS = 20.0
"""How long an answer waits for the catalogue. Without that it could say nothing at all."""
_FAILURES = (OSError, sqlite3.Error, SidecarError)
"""The indexer meets these too, and it is the one that reports them."""


class EarlyIndex:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._pool = ParserPool(is_urgent=True)
        self._catalogue: Catalogue | None = None
        self._catalogued_at = 0.0
        self._prepared = threading.Event()
        self._guard = threading.Lock()

    def start(self) -> None:
        threading.Thread(target=self._prepare, name="catalogue", daemon=True).start()

    def close(self, wait: float) -> bool:
        """Frees the catalogue and the parsers. It returns False if they stay in use for longer than `wait`."""
        if not (self._prepared.wait(wait) and self._guard.acquire(timeout=wait)):
            return False
        self._catalogue = None
        self._pool.close()
        self._guard.release()
        return True

    @contextmanager
    def reading(self, shared: IndexReader, seconds: float) -> Iterator[EarlyReader | None]:
        """Gives a reader of the work tree as it is now, or None if the project is too small to need one."""
        asked_at, reader = time.monotonic(), None
        with ExitStack() as stack:
            if self._prepared.wait(CATALOGUE_SECONDS) and stack.enter_context(self._guard) and self._catalogue:
                with suppress(*_FAILURES):
                    if self._catalogued_at < asked_at:
                        self._catalogue.update(self._catalogue.source.list())
                    overlay = stack.enter_context(closing(Overlay(self._project, self._catalogue, self._pool)))
                    reader = EarlyReader(overlay, shared, seconds)
            yield reader

    def _prepare(self) -> None:
        try:
            with suppress(*_FAILURES):
                catalogue = Catalogue(self._project)
                listing = catalogue.source.list()
                sizes = source_bytes(listing)
                if sizes.total() >= LEAST_BYTES:
                    commonest = max(sizes, key=sizes.__getitem__, default="")
                    warming = threading.Thread(target=self._warm_up, args=[commonest])
                    warming.start()
                    catalogue.update(listing)
                    warming.join()
                    self._catalogue, self._catalogued_at = catalogue, time.monotonic()
        finally:
            self._prepared.set()

    def _warm_up(self, language: str) -> None:
        with suppress(*_FAILURES):
            self._pool.warm_up(language)
