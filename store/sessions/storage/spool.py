"""Holds the entries that the database could not take, until the next writer. Each is a file, so no lock is needed."""

import json
import os
import time
from contextlib import suppress

from store.project import PRIVATE, Project
from store.sessions.storage.entries import EntryRow

SUFFIX = ".json"
_COLUMNS = {"session_id", "agent_id", "events", "at", "origin", "client", "root", "fingerprint", "installation"}


def spool_dir(project: Project) -> str:
    return os.path.join(project.state_dir, "spool")


def put(project: Project, row: EntryRow) -> None:
    project.make_dirs()
    os.makedirs(spool_dir(project), PRIVATE, exist_ok=True)
    stem = os.path.join(spool_dir(project), f"{time.time_ns():020}-{os.urandom(4).hex()}")
    try:
        with open(stem, "w", encoding="ascii") as file:
            json.dump(row, file)
        os.replace(stem, stem + SUFFIX)
    except OSError:
        remove(stem)
        raise


def waiting(project: Project) -> list[tuple[str, EntryRow]]:
    """Returns each spooled file with its row, the oldest first."""
    try:
        names = sorted(os.listdir(spool_dir(project)))
    except OSError:
        return []
    paths = (os.path.join(spool_dir(project), name) for name in names if name.endswith(SUFFIX))
    return [(path, row) for path in paths if (row := _read(path))]


def remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)


def _read(path: str) -> EntryRow | None:
    """Returns a file's row, or None if another writer has just drained it or a power cut left it empty."""
    try:
        with open(path, "rb") as file:
            row = json.load(file)
    except (OSError, ValueError):
        return None
    return row if isinstance(row, dict) and row.keys() >= _COLUMNS else None
