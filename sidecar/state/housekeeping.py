"""Erases what is kept outside any journal: the log, the pins from sessions to projects, and left-over indexes."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sidecar.state.logs import log_path
from sidecar.state.pins import pin_path
from store.memory.expiry import DAY, sweep
from store.project import Project

PIN_DAYS = 30
"""A session that outlives its pin is pinned again where it then is."""


def tidy_daily(home: str) -> None:
    now = time.time()
    if sweep(home, now):
        from store.code.index.orphans import remove_orphans  # Needed once a day.

        remove_orphans(home, now)
        _remove_pins(home, lambda pin: pin.stat().st_mtime < now - PIN_DAYS * DAY)


def unpin_session(home: str, session_id: str) -> None:
    with suppress(OSError):
        os.remove(pin_path(home, session_id))


def unpin_project(project: Project) -> None:
    paths = {os.fsencode(path) for path in (project.repository, *project.former_paths)}
    _remove_pins(project.home, lambda pin: not paths.isdisjoint(pin.read_bytes().split(b"\0")[1:2]))


def clear_log(home: str) -> None:
    """Empties the log, since an error can quote anything. The files stay, as a server may hold them open."""
    log = Path(log_path(home))
    for path in log.parent.glob(f"{log.name}*"):
        with suppress(OSError):
            os.truncate(path, 0)


def _remove_pins(home: str, is_unwanted: Callable[[Path], bool]) -> None:
    for pin in Path(pin_path(home, "")).parent.glob("*"):
        with suppress(OSError):
            if is_unwanted(pin):
                pin.unlink()
