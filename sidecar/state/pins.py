"""Pins each session to its repository, so that a working directory outside it does not move the session."""

import os
from contextlib import suppress

from store.project import PRIVATE, Project, afresh, find_project, path_key, sidecar_home, stamp_of


def session_project(session_id: str, cwd: str) -> Project:
    """Finds the work tree of `cwd` if it is of the session's repository, and else the one that it was last in."""
    home = sidecar_home()
    here = find_project(cwd, home)
    pin = pin_path(home, session_id)
    try:
        with open(pin, "rb") as file:
            root, repository, *identity = os.fsdecode(file.read()).split("\0")
    except (OSError, ValueError):
        _pin(pin, here)
        return here
    if (root, repository) == here[:2]:
        return here
    project = here
    if repository != here.repository:
        pinned = afresh(Project(root if os.path.isdir(root) else repository, repository, home))
        if identity == [_identity(pinned)]:
            return pinned
        project = _after_move(pinned, identity, here)
    _pin(pin, project)
    return project


def pin_path(home: str, session_id: str) -> str:
    """Names a session's pin. It lies outside the project's journal, since it is what finds that journal."""
    return os.path.join(home, "sessions", path_key(session_id.encode("utf-8", "replace").decode()))


def _after_move(pinned: Project, identity: list[str], here: Project) -> Project:
    """Finds a session's repository when the folder at its path may not be the one that it was pinned to."""
    from store.moves import bindings

    if pinned.repository in here.former_paths:
        return here
    if identity or not os.path.isdir(pinned.repository):  # A pin of an earlier release has no identity.
        moved = bindings.moved_from(bindings.load(here.home), pinned.repository)
        return Project(moved.path, moved.path, here.home) if moved else pinned
    return pinned


def _identity(project: Project) -> str:
    """Tells the repository at a path from a later one. A clone may take over its key, and any folder its inode."""
    inode = (stamp_of(project.repository) or "").partition(":")[0]
    return f"{inode} {project.key}"


def _pin(pin: str, project: Project) -> None:
    with suppress(OSError):  # Without it the session goes by its working directory.
        os.makedirs(project.home, PRIVATE, exist_ok=True)
        os.makedirs(os.path.dirname(pin), PRIVATE, exist_ok=True)
        draft = f"{pin}.{os.getpid()}"
        with open(draft, "wb") as file:
            file.write(os.fsencode(f"{project.root}\0{project.repository}\0{_identity(project)}"))
        os.replace(draft, pin)
