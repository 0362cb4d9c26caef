"""Runs a full refresh in a process of its own, so that it slows no answer and gives its memory back."""

import os
import sys
import threading
from contextlib import closing
from functools import partial

from store.code.index.indexer import Indexer
from store.code.index.progress import CURRENT, Progress
from store.code.index.subprocesses import yield_cpu
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.project import Project


def main(root: str, repository: str, home: str, embedding_model: str = "") -> None:
    """Refreshes the index or, given a model, its vectors. Prints nothing but `CURRENT` and the message of a failure."""
    yield_cpu()
    threading.Thread(target=_end_with_parent, args=[_take_input()], daemon=True).start()
    project = Project(root, repository, home)
    try:
        if embedding_model:
            from store.code.search.vectors import build_vectors

            build_vectors(project, embedding_model)
        else:
            with Indexer(project) as indexer:
                indexer.refresh(progress=partial(_announce, project))
    except Exception as error:  # noqa: BLE001 - the server passes it on
        known = isinstance(error, SidecarError)
        message = str(error) if known else f"Indexing failed with {error!r}. Run `sidecar index` for the details."
        sys.stdout.buffer.write(message.encode(errors="replace"))


def _announce(project: Project, progress: Progress) -> None:
    """Tells the server when it may answer. Ranks from before the last changes will do, but having none will not."""
    if progress.stage == "ranking":
        with closing(open_index(project)) as reader:
            if reader.is_ranked():
                sys.stdout.buffer.write(CURRENT)
                sys.stdout.buffer.flush()


def _take_input() -> int:
    """Moves standard input to another descriptor. On Windows, NumPy does not load while a read of the first waits."""
    taken = os.dup(sys.stdin.fileno())
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    return taken


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)
