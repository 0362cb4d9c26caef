"""Deletes a cache database. Windows refuses while a process has it open, so servers are asked to let go of it."""

import os
import sys
import time
from contextlib import suppress

from store.errors import SidecarError

OPEN_FILES_STAY = sys.platform == "win32"
"""Whether the system refuses to delete a file that is open."""
SHARING_VIOLATION = 32
"""Windows' code for a file that is open elsewhere."""
PATIENCE_SECONDS = 6.0
"""A server whose answer waits for the indexing lock lets go only after that wait."""
RETRY_SECONDS = 0.05


class DatabaseInUseError(SidecarError):
    pass


def remove_database(path: str) -> None:
    request, deadline = _request_path(os.path.dirname(path)), time.monotonic() + PATIENCE_SECONDS
    try:
        while not _removed(path):
            if time.monotonic() > deadline:
                raise DatabaseInUseError(
                    f"{path} has to be rebuilt, but another program has it open. End the other sessions in this"
                    " repository, and try again."
                )
            with open(request, "wb") as file:
                file.write(b"\n")
            time.sleep(RETRY_SECONDS)
    finally:
        with suppress(OSError):
            os.remove(request)


def is_removal_waiting(folder: str) -> bool:
    """Tells whether a process waits to delete a database in this folder. A request that a crash left behind expires."""
    try:
        return abs(time.time() - os.path.getmtime(_request_path(folder))) < PATIENCE_SECONDS
    except OSError:
        return False


def _removed(path: str) -> bool:
    try:
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                os.remove(path + suffix)
    except PermissionError as error:
        if getattr(error, "winerror", None) != SHARING_VIOLATION:
            raise
        return False
    return True


def _request_path(folder: str) -> str:
    return os.path.join(folder, "removal-waiting")
