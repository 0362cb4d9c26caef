"""Spreads parsing over worker processes, and replaces one that dies at the cost of the file it was on."""

import os
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Literal, NamedTuple

from store.code.db.contents import Contents
from store.code.index.memory_watch import memory_watched
from store.code.index.subprocesses import receive, send, start_child, stop_child
from store.code.model import limits
from store.errors import SidecarError

BATCH_BYTES = 400_000
BATCH_FILES = 100
MAX_WORKERS = 16
URGENT_BATCH_BYTES = 40_000
URGENT_WORKERS = 4


class ParseTask(NamedTuple):
    path: str
    language: str
    data: bytes
    wanted: Literal["facts", "words", "names"] = "facts"
    """`words` leaves the facts out. So does `names`, which gives as words only the names that the file may define."""
    words: bytes = b""
    """The file's words, if they are known already."""


Parsed = list[tuple[str, Contents | None]]


class ParserPool:
    """Parses files in workers. An urgent pool serves a waiting answer: its workers go ahead of an indexer's."""

    def __init__(self, workers: int | None = None, *, is_urgent: bool = False) -> None:
        self.size = workers or min(URGENT_WORKERS if is_urgent else MAX_WORKERS, _usable_cores())
        self._is_urgent = is_urgent
        self._idle: deque[_Worker] = deque()

    def parse(self, jobs: Iterable[ParseTask], *, has_more: bool = False) -> Iterator[tuple[str, Contents | None]]:
        """Yields each job's path and contents, or None if it killed its worker.

        Jobs are drawn as fast as they are done. If the caller `has_more`, the workers stay for that.
        """
        with ThreadPoolExecutor(self.size) as threads:
            running: set[Future[Parsed]] = set()
            batches = 0
            for batch in _batches(jobs, URGENT_BATCH_BYTES if self._is_urgent else BATCH_BYTES):
                batches += 1
                running.add(threads.submit(self._run, batch))
                if len(running) > 2 * self.size:
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    for future in done:
                        yield from future.result()
            for future in running:
                yield from future.result()
        if batches > 1 and not has_more:
            self.close()  # A worker keeps the memory of its largest file. One that only parsed an edit stays warm.

    def warm_up(self, language: str) -> None:
        self._run([ParseTask("", language, b"")])

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def _run(self, batch: list[ParseTask]) -> Parsed:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = _Worker(self._is_urgent)
        try:
            return worker.parse(batch)
        finally:
            self._idle.append(worker)


class _Worker:
    def __init__(self, is_urgent: bool) -> None:
        self._arguments = str(limits.MAX_PARSE_SECONDS), "urgent" * is_urgent
        self._child: subprocess.Popen[bytes] | None = None

    def parse(self, batch: list[ParseTask]) -> Parsed:
        replies = self._ask(batch) or map(self._alone, batch)
        return list(zip((job.path for job in batch), replies, strict=True))

    def stop(self) -> None:
        if self._child:
            stop_child(self._child)
            self._child = None

    def _alone(self, job: ParseTask) -> Contents | None:
        """Parses one file by itself.

        A file is blamed only if it kills a worker by itself, and one that can run at all.
        """
        if self._child is None and not self._ask([ParseTask("", "", b"")]):
            raise SidecarError("The parser process does not start. Reinstall session-sidecar.")
        return next(iter(self._ask([job])), None)

    def _ask(self, jobs: list[ParseTask]) -> list[Contents]:
        """Sends jobs to the worker and returns their contents, or nothing if it dies."""
        child = self._child = self._child or start_child("store.code.index.worker", *self._arguments)
        assert child.stdin and child.stdout
        try:
            send(child.stdin, [job[1:] for job in jobs])
            with memory_watched(child):
                return list(map(Contents._make, receive(child.stdout)))
        except (OSError, EOFError):
            self.stop()
            return []


def _batches(jobs: Iterable[ParseTask], most_bytes: int) -> Iterator[list[ParseTask]]:
    batch: list[ParseTask] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += len(job.data)
        if size >= most_bytes or len(batch) >= BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
