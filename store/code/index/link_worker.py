"""Runs as the process that resolves for `link_pool`. It writes no index: its rows go back to the lock's holder."""

import gc
import sqlite3
import sys
from functools import partial

from store.code.db.cache import BUSY_SECONDS
from store.code.db.facts_cache import FactsCache
from store.code.index.edges import EdgeFinder
from store.code.index.subprocesses import cap_memory, receive, send, yield_cpu
from store.code.index.writer import FileWriter
from store.code.resolution.preludes import kept_prelude
from store.project import Project


def main(root: str, repository: str, home: str) -> None:
    """Answers each list of paths with their rows, until the input ends."""
    yield_cpu()
    cap_memory()
    gc.disable()  # Nearly all that a resolver builds stays alive, and this process ends with its resolver.
    project = Project(root, repository, home)
    connection = sqlite3.connect(project.index_path, timeout=BUSY_SECONDS)
    writer = FileWriter(connection, FactsCache(project))
    finder = EdgeFinder(connection, writer, _ask_for_text, partial(kept_prelude, project.cache_dir))
    while True:
        send(sys.stdout.buffer, [tuple(finder.find(path)) for path in receive(sys.stdin.buffer)])


def _ask_for_text(path: str) -> str | None:
    send(sys.stdout.buffer, path)
    text: str | None = receive(sys.stdin.buffer)
    return text
