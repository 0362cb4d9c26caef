"""Records when a session or a project was erased, so that it is not read back from the client's transcript.

A tombstone is a time in a file named by a hash: it says nothing of what was erased.
"""

import os
from contextlib import suppress

from store.project import PRIVATE, Project, path_key
from store.sessions.storage.entries import storable


def write_tombstone(home: str, name: str, now: float) -> None:
    """Records that `name`, a session's id or a repository's path, was erased now."""
    path = _path(home, name)
    os.makedirs(os.path.dirname(path), PRIVATE, exist_ok=True)
    with open(path, "w", encoding="ascii") as file:
        file.write(str(now))


def forgotten_until(project: Project, session_id: str) -> float:
    """Returns the time before which nothing of the session may be recorded: minus infinity if it was never erased."""
    times = [float("-inf")]
    for name in (session_id, *_names(project)):
        with suppress(OSError, ValueError), open(_path(project.home, name), encoding="ascii") as file:
            times.append(float(file.read()))
    return max(times)


def write_project_tombstone(project: Project, now: float) -> None:
    """Records that a project was erased: under its path as earlier releases read it, and under its key for a move."""
    for name in {_names(project)[0], project.key}:
        write_tombstone(project.home, name, now)


def write_note_tombstone(project: Project, subject: str, now: float) -> None:
    """Records that the note which was made from a standing rule was erased."""
    write_tombstone(project.home, f"{_names(project)[0]} {subject}", now)


def was_note_forgotten(project: Project, subject: str) -> bool:
    return any(os.path.exists(_path(project.home, f"{name} {subject}")) for name in _names(project))


def _names(project: Project) -> list[str]:
    """Returns the names that a project's tombstones may have, today's first. A path may have been another's."""
    own = [project.repository] if project.key == path_key(project.repository) else []
    return [*own, project.key, *project.former_paths]


def _path(home: str, name: str) -> str:
    return os.path.join(home, "forgotten", path_key(storable(name)))
