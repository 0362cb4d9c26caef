"""Runs as the process that resolves for `link_pool`. It writes nothing: its rows go back to the lock's holder."""

import gc
import sqlite3
import sys

from store.code.db.cache import BUSY_SECONDS
from store.code.db.facts_cache import FactsCache
from store.code.index.edges import EdgeFinder
from store.code.index.subprocesses import cap_memory, receive, send, yield_cpu
from store.code.index.writer import FileWriter
from store.project import Project


def main(root: str, repository: str, home: str) -> None:
    """Answers each list of paths with their rows, until the input ends."""
    yield_cpu()
    cap_memory()
    gc.disable()  # Nearly all that a resolver builds stays alive, and this process ends with its resolver.
    project = Project(root, repository, home)
    connection = sqlite3.connect(project.index_path, timeout=BUSY_SECONDS)
    finder = EdgeFinder(connection, FileWriter(connection, FactsCache(project)), _ask_for_text)
    while True:
        send(sys.stdout.buffer, [tuple(finder.find(path)) for path in receive(sys.stdin.buffer)])


def _ask_for_text(path: str) -> str | None:
    send(sys.stdout.buffer, path)
    text: str | None = receive(sys.stdin.buffer)
    return text
