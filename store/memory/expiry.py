"""Drops the sessions that have been idle for longer than the retention time, with what was learned from them."""

import json
import os
from contextlib import suppress

from store.memory import rows
from store.project import PROJECTS, Project, StoredProject
from store.sessions.schema import SESSION_TABLES
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.storage.operations import Operation
from store.settings import read_settings

DAY = 24 * 3600
SWEEP_MARK = "swept"


def expire(journal: Journal, retention_days: int, now: float) -> int:
    """Drops a project's idle sessions and returns how many went. A journal that cannot be written now is left alone."""
    if retention_days:
        with suppress(JournalError):
            if dropped := journal.run(_expire(now - retention_days * DAY)):
                from store.memory.recall.cache import erase_sessions  # Most starts of a session drop nothing.

                with suppress(OSError):
                    erase_sessions(journal.project, dropped)
                with suppress(OSError):
                    drop_report(journal.project)
            return len(dropped)
    return 0


def report_path(project: Project) -> str:
    """Returns where `sidecar report` writes by default. The report quotes a session, so it goes whenever one does."""
    return os.path.join(project.cache_dir, "report.html")


def drop_report(project: Project) -> None:
    with suppress(FileNotFoundError):
        os.remove(report_path(project))


def sweep(home: str, now: float) -> bool:
    """Expires sessions once a day in every project, even one that is never opened again, and returns whether it ran."""
    mark, projects = os.path.join(home, SWEEP_MARK), os.path.join(home, PROJECTS)
    with suppress(OSError):
        if os.path.exists(mark) and abs(now - os.path.getmtime(mark)) < DAY:
            return False
        for name in os.listdir(projects):
            project = StoredProject("", name, home)
            settings, problems = read_settings(project)
            # A misspelt retention time must not fall back on the default, and erase what was meant to stay.
            if not problems and os.path.exists(project.journal_path):
                with Journal(project) as journal:
                    expire(journal, settings.retention_days, now)
        with open(mark, "wb"):
            os.utime(mark, (now, now))
        return True
    return False


def drop_session(session_id: str) -> Operation[None]:
    """Deletes a session's rows. The list of sessions goes last, so that an interrupted drop is finished later."""
    yield from rows.delete_learned(session_id)
    heirs = "DELETE FROM checkpoints WHERE instr(state, :name)"  # Those that took it over hold a copy of its state.
    yield heirs, {"name": f"{json.dumps(session_id)}:"}
    for table in sorted(SESSION_TABLES, key=lambda table: table == "sessions"):
        yield f"DELETE FROM {table} WHERE session_id = :session_id", {"session_id": session_id}


def _expire(before: float) -> Operation[list[str]]:
    idle = yield "SELECT session_id FROM sessions GROUP BY session_id HAVING max(updated) < :before", {"before": before}
    for (session_id,) in idle:
        yield from drop_session(session_id)
    if idle:
        yield "PRAGMA wal_checkpoint(TRUNCATE)", {}
    return [session_id for (session_id,) in idle]
