"""Implements `sidecar report`, which writes a page about the project and a session."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import islice

import click

from sidecar.commands.check import check_project
from sidecar.commands.current_index import current_index
from sidecar.commands.options import root_option
from sidecar.commands.output import written
from sidecar.report.page import render
from sidecar.report.review import reviews_of
from store.memory.expiry import report_path
from store.project import Project, find_project, work_tree_at
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo, latest_session
from store.sessions.storage.session_ids import named_session

NO_SESSION = "none"
MAX_SESSIONS = 10


@click.command()
@click.option("--output", "-o", type=click.Path(), help="The file to write.  [default: in the state folder]")
@click.option(
    "--session",
    "session_id",
    metavar="ID",
    help=f"Only this one (its start will do), or `{NO_SESSION}`.  [default: the latest {MAX_SESSIONS}]",
)
@root_option
def report(output: str | None, session_id: str | None, root: str) -> None:
    """Write one offline HTML file: what a session was asked, changed and left wrong, and the graph of the code."""
    project = find_project(root)
    with Journal(project) as journal:
        first, known = _chosen(journal, session_id), [info for info in journal.sessions() if not info.key.agent_id]
    project = work_tree_at(project, first.root) if first else project
    others = [] if session_id or not first else _others_in(project, known, first)
    chosen = [first, *others] if first else []
    with Journal(project) as journal, current_index(project) as reader:
        reviews = reviews_of(chosen, journal, reader, partial(check_project, project))
        page = render(reader, reviews, len(known) - len(chosen) if session_id != NO_SESSION else 0)
    output = output or report_path(project)
    with written(output) as file:
        file.write(page)
    if output != "-":
        click.echo(os.path.abspath(output))


def _chosen(journal: Journal, session_id: str | None) -> SessionInfo | None:
    if session_id == NO_SESSION:
        return None
    known = journal.sessions()
    if session_id and session_id != "last":
        return named_session(known, session_id)
    return journal.run(latest_session(journal.project.root))


def _others_in(project: Project, known: Sequence[SessionInfo], first: SessionInfo) -> list[SessionInfo]:
    """Lists the work tree's other sessions, the latest first. Those of another tree cannot be set against this one."""
    here = (info for info in known if info.key != first.key and work_tree_at(project, info.root).root == project.root)
    return list(islice(here, MAX_SESSIONS - 1))
