"""A whole refresh in a process of its own, so that it slows no answer and gives its memory back."""

import os
import sys
import threading

from store.code.index.children import yield_cpu
from store.code.index.indexer import Indexer
from store.errors import SidecarError
from store.project import Project


def main(root: str, repository: str, home: str, embedding_model: str = "") -> None:
    """Refreshes the index or, given a model, its vectors. Prints nothing but the message of a failure."""
    yield_cpu()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    project = Project(root, repository, home)
    try:
        if embedding_model:
            from store.code.search.vectors import build_vectors

            build_vectors(project, embedding_model)
        else:
            with Indexer(project) as indexer:
                indexer.refresh()
    except Exception as error:  # noqa: BLE001 - the server passes it on
        known = isinstance(error, SidecarError)
        message = str(error) if known else f"Indexing failed with {error!r}. Run `sidecar index` for the details."
        sys.stdout.buffer.write(message.encode(errors="replace"))


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
