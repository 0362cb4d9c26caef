"""Repairs a damaged journal: sets it aside, carries over every row that can still be read, and tells the user."""

import glob
import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress

from filelock import FileLock

from store.project import Project
from store.sessions.storage import spool
from store.sessions.storage.database import (
    BUSY_TIMEOUT_SECONDS,
    UNAVAILABLE,
    NewerJournalError,
    connect,
    is_damage,
    open_file,
    replacement_path,
)
from store.sessions.storage.rescue import carry_over, copy_with_log

DAMAGED = ".damaged-"
LOST = "-lost-"
"""In the name of a set-aside copy, this comes before the number of entries that were not rescued, if that is known."""


def repair(project: Project) -> None:
    """Replaces a damaged journal with what can be read of it, and leaves a sound one alone.

    Raises `TimeoutError` while another process is repairing it.
    """
    path, rescued = project.journal_path, replacement_path(project)
    scratch = os.path.join(project.cache_dir, "rescue")
    with FileLock(path + ".lock", timeout=BUSY_TIMEOUT_SECONDS):
        if _is_sound(path):
            return
        _remove(rescued, rescued + "-wal", rescued + "-shm")
        os.makedirs(scratch, exist_ok=True)
        try:
            with closing(open_file(rescued)) as target:
                lost = carry_over(path, target, scratch)
            _replace(path, rescued, lost)
        finally:
            _remove(rescued)
            shutil.rmtree(scratch, ignore_errors=True)


def damaged_copies(project: Project) -> list[str]:
    return sorted(glob.glob(glob.escape(project.journal_path + DAMAGED) + "*"))


def journal_problems(project: Project) -> list[str]:
    """Returns what the user should know about the journal, each with its remedy, and repairs damage that it finds."""
    problems = []
    if os.path.exists(project.journal_path):
        try:
            if not _is_sound(project.journal_path):
                repair(project)
            with closing(connect(project)) as connection, connection:
                connection.execute("BEGIN IMMEDIATE")
        except NewerJournalError as error:
            problems.append(str(error))
        except UNAVAILABLE as error:
            problems.append(
                f"The journal {project.journal_path} cannot be written ({error}); {len(spool.waiting(project))} "
                "entries wait in its spool. Free some space, mend its permissions, or end the process that locks it."
            )
    return problems + [_notice(copy) for copy in damaged_copies(project) if not copy.endswith(("-wal", "-shm"))]


def _notice(copy: str) -> str:
    lost = os.path.basename(copy).partition(LOST)[2]
    start = f"A damaged journal was set aside as {copy}, and recording goes on."
    if lost == "0":
        return f"{start} Every entry and note was rescued, so you can delete that file to clear this notice."
    loss = f"{lost} of its entries could not be read" if lost else "Some entries or notes may be missing"
    return (
        f"{start} {loss}; the rest were rescued. Keep that file if you want to try `sqlite3 FILE .recover`; "
        "moving it to another folder clears this notice."
    )


def _is_sound(path: str) -> bool:
    try:
        with closing(open_file(path)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def _replace(path: str, rescued: str, lost: int | None) -> None:
    """Sets a copy of the damaged journal aside, and puts the rescued one in its place."""
    name = f"{path}{DAMAGED}{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"
    aside = copy_with_log(path, name if lost is None else f"{name}{LOST}{lost}")
    try:
        _remove(path + "-wal", path + "-shm")
        os.replace(rescued, path)
    except OSError:
        # Windows refuses while a server has the journal open, and every hook until then would leave another copy.
        if os.path.exists(path + "-wal") or not os.path.exists(aside + "-wal"):
            _remove(aside, aside + "-wal")
        raise


def _remove(*paths: str) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.remove(path)
