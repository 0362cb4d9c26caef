"""Implements `sidecar forget`, which erases a note, a session or a project."""

import os
import sys
import time
from contextlib import closing, suppress

import click

from hints.wording import counted
from sidecar.state.housekeeping import clear_log, unpin_project, unpin_session
from store.code.query.reader import open_index
from store.errors import SidecarError
from store.memory import erasing
from store.memory.expiry import expire
from store.memory.notebook import Notebook
from store.moves import bindings
from store.project import Project, StoredProject, find_project, real_path
from store.sessions.storage.journal import Journal
from store.sessions.storage.session_ids import named_session
from store.settings import load_settings


@click.command()
@click.option("--note", metavar="ID", help="A note, as `sidecar memory` lists it.")
@click.option("--session", metavar="ID", help="A session, as `sidecar sessions` lists it. The id's start will do.")
@click.option("--project", "whole", is_flag=True, help="All sessions, notes and the index of this repository.")
@click.option("--expired", is_flag=True, help="The sessions that are past the retention time.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before erasing a project.")
@click.option(
    "--root", type=click.Path(file_okay=False), default=".", help="A folder of the project, or a deleted one's top."
)
def forget(note: str | None, session: str | None, whole: bool, expired: bool, yes: bool, root: str) -> None:
    """Erase a note, a session or a project, from the database files too."""
    if sum(map(bool, (note, session, whole, expired))) != 1:
        raise click.UsageError("Name one thing to erase: --note ID, --session ID, --project or --expired.")
    project = _project_at(root)
    if whole:
        _forget_project(project, yes)
        return
    with Journal(project, erasing.BUSY_TIMEOUT_SECONDS) as journal:
        what, erased = _forget_note(journal, note) if note else _forget_sessions(journal, session)
    clear_log(project.home)
    click.echo(f"Erased {what}.")
    for copy in erased.copies:
        click.echo(f"Deleted {copy}, a damaged journal that may have held it.")
    if erased.notes_kept:
        click.echo(f"Kept: {counted(erased.notes_kept, 'note')} that it wrote on purpose. See `sidecar memory`.")


def _project_at(folder: str) -> Project:
    """Finds the project to erase. A folder that is gone or misspelt must not stand for the repository around it."""
    found, path = find_project(folder), real_path(folder)
    if os.path.isdir(path):
        return found
    if (last := bindings.last_at(bindings.load(found.home), path)) and last.path not in ("", path):
        raise SidecarError(f"{path} has moved, and what is kept of it went along. Did you mean --root {last.path}?")
    if found.root == path:
        return found
    deleted = Project(path, path, found.home)
    if not os.path.isdir(deleted.state_dir):
        raise SidecarError(f"{path} does not exist, and nothing is kept of it. Did you mean --root {found.root}?")
    return deleted


def _forget_project(project: Project, confirmed: bool) -> None:
    if sys.stdin.isatty() and not confirmed:
        click.confirm(f"Erase every session and note of {project.repository}?", abort=True)
    had_state = erasing.erase_project(project)
    unpin_project(project)
    with suppress(OSError):
        bindings.erase(project)
    clear_log(project.home)
    click.echo(
        f"Erased all that was kept of {project.repository}." if had_state else "Nothing is kept of this project."
    )
    for key in bindings.unclaimed_keys(bindings.load(project.home), project.repository):
        if os.path.exists((earlier := StoredProject("", key, project.home)).journal_path):
            click.echo(f"Kept: {earlier.state_dir}, of an earlier repository at this path. Delete it to erase that.")


def _forget_note(journal: Journal, given_id: str) -> tuple[str, erasing.Erasure]:
    with closing(open_index(journal.project)) as code:
        note = Notebook(journal, code).note(given_id)
    return f"note {note.id}", erasing.erase_note(journal, note.id)


def _forget_sessions(journal: Journal, given_id: str | None) -> tuple[str, erasing.Erasure]:
    """Erases the session named, or else the expired ones."""
    known = journal.sessions()  # Names the cause of a journal that cannot be used, which expiry would pass over.
    if given_id:
        session_id = named_session(known, given_id).key.session_id
        unpin_session(journal.project.home, session_id)
        return f"session {session_id}", erasing.erase_session(journal, session_id)
    count = expire(journal, load_settings(journal.project).retention_days, time.time())
    return counted(count, "expired session"), erasing.Erasure(erasing.scrub(journal))
