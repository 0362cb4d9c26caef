"""Implements `sidecar import`, which takes in the sessions that clients have kept of this repository."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import inf

import click

from hints.quoting import plain
from hints.wording import counted
from sidecar.capture.transcripts.importing import Verdict, began_in, import_session
from sidecar.capture.transcripts.stored import StoredSession
from sidecar.clients.table import CLIENTS, client_named, stored_sessions
from sidecar.commands.index import progress_bar
from sidecar.commands.options import root_option
from store.code.index.progress import Progress
from store.errors import SidecarError
from store.memory.expiry import DAY
from store.memory.recall.search import prepare
from store.moves.settling import arrived_at
from store.project import Project, find_project, other_work_trees
from store.sessions.storage.journal import Journal
from store.settings import load_settings

BUSY_TIMEOUT_SECONDS = 10
SKIPPED: dict[Verdict, str] = {
    "known": "imported before",
    "recorded": "already recorded by the hooks",
    "forgotten": "erased by `sidecar forget`",
    "expired": "older than the retention time (the setting `retention_days`)",
    "empty": "without a conversation",
    "damaged": "damaged or unreadable",
}
DAMAGED_NAMED = 5


@click.command("import")
@click.argument("client", required=False, type=click.Choice(list(CLIENTS)))
@root_option
def import_sessions(client: str | None, root: str) -> None:
    """Take in this repository's sessions from before installation.

    It reads the transcripts that CLIENT has kept, or those of every client.
    """
    if client and not client_named(client).has_history:
        raise SidecarError(f"The sessions that {client_named(client).title} has kept cannot be read.")
    project = find_project(root)
    days = load_settings(project).retention_days
    not_before = time.time() - days * DAY if days else -inf
    outcomes: defaultdict[Verdict, list[StoredSession]] = defaultdict(list)
    damaged_lines = 0
    with Journal(project, BUSY_TIMEOUT_SECONDS) as journal, progress_bar() as on_progress:
        show = on_progress or (lambda progress: None)
        show(Progress("looking for sessions"))
        roots = _roots(journal)
        found = _found(project, [client] if client else list(CLIENTS), roots)
        for done, (name, stored) in enumerate(found):
            show(Progress("importing", done, len(found)))
            verdict, damaged = import_session(journal, name, stored, not_before, roots)
            outcomes[verdict].append(stored)
            damaged_lines += damaged
        if outcomes["imported"] or outcomes["extended"]:
            prepare(journal, lambda done, total: show(Progress("indexing", done, total)))
    if found:
        click.echo("\n".join(_report(outcomes, damaged_lines)))
    else:
        keeper = client_named(client).title + " has kept no" if client else "No client has kept a"
        click.echo(f"{keeper} session of {project.root}.")


def _roots(journal: Journal) -> list[str]:
    """Returns the repository's work trees, and those that it has moved from or that earlier sessions were in."""
    project = journal.project
    known = journal.sessions() if os.path.exists(project.journal_path) else []
    roots = [tree.root for tree in (project, *other_work_trees(project))]
    return list(dict.fromkeys([*roots, *project.former_paths, *(info.root for info in known if info.root)]))


def _found(project: Project, clients: Sequence[str], roots: Sequence[str]) -> list[tuple[str, StoredSession]]:
    found = []
    for name in clients:
        try:
            found += [(name, each) for each in stored_sessions(name, roots) if began_in(project, each.folder, roots)]
        except OSError as error:
            click.echo(f"Warning: the sessions of {client_named(name).title} cannot be read: {error}", err=True)
    arrival = arrived_at(project)
    return [(name, each) for name, each in found if not _is_predecessors(project, each, arrival)]


def _is_predecessors(project: Project, stored: StoredSession, arrival: float) -> bool:
    """Tells whether a session ended at the repository's path while another repository was there."""
    if not arrival or not os.path.join(stored.folder, "").startswith(os.path.join(project.repository, "")):
        return False
    try:
        return (stored.modified or os.path.getmtime(stored.path)) < arrival
    except OSError:
        return False


def _report(outcomes: Mapping[Verdict, Sequence[StoredSession]], damaged_lines: int) -> Iterator[str]:
    def count(verdict: Verdict) -> int:
        return len({stored.session_id for stored in outcomes[verdict]})

    extended = f", and the new part of {count('extended')} more" * bool(count("extended"))
    yield f"Imported {counted(count('imported'), 'session')}{extended}."
    yield from (f"Skipped {count(verdict)} {why}." for verdict, why in SKIPPED.items() if count(verdict))
    yield from (f"  {plain(stored.path, 500)}" for stored in outcomes["damaged"][:DAMAGED_NAMED])
    if damaged_lines:
        yield f"Left out {counted(damaged_lines, 'damaged line')} of the others."
    if count("imported") or count("extended"):
        yield "`sidecar sessions` lists them, and `sidecar sessions --search WORDS` searches them."
