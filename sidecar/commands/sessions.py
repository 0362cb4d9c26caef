"""Implements `sidecar sessions`, which lists sessions, or shows what we said in one, what came of it and its cost."""

import json
import os
import time
from collections.abc import Iterator
from datetime import datetime

import click

from hints.quoting import plain
from hints.wording import counted
from sidecar.commands.options import root_option
from sidecar.commands.session_listing import listed, session_lines
from sidecar.report.usage import GivenHint, SessionUsage
from store.project import find_project
from store.sessions.storage.journal import Journal
from store.sessions.storage.session_ids import named_session


@click.command()
@click.argument("session", required=False)
@root_option
@click.option("--limit", type=click.IntRange(min=1), default=20, show_default=True, help="How many sessions to list.")
@click.option("--search", metavar="WORDS", help="Find the sessions about these words, an error, a file or a symbol.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def sessions(session: str | None, root: str, limit: int, search: str | None, as_json: bool) -> None:
    """List sessions, or show one's hints and their cost.

    SESSION is an id or its beginning, or `last`.
    """
    project = find_project(root)
    if search is not None:
        from sidecar.commands.searching import print_search

        print_search(project, search, session, limit, as_json)
        return
    with Journal(project) as journal:
        known = journal.sessions() if os.path.isdir(project.state_dir) else []
        main = [info for info in known if not info.key.agent_id]
        if session == "last" and main:
            chosen = main[:1]
        else:
            chosen = [named_session(known, session)] if session else main[:limit]
        accounts = [listed(info, known, journal, time.time()) for info in chosen]
    if as_json:
        described = [account.as_json(with_hints=bool(session)) for account in accounts]
        click.echo(json.dumps(described[0] if session else described))
    elif session:
        click.echo("\n".join(_detail(accounts[0].usage)))
    elif accounts:
        click.echo("\n".join(session_lines(accounts, [info.key.session_id for info in main])))
    else:
        click.echo(f"No session has been recorded in {project.root}. `sidecar doctor` checks the set-up.")


def _detail(account: SessionUsage) -> Iterator[str]:
    period = f"{_time(account.started, '%Y-%m-%d %H:%M')} to {_time(account.updated, '%Y-%m-%d %H:%M')}"
    yield f"Session {plain(account.session_id)} ({account.client or 'no hooks'}), {period}"
    if account.request:
        yield f"First request: {plain(account.request)}"
    yield f"{counted(account.files_read, 'file')} read, {account.files_edited} edited\n"
    for hint in account.hints:
        yield f"{_time(hint.at, '%H:%M:%S')}  {hint.rule}{' (subagent)' * bool(hint.agent)}, {hint.tokens} tokens"
        yield from (f"  {line}" for line in hint.text.splitlines())
        yield from (f"  {_fate(hint, path)}: {plain(path)}" for path in hint.followed)
    share = f"; {account.used} of {counted(account.volunteered, 'new file')} used in the turn" * bool(
        account.volunteered
    )
    yield f"{chr(10) * bool(account.hints)}{counted(len(account.hints), 'hint')}{share}."
    parts = ", ".join(f"{count} in {name}" for name, count in account.tokens.items())
    yield f"Cost: {sum(account.tokens.values())} tokens ({parts})."


def _fate(hint: GivenHint, path: str) -> str:
    if path not in hint.used:
        return "already known"
    return "used in the turn" if hint.used[path] else "opened in a later turn" if hint.followed[path] else "not opened"


def _time(seconds: float, layout: str) -> str:
    return datetime.fromtimestamp(seconds).strftime(layout)
