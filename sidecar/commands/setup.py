"""Implements `sidecar install` and `sidecar uninstall`."""

import os
from collections.abc import Callable
from contextlib import suppress

import click

from sidecar.clients.table import CLIENTS, client_named, client_setup
from sidecar.install.entries import check_runs_isolated, this_program
from sidecar.install.setup import Setup
from store.errors import SidecarError
from store.project import find_project, sidecar_home
from store.settings import write_template


def _setup_command(function: Callable[[str, bool, bool], None]) -> click.Command:
    parameters = [
        click.Argument(["client"], type=click.Choice(list(CLIENTS))),
        click.Option(["--project"], is_flag=True, help="Use this repository's settings instead of the user's."),
        click.Option(["--dry-run"], is_flag=True, help="Show what would change, and write nothing."),
    ]
    return click.Command(function.__name__, callback=function, params=parameters, help=function.__doc__)


@_setup_command
def install(client: str, project: bool, dry_run: bool) -> None:
    """Register the server and the hooks with a client."""
    check_runs_isolated()
    setup = _open(client, project)
    if setup.shadows_user:
        raise SidecarError(
            f"The settings in {setup.root} are the user's own, for every project. Run this inside a repository, or "
            "without --project."
        )
    setup.install(this_program())
    if not setup.changed:
        click.echo(f"Already installed for {setup.title}; nothing changed.")
    elif _carry_out(setup, dry_run):
        with suppress(OSError):  # The template is a convenience, and `doctor` reports a folder that cannot be written.
            write_template(sidecar_home())
        click.echo(f"Installed for {setup.title}: the hooks, the server, and permission to call its tools.")
        steps = ["Start a new session to use it. `sidecar doctor` checks the set-up.", setup.next_step]
        if client_named(client).has_history:
            steps += [
                "`sidecar import`, run in a repository, takes in its earlier sessions so that they can be searched."
            ]
        if project:
            steps += [setup.project_step, "The entries name this machine's paths, so each clone needs its own."]
        click.echo("\n".join(filter(None, steps)))
    if fault := setup.unreadable():
        click.echo(f"Warning: {fault}", err=True)


@_setup_command
def uninstall(client: str, project: bool, dry_run: bool) -> None:
    """Remove our entries, and no others, from a client's settings."""
    setup = _open(client, project)
    setup.uninstall()
    if not setup.changed:
        scope = "this project's" if project else "the user's"
        click.echo(f"Nothing of ours is in {scope} settings for {setup.title}; nothing changed.")
    elif _carry_out(setup, dry_run):
        click.echo(f"Removed from {setup.title}. Sessions and notes are kept; `sidecar forget` erases them.")


def _open(client: str, project: bool) -> Setup:
    return client_setup(client, find_project(os.getcwd()).root if project else None)


def _carry_out(setup: Setup, dry_run: bool) -> bool:
    if dry_run:
        for file in setup.changed:
            click.echo("\n  ".join([f"Would change {file.path}", *file.changes]))
        return False
    setup.save()
    for file in setup.changed:
        click.echo(f"{'Updated' if file.path.exists() else 'Deleted'} {file.path}")
    return True
