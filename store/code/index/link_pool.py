"""Spreads the resolving of many files over worker processes, which read what the index has committed."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from queue import Queue

from store.code.index.edges import FILES_PER_RESOLVER, FileEdges
from store.code.index.subprocesses import receive, send, start_child, stop_child
from store.project import Project

FILES_PER_WORKER = 400
"""A worker starts by reading the code that everything uses. For fewer files than this, it does not earn that back."""
MOST_SHARE = 0.25
"""One process resolves no more than this share of the files. Otherwise each ends up holding most of the project."""
MAX_WORKERS = 8
BATCH_FILES = 25
WAITING_BATCHES = 16


def workers_for(files: int, cores: int) -> int:
    """Says how many workers to start: 0 where the indexing process is better off alone."""
    count = min(cores, MAX_WORKERS, files // FILES_PER_WORKER)
    return count if count > 1 else 0


class LinkPool:
    """Resolves one list of files in workers.

    Neighbours use the same code, so each worker takes a stretch of the list.
    """

    def __init__(self, project: Project, read: Callable[[str], str | None], paths: list[str], workers: int) -> None:
        self._project = project
        self._read = read
        batches = [paths[start : start + BATCH_FILES] for start in range(0, len(paths), BATCH_FILES)]
        files_each = min(FILES_PER_RESOLVER, max(FILES_PER_WORKER, MOST_SHARE * len(paths)))
        self._batches_each = ceil(files_each / BATCH_FILES)
        ends = [len(batches) * number // workers for number in range(workers + 1)]
        self._stretches = [deque(batches[ends[number] : ends[number + 1]]) for number in range(workers)]
        self._guard = threading.Lock()
        self._found: Queue[list[FileEdges] | None] = Queue(WAITING_BATCHES)

    def find(self) -> Iterator[FileEdges]:
        """Yields the files' rows in any order.

        It leaves out the files that a worker died on, and all the rest once no worker is left.
        """
        with ThreadPoolExecutor(len(self._stretches)) as threads:
            running = [threads.submit(self._work, stretch) for stretch in self._stretches]
            unfinished = len(running)
            try:
                while unfinished:
                    batch = self._found.get()
                    unfinished -= batch is None
                    yield from batch or ()
            finally:
                with self._guard:
                    for stretch in self._stretches:
                        stretch.clear()
                while unfinished:
                    unfinished -= self._found.get() is None
        for future in running:
            future.result()

    def _work(self, stretch: deque[list[str]]) -> None:
        try:
            while any(self._stretches):
                self._feed(stretch)
        except (OSError, EOFError):
            pass  # Whatever it was, the indexing process meets it again on the files that are left, and names it.
        finally:
            self._found.put(None)

    def _feed(self, stretch: deque[list[str]]) -> None:
        """Runs one process, for its share of the files. Ending it frees their memory at once."""
        child = start_child("store.code.index.link_worker", *self._project)
        assert child.stdin and child.stdout
        try:
            for done, batch in enumerate(iter(lambda: self._next_batch(stretch), []), 1):
                send(child.stdin, batch)
                while isinstance(reply := receive(child.stdout), str):  # It asks for the text of a manifest.
                    with self._guard:
                        text = self._read(reply)
                    send(child.stdin, text)
                self._found.put(list(map(FileEdges._make, reply)))
                if done >= self._batches_each and sum(map(len, self._stretches)) * BATCH_FILES >= FILES_PER_WORKER:
                    return
        finally:
            stop_child(child)

    def _next_batch(self, stretch: deque[list[str]]) -> list[str]:
        """Takes a worker's next batch. A worker that is done takes over the far half of the longest stretch."""
        with self._guard:
            if not stretch:
                longest = max(self._stretches, key=len)
                stretch.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
            return stretch.popleft() if stretch else []
