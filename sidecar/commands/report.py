"""Implements `sidecar report`, which writes a page about the project and a session."""

import os

import click

from sidecar.commands.current_index import current_index
from sidecar.commands.options import root_option
from sidecar.commands.output import written
from sidecar.report.page import render
from sidecar.report.timeline import session_view
from store.memory.expiry import report_path
from store.project import find_project, work_tree_at
from store.sessions.storage.journal import Journal
from store.sessions.storage.operations import SessionInfo, latest_session
from store.sessions.storage.session_ids import named_session

NO_SESSION = "none"


@click.command()
@click.option("--output", "-o", type=click.Path(), help="The file to write.  [default: in the state folder]")
@click.option(
    "--session", "session_id", metavar="ID", help=f"Its start will do; or `{NO_SESSION}`.  [default: the latest]"
)
@root_option
def report(output: str | None, session_id: str | None, root: str) -> None:
    """Write one offline HTML file: statistics, communities, the graph, and a session drawn on it."""
    project = find_project(root)
    with Journal(project) as journal:
        info = _chosen(journal, session_id)
        with current_index(work_tree_at(project, info.root) if info else project) as reader:
            told = info and session_view(info, journal.session(info.key), journal.entries(info.key), reader)
            page = render(reader, told)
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
