"""Removes the indexes of work trees that no longer exist, even where their repository is never opened again."""

import glob
import os
import sqlite3
from contextlib import closing, suppress

from store.code.db.cache import read_meta
from store.code.db.connection import READER_BUSY_SECONDS
from store.code.db.facts_cache import DAY, KEEP_DAYS
from store.code.db.removal import DatabaseInUseError, remove_database
from store.project import PROJECTS, Project, StoredProject


def remove_orphans(home: str, now: float) -> None:
    """Removes those that have not been written for a week. A folder may also be moved or unmounted for a while."""
    with suppress(OSError):
        for name in os.listdir(os.path.join(home, PROJECTS)):
            with suppress(OSError, DatabaseInUseError):
                _remove_from(StoredProject("", name, home), now - KEEP_DAYS * DAY)


def _remove_from(project: Project, before: float) -> None:
    indexes = glob.glob(os.path.join(glob.escape(project.cache_dir), "index-*.db"))
    orphans = [path for path in indexes if os.path.getmtime(path) < before and _is_rootless(path)]
    for path in orphans:
        remove_database(path)
        for beside in glob.glob(glob.escape(path) + ".*"):
            os.remove(beside)
    if orphans == indexes and os.path.getmtime(project.facts_path) < before:
        remove_database(project.facts_path)


def _is_rootless(index_path: str) -> bool:
    try:
        with closing(sqlite3.connect(index_path, timeout=READER_BUSY_SECONDS)) as index:
            return not os.path.isdir(read_meta(index, "root") or os.curdir)
    except sqlite3.DatabaseError:
        return False
