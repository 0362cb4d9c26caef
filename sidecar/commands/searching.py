"""Implements `sidecar sessions --search`."""

import os
from contextlib import closing

import click
from click.core import ParameterSource

from sidecar.clients.table import all_clients
from sidecar.commands.index import progress_bar
from sidecar.delivery.sources import sources_for
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.indexes import RefreshedOnce
from sidecar.tools.framework.results import Frame
from sidecar.tools.past.code import code_words
from sidecar.tools.past.search import HITS_BY_DEFAULT, recollect
from store.code.index.progress import Progress
from store.code.query.reader import open_index
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.sessions.storage.journal import Journal
from store.settings import Settings

LOADING = "Load one with `sidecar summary ID`."


def print_search(project: Project, words: str, session: str | None, limit: int, as_json: bool) -> None:
    if session:
        raise click.UsageError('Give a session or --search, not both. Put several words in quotes: --search "a b".')
    if click.get_current_context().get_parameter_source("limit") is ParameterSource.DEFAULT:
        limit = HITS_BY_DEFAULT
    has_journal = os.path.exists(project.journal_path)
    if has_journal and code_words(words):  # Prose needs no graph, and so does not wait for one.
        with closing(RefreshedOnce(project, brief=True)) as index:
            index.fresh()
    asker = next(filter(None, (os.environ.get(client.shell_session_variable) for client in all_clients())), "")
    with Journal(project) as journal, closing(open_index(project)) as code, progress_bar() as show:

        def on_progress(done: int, total: int) -> None:
            if show and done:
                show(Progress("indexing sessions", done, total))

        sources = sources_for(journal, code)
        context = ToolContext(project, code, Session(), SessionKey(asker), Settings(), sources, 0, journal=journal)
        result = recollect(context, words, limit, LOADING, on_progress=on_progress)
    click.echo(Frame(as_json).render(result))
    if not has_journal and not as_json:
        click.echo(f"No session has been recorded in {project.root}. `sidecar import` takes in earlier ones.")
