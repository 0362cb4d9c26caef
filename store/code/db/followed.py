"""Lets a server tell hooks that a large index is current, which spares them a look at every file."""

import os
import time
from contextlib import suppress

from store.project import Project

LEAST_FILES = 10_000
"""With fewer files, a hook's own look takes a few hundredths of a second, and is surer than a watcher."""
TRUSTED_SECONDS = 1.0


def mark_followed(project: Project, at: float) -> None:
    """Notes that all changes up to this time are in the index."""
    with suppress(OSError), open(_marker(project), "ab"):
        os.utime(_marker(project), (at, at))


def is_followed(project: Project) -> bool:
    """Says whether the index had all changes a moment ago. A server that is busy, or gone, soon lets that lapse."""
    try:
        return 0 <= time.time() - os.path.getmtime(_marker(project)) < TRUSTED_SECONDS
    except OSError:
        return False


def _marker(project: Project) -> str:
    return project.index_path + ".followed"
