"""Implements `sidecar install` and `sidecar uninstall`."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress

import click

from sidecar.clients.table import CLIENTS, client_named, client_setup, examined_setup
from sidecar.install.entries import NOT_ON_PATH, ON_PATH, check_runs_isolated
from sidecar.install.setup import Setup
from store.errors import SidecarError
from store.project import find_project, sidecar_home
from store.settings import write_template

_project_option = click.option("--project", is_flag=True, help="Use this repository's settings instead of the user's.")
_dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and write nothing.")


@click.command()
@click.argument("client", type=click.Choice(list(CLIENTS)), required=False)
@_project_option
@_dry_run_option
def install(client: str | None, project: bool, dry_run: bool) -> None:
    """Register the server and the hooks with a client, or with each one that is on this machine."""
    if not project:
        check_runs_isolated()
    names = [client] if client else _present_clients(project)
    installed, refusals = [], []
    for name in names:
        try:
            setup = _open(name, project)
            installed += [setup] * _install(setup, dry_run)
        except SidecarError as error:
            refusals.append(str(error))
    if installed:
        with suppress(OSError):  # The template is a convenience, and `doctor` reports a folder that cannot be written.
            write_template(sidecar_home())
        click.echo("\n".join(_next_steps(installed)))
    if project and len(refusals) < len(names) and not shutil.which(ON_PATH[0]):
        click.echo(f"Warning: The entries run {NOT_ON_PATH}", err=True)
    if refusals:
        raise SidecarError("\n".join(dict.fromkeys(refusals)))


@click.command()
@click.argument("client", type=click.Choice(list(CLIENTS)))
@_project_option
@_dry_run_option
def uninstall(client: str, project: bool, dry_run: bool) -> None:
    """Remove our entries, and no others, from a client's settings."""
    setup = _open(client, project)
    setup.uninstall()
    if not setup.changed:
        scope = "this project's" if project else "the user's"
        click.echo(f"Nothing of ours is in {scope} settings for {setup.title}; nothing changed.")
    elif _carry_out(setup, dry_run):
        click.echo(f"Removed from {setup.title}. Sessions and notes are kept; `sidecar forget` erases them.")


def _present_clients(project: bool) -> list[str]:
    """Names the clients on this machine, and those that a teammate has set up, whose entries may need an upgrade."""

    def is_in_project(name: str) -> bool:
        with suppress(SidecarError):
            return project and _open(name, project).is_installed()
        return False

    if names := [name for name in CLIENTS if client_setup(name, None).is_present() or is_in_project(name)]:
        return names
    raise SidecarError(
        f"Found no client on PATH or in your home directory. Name one: `sidecar install {'|'.join(CLIENTS)}`."
    )


def _open(client: str, project: bool) -> Setup:
    return examined_setup(client, find_project(os.getcwd()).root if project else None)


def _install(setup: Setup, dry_run: bool) -> bool:
    """Sets up one client, and tells whether a file was written."""
    if setup.shadows_user:
        raise SidecarError(
            f"The settings in {setup.root} are the user's own, for every project. Run this inside a repository, or "
            "without --project."
        )
    setup.install(setup.program)
    if not setup.changed:
        click.echo(f"Already installed for {setup.title}; nothing changed.")
    if is_written := bool(setup.changed) and _carry_out(setup, dry_run):
        parts = ", the server, and permission to call its tools" if setup.approves_tools else " and the server"
        click.echo(f"Installed for {setup.title}: the hooks{parts}.")
    if fault := setup.unreadable():
        click.echo(f"Warning: {fault}", err=True)
    return is_written


def _next_steps(setups: Sequence[Setup]) -> list[str]:
    steps = ["Start a new session to use it. `sidecar doctor` checks the set-up.", *(each.next_step for each in setups)]
    if any(client_named(setup.name).has_history for setup in setups):
        steps += ["`sidecar import`, run in a repository, takes in its earlier sessions so that they can be searched."]
    if setups[0].root:
        steps += [setup.project_step for setup in setups]
        steps += ["You can commit these files. The hooks run for whoever has `sidecar` on PATH, and else do nothing."]
    return list(filter(None, steps))


def _carry_out(setup: Setup, dry_run: bool) -> bool:
    if dry_run:
        for file in setup.changed:
            click.echo("\n  ".join([f"Would change {file.path}", *file.changes]))
        return False
    setup.save()
    for file in setup.changed:
        click.echo(f"{'Updated' if file.path.exists() else 'Deleted'} {file.path}")
    return True
