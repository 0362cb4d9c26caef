"""Brings stored state in line with a move: the roots in the journal, the notes' places, and the name of the index."""

import glob
import os
import shutil
import time
from contextlib import closing, suppress

from store.project import StoredProject, path_key
from store.sessions.storage import operations, spool
from store.sessions.storage.entries import storable
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.storage.operations import Operation
from store.settings import FILE_NAME as SETTINGS_FILE
from store.sqlite import sqlite3

SECONDS = 1.0
"""The time for one go. The rest of a very large journal waits for the next hook."""
BATCH_ROWS = 2000
_UNDER = "instr(root || :sep, {} || :sep) = 1"


def carry(stored: StoredProject, moves: list[list[str]]) -> list[list[str]]:
    """Applies the moves in order, and returns those that are left. A move can be applied again after a crash."""
    deadline = time.monotonic() + SECONDS
    for done, (old, new) in enumerate(moves):
        _rename_index(stored, old, new)
        try:
            if os.path.exists(stored.journal_path) or spool.waiting(stored):
                with Journal(stored) as journal:
                    journal.run(operations.drain_spool(stored))
                    if not journal.run(_reroot(old, new, deadline)):
                        return moves[done:]
        except JournalError:
            return moves[done:]
    return []


def duplicate(source: StoredProject, target: StoredProject) -> None:
    """Copies the journal and the settings, for a second checkout with as good a claim to them as their holder."""
    target.make_dirs()
    with suppress(FileNotFoundError):
        shutil.copy(os.path.join(source.state_dir, SETTINGS_FILE), target.state_dir)
    if os.path.exists(source.journal_path):
        draft = os.path.join(target.cache_dir, "journal.db")
        with Journal(source) as journal, closing(sqlite3.connect(draft)) as copy:
            journal.connection.backup(copy)
        os.replace(draft, target.journal_path)
    for _, row in spool.waiting(source):
        spool.put(target, row)


def moved(path: str, old: str, new: str) -> str:
    """Returns where a path is after a folder's move, which is where it was unless that folder holds it."""
    return new + path[len(old) :] if f"{path}{os.sep}".startswith(f"{old}{os.sep}") else path


def _reroot(old: str, new: str, deadline: float) -> Operation[bool]:
    """Rewrites the roots at or below `old`, and returns whether there was time for all."""
    values = {"old": storable(old), "new": storable(new), "sep": os.sep}
    stale = _UNDER.format(":old")
    if moved(new, old, "") != new:  # It went into a folder of its own name, so the new roots are below the old too.
        stale += f" AND NOT {_UNDER.format(':new')}"
    keys = {"old": f'"{path_key(old)}"', "new": f'"{path_key(new)}"'}
    yield "UPDATE notes SET places = replace(places, :old, :new) WHERE NOT instr(places, :new)", keys
    for table in ("sessions", "calls", "entries"):
        batch = f"SELECT rowid FROM {table} WHERE {stale} ORDER BY rowid DESC LIMIT {BATCH_ROWS}"
        update = f"UPDATE {table} SET root = :new || substr(root, length(:old) + 1) WHERE rowid IN ({batch})"
        while len((yield update, values)) == BATCH_ROWS:
            if time.monotonic() > deadline:
                return False
    return True


def _rename_index(stored: StoredProject, old: str, new: str) -> None:
    before, after = (stored._replace(root=root).index_path for root in (old, new))
    if not os.path.exists(after):
        with suppress(OSError):  # It is only a cache. The database goes last, so that it is never without its log.
            for path in sorted(glob.glob(glob.escape(before) + "*"), reverse=True):
                os.rename(path, after + path[len(before) :])
